import asyncio
import threading

import pytest
from langchain_core.messages import AIMessageChunk
from langchain_core.outputs import ChatGenerationChunk
from playwright.sync_api import expect

from blogagent.errors import Unavailable
from blogagent.providers.base import Status
from blogagent.services.people import signin
from tests.browser.steps import hold_back, press
from tests.support.scripted import call, hang


@pytest.fixture
def gate():
    """A reply that waits until the test lets it go."""
    opened = threading.Event()

    async def reply(_messages):
        while not opened.is_set():
            await asyncio.sleep(0.02)
        return "At last."

    return reply, opened.set


def test_the_owner_signs_in_chats_approves_sees_the_post_live_and_undoes_it(visitor, db, tell):
    page, reader = visitor(), visitor()
    with db.write() as session:
        link = signin.login_link(session, 1)
    page.goto(link)
    page.get_by_label("Your name").fill("Maya")
    for first_time in (True, False):
        page.get_by_label("E-mail address").fill("maya@example.com")
        page.get_by_label("Password").fill("correct horse battery")
        press(page, "Sign in")
        page.wait_for_url("**/admin")
        if first_time:
            press(page, "Sign out")
            page.wait_for_url("**/signin")

    press(page, "Draft a post that welcomes our readers")
    expect(page.get_by_label("Message", exact=True)).to_have_value("Draft a post that welcomes our readers")
    answer = tell(
        page, "Draft a welcome", call("create_post", title="Welcome", content="Come in."), "Drafted."
    )
    expect(answer.locator(".step summary")).to_contain_text("Create post")
    answer = tell(page, "Publish it", call("set_status", posts=["Welcome"], to="published"), "Shall I?")
    expect(answer.locator("ins").first).to_have_text("published")
    assert reader.goto("/posts/welcome").status == 404

    press(answer, "Approve")
    expect(answer.locator(".badge")).to_have_text("Applied")
    reader.goto("/")
    reader.get_by_role("link", name="Welcome").first.click()
    expect(reader.get_by_role("main")).to_contain_text("Come in.")

    press(answer, "Undo")
    expect(answer.locator(".badge")).to_have_text("Undone")
    assert reader.reload().status == 404


def test_steps_show_while_the_model_works_and_stop_keeps_them(page, model):
    model.will(call("create_post", title="Geese", content="Honk."), hang)
    page.goto("/admin")
    page.keyboard.type("Write two posts\n")
    expect(page.locator(".change")).to_contain_text("Geese")
    expect(page.locator(".working")).to_be_visible()
    press(page, "Stop")
    expect(page.locator(".answer")).to_contain_text("Stopped before the end")
    expect(page.locator(".answer").get_by_role("button", name="Undo")).to_be_visible()
    expect(page.get_by_label("Send")).to_be_visible()


def test_words_are_shown_as_they_come(page, model, gate, monkeypatch):
    reply, release = gate

    async def stream(*_, **__):
        yield ChatGenerationChunk(message=AIMessageChunk("**Wait** for it. "))
        yield ChatGenerationChunk(message=AIMessageChunk(await reply([])))

    monkeypatch.setattr(type(model), "_astream", stream)
    page.goto("/admin")
    page.keyboard.type("Tell me\n")
    expect(page.locator(".answer strong")).to_have_text("Wait")
    release()
    expect(page.locator(".answer")).to_have_text("Wait for it. At last.")


def test_an_answer_and_the_next_message_outlive_a_reload(page, model, gate):
    reply, release = gate
    model.will(reply)
    page.goto("/admin")
    page.keyboard.type("Take your time\n")
    expect(page.locator(".working")).to_be_visible()
    page.keyboard.type("And then")
    page.reload()
    expect(page.get_by_role("button", name="Stop")).to_be_visible()
    release()
    expect(page.locator(".answer")).to_have_text("At last.")
    expect(page.get_by_label("Message", exact=True)).to_have_value("And then")


def test_a_message_sent_before_the_script_has_loaded_stays_in_the_box(page, model):
    model.will("Hello.")
    let_go = hold_back(page, "**/chat.js")
    page.goto("/admin", wait_until="commit")
    page.get_by_label("Message", exact=True).fill("A private thought")
    page.get_by_label("Send").click()
    assert "private" not in page.url
    let_go()
    press(page, "Send")
    expect(page.locator(".said")).to_have_text("A private thought")
    expect(page.locator(".answer")).to_have_text("Hello.")


def test_a_refused_message_goes_back_into_the_box(page):
    page.goto("/admin")
    page.get_by_label("Message", exact=True).fill("long " * 5000)
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("20,000 characters")
    expect(page.get_by_label("Message", exact=True)).to_have_value("long " * 5000)


def test_the_models_download_and_failure_are_told_in_words(page, app, tell, monkeypatch):
    def become(*status):
        monkeypatch.setattr(app.state.agent.provider, "status", lambda: Status(*status))

    become("loading", "Downloading: 10%.", 0.1)
    page.goto("/admin")
    expect(page.locator("#model")).to_contain_text("Downloading: 10%.")
    become("loading", "Downloading: 60%.", 0.6)
    expect(page.locator("#model progress")).to_have_attribute("value", "0.6")
    become("failed", "The disk is full.")
    expect(page.locator("#model")).to_contain_text("The disk is full.")
    expect(tell(page, "Hello?", Unavailable("No model.")).locator(".failed")).to_have_text("No model.")
