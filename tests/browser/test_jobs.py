import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.conftest import settings_for
from tests.support.jobs import OldHost
from tests.support.loopback import Response
from tests.support.scripted import call


@pytest.fixture
def old():
    with OldHost() as old:
        yield old


@pytest.fixture
def settings(new_database, old):
    return settings_for(new_database(), fetch_allow=old.host)


@pytest.fixture(autouse=True)
def gallery(blog, old):
    old.files["/%3Cb%3Egone.png"] = Response(status=404)
    blog.post(content=old.gallery("red", "blue", "green", "<b>gone", "pink"))


def test_the_jobs_screen_starts_follows_and_cancels(page, old):
    page.goto("/admin/jobs")
    job = page.locator(".jobs > li", has_text="Copy remote images").first
    with old.holding("/pink.png"):
        page.get_by_role("button", name="Copy images").click()
        expect(job).to_contain_text("4 of 5, about")
        expect(page.locator("#under-way")).to_contain_text("4 of 5")
        assert Axe().run(page).violations_count == 0
        job.get_by_role("button", name="Cancel").click()
        expect(job).to_contain_text("Cancelled")
        expect(page.locator("#under-way")).to_be_hidden()
    page.get_by_role("button", name="Copy images").click()
    expect(job).to_contain_text("Copied 4 images into 1 post.")
    expect(job).to_contain_text("<b>gone.png in post 1: it answered 404")


def test_chat_shows_the_progress_and_then_the_report(page, old, tell):
    page.goto("/admin")
    with old.holding("/pink.png"):
        tell(page, "Copy our images", call("copy_images"), "It waits.").get_by_role(
            "button", name="Approve"
        ).click()
        expect(page.locator("#thread")).to_contain_text("4 of 5")
    expect(page.locator(".answer").last).to_contain_text("Copied 4 images into 1 post.")
    expect(page.locator("#thread progress")).to_have_count(0)


def test_a_routine_is_added_edited_paused_and_removed(page):
    page.goto("/admin/routines")
    new, routine = page.locator("form.card"), page.locator(".routines > li")
    new.get_by_label("Message").fill("What is scheduled?")
    for schedule, shown in (("every other week", "cannot keep to"), ("Mondays at 9", "at 09:00 on Monday")):
        new.get_by_label("When").fill(schedule)
        new.get_by_role("button", name="Add routine").click()
        expect(page.get_by_role("main")).to_contain_text(shown)
    routine.get_by_role("button", name="Edit").click()
    routine.get_by_label("When").fill("daily")
    page.keyboard.press("Enter")
    expect(routine).to_contain_text("at 09:00 every day")
    routine.get_by_role("button", name="Pause").press("Enter")
    expect(routine).to_contain_text("Paused")
    routine.get_by_role("button", name="Remove").press("Enter")
    expect(routine).to_have_count(0)
