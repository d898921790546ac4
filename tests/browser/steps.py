"""What a person does in the console, and what a network does to them."""

from playwright.sync_api import expect


def working(control):
    """The control, once its page's scripts have run. Until then a press does nothing."""
    control.wait_for()
    control.page.wait_for_load_state("domcontentloaded")
    return control


def press(scope, name):
    working(scope.get_by_role("button", name=name, exact=True)).click()


def body(page):
    return page.get_by_label("Text, in Markdown")


def edit(page, post="new"):
    page.goto(f"/admin/posts/{post}")
    return ready(page)


def ready(page):
    page.wait_for_selector("#post[data-ready]")
    return page


def new_tab(page, post="new"):
    return edit(page.context.new_page(), post)


def save(page, button="Save"):
    with page.expect_response(
        lambda response: response.request.method == "GET" and "/posts/" in response.url
    ):
        press(page, button)
    expect(page.locator("#bar")).not_to_have_attribute("aria-busy", "true")
    expect(page.locator("#state")).to_have_text("Saved")


def autosaved(page):
    expect(page.locator("#state")).to_contain_text("Autosaved")


def menu(page, label):
    return page.get_by_role("combobox", name=label, exact=True)


def choose(page, label, typed):
    menu(page, label).fill(typed)
    page.get_by_role("listbox").get_by_role("option", name=typed).click()


def lose_next_reply(page, address):
    """The server does what it is asked, and the browser never hears."""
    page.route(address, lambda route: (route.fetch(), route.abort()), times=1)


def hold_back(page, address):
    """Gives a function that lets the oldest such request go on, once there is one."""
    held = []
    page.route(address, lambda route: held.append(route))

    def let_go():
        while not held:
            page.wait_for_timeout(10)
        held.pop(0).continue_()

    return let_go
