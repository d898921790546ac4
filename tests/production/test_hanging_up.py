from uuid import uuid4

import pytest

from tests.production.harness import answers, order, send, titles
from tests.support.server import until

pytestmark = pytest.mark.parametrize("accept", ["application/json", "text/event-stream"])


def hang_up_after_the_write(single, accept, *, keyed):
    name = uuid4().hex
    message = order("create_post", title=name, content="x", gate=name)
    body = {"message": message, "conversation": name}
    with send(single.server, "/api/chat", body, Accept=accept, Idempotency_Key=keyed and name):
        single.model.reached(name)
    return name, message


def test_hanging_up_stops_the_turn_and_stores_what_it_did(single, accept):
    name, _ = hang_up_after_the_write(single, accept, keyed=False)
    [answer] = until(lambda: answers(single.blog, name))
    assert name in answer and "Stopped before the end" in answer
    assert single.server.chat("Next", name).json()["reply"] == "Done."
    assert titles(single.blog).count(name) == 1


def test_with_a_key_the_turn_goes_on_and_a_retry_collects_its_answer(single, accept):
    name, message = hang_up_after_the_write(single, accept, keyed=True)
    single.server.chat("A whole turn, by the end of which the server has seen the hang-up", uuid4().hex)
    single.model.open(name)
    answer = single.server.chat(message, name, key=name).json()
    assert answer["reply"].endswith("Done.") and not answer["error"]
    assert answers(single.blog, name) == [answer["reply"]]
    assert titles(single.blog).count(name) == 1
