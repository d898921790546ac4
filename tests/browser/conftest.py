"""Chromium on a real socket. A script error or a breach of the content security policy fails the test."""

import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from blogagent.services.people import signin
from tests.support.parts import missing
from tests.support.served import served

expect.set_options(timeout=20_000)


@pytest.fixture
def backend():
    return "sqlite"


@pytest.fixture(scope="module")  # no longer, since Playwright holds the thread's event loop while it runs
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or missing("Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visitor(browser, app, db):
    """Opens a browser of its own, signed in if given a person."""
    faults = []

    def visitor(actor=None):
        context = stack.enter_context(browser.new_context(base_url=address, reduced_motion="reduce"))
        context.on("response", lambda answer: answer.status >= 500 and faults.append(answer.url))
        context.on("weberror", lambda event: faults.append(str(event.error)))
        context.on(
            "console", lambda line: "Content Security Policy" in line.text and faults.append(line.text)
        )
        context.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        if actor:
            with db.write() as session:
                link = signin.login_link(session, actor.id)
            context.request.post(link)
        return context.new_page()

    with served(app) as address, ExitStack() as stack:
        yield visitor
    assert not faults


@pytest.fixture
def page(visitor, blog):
    return visitor(blog.owner)


@pytest.fixture
def tell(model):
    def tell(page, message, *replies):
        model.will(*replies)
        page.get_by_label("Message", exact=True).fill(message)
        page.keyboard.press("Enter")
        expect(page.locator(".said").last).to_have_text(message)
        expect(page.get_by_label("Send")).to_be_visible()
        return page.locator(".answer").last

    return tell
