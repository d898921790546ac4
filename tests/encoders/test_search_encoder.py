import pytest
from huggingface_hub import constants

from blogagent.encoders.search import SearchEncoder, as_passage, as_question
from blogagent.errors import Invalid
from blogagent.services.posts.passages.finding import find
from blogagent.services.posts.passages.ranking import Fit
from blogagent.settings import Settings
from tests.conftest import settings_for
from tests.support import meaning
from tests.support.loopback import Loopback, Response

POSTS = {
    "A year on the roof": "Our two hives gave eleven kilos of honey. The second colony swarmed in May.",
    "Slow loaves": "Mix flour, water and starter, and leave the dough overnight before you bake it.",
    "The last crossing": "The ferry to the island stops running in October, when the storms begin.",
}


@pytest.fixture
def backend():
    return "sqlite"


@pytest.fixture
def settings(new_database):
    return settings_for(new_database(), search_by_meaning=True)


def test_a_hub_that_refuses_gives_a_reason_and_leaves_no_model(monkeypatch, tmp_path):
    pytest.importorskip("onnxruntime")
    with Loopback(lambda _: Response({"error": "no"}, 404)) as hub:
        monkeypatch.setattr(constants, "ENDPOINT", hub.url)
        encoder = SearchEncoder(Settings(_env_file=None, search_by_meaning=True, model_cache=tmp_path))
        with pytest.raises(Invalid, match="no intfloat/e5-small-v2 that you may download"):
            encoder.load()
        hub.requests.clear()
        assert (encoder.at_hand(), hub.requests, list(tmp_path.rglob("model.*"))) == (None, [], [])


@pytest.mark.model
def test_the_real_encoder_takes_text_of_any_length(settings):
    encode = SearchEncoder(settings).load()
    assert encode(as_passage("1, " * 2000)) @ encode(as_question("")) < 1


@pytest.mark.model
@pytest.mark.parametrize(
    ("question", "title"),
    [
        ("What have we said about beekeeping?", "A year on the roof"),
        ("How do I make bread?", "Slow loaves"),
        ("When does the boat stop for the winter?", "The last crossing"),
        ("What are mortgage interest rates now?", None),
        ("our review of the new phone", None),
    ],
)
def test_the_real_encoder_answers_on_a_small_blog(blog, settings, question, title):
    for name, text in POSTS.items():
        blog.post(name, content=text)
    meaning.index(blog, SearchEncoder(settings).load())
    with blog.db.read() as session:
        found = find(session, blog.owner, question, 1)
        assert ([hit.post.title for hit in found.hits] or [None], found.fit > Fit.NONE) == (
            [title],
            bool(title),
        )
