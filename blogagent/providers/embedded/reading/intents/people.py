"""Requests about people."""

from itertools import permutations, zip_longest

from blogagent.providers.embedded.reading import offers
from blogagent.providers.embedded.reading.focus import Focus
from blogagent.providers.embedded.reading.grammar import Choice, Span, each, one_of
from blogagent.providers.embedded.reading.intents.base import Form, Given, Intent, Plan
from blogagent.providers.embedded.reading.scene import Scene
from blogagent.text import plain

_BOTH = "PERSON (?:,|and) PERSON|them|those|these|both"


def handover(giver: str, names: list[str]) -> list[Choice]:
    """Of two people, the model says who gives and who receives."""
    pairs = [[(giver, one), ("heir", other)] for one, other in permutations(names[:3], 2)]
    return [Choice(pairs)] if pairs else []


def with_implied(scene: Scene, focus: Focus, names: list[str]) -> list[str]:
    """The second party of "give her posts to Tom" or "give Tom's posts to me"."""
    if len(names) == 1 and names != ["me"] and scene.says("to me|my name|my (?:posts|drafts)"):
        return [*names, "me"]
    if len(names) == 1 and focus.person and scene.says(r"(?:his|her|their) \w+ (?:over )?to PERSON"):
        return list(dict.fromkeys([focus.person, *names]))
    return names


def _role(scene: Scene, _focus: Focus) -> list[Choice]:
    return each("role", found if len(found := offers.roles(scene)) == 1 else [])


def _users(scene: Scene, focus: Focus) -> list[Choice]:
    return (each if scene.says(_BOTH) else one_of)("user", offers.someone(scene, focus))


def _count(given: Given) -> Plan:
    yield [("count_users", {"role": given.get("role")})]


def _list(given: Given) -> Plan:
    yield [("list_users", {"role": given.get("role"), "page": given.number("page")})]


def _get(given: Given) -> Plan:
    yield [("get_user", {"user": user}) for user in given.people()[:5]]


def _newcomers(scene: Scene, _focus: Focus) -> list[Choice]:
    emails, roles = scene.values("email"), [role for role in offers.roles(scene) if role != "owner"]
    if not emails:
        return one_of("name", scene.values("person", "stranger") or scene.values("quote")[:1]) + one_of(
            "role", roles
        )
    name = Span(
        [at for at, key in enumerate(scene.keys) if key != "EMAIL" and (key[0].isalnum() or key == ".")]
    )
    alone, has_bio = len(emails) == 1, bool(scene.says("bio|biography"))
    all_alike = alone or (len(roles) == 1 and bool(scene.says(f"{roles[0]}s|both")))
    details = [
        *one_of("role", roles, required=all_alike),
        *one_of("bio", [offers.span(scene, scene.of("email", "person"))] if has_bio else [], required=alone),
    ]
    return [choice for email in emails for choice in (Choice([[("name", name), ("email", email)]]), *details)]


def _create(given: Given) -> Plan:
    name = given.need("name", "What is their name, and their e-mail address?")
    given.need(
        "email", f"What is the e-mail address of {plain(name)}? To make people up, ask for mock users."
    )
    people = zip_longest(*(given.slots.get(key, ()) for key in ("name", "email", "role", "bio")))
    yield [
        (
            "create_user",
            {"name": name.strip(" ,.:"), "email": email, "role": role or None, "bio": bio or None},
        )
        for name, email, role, bio in people
    ]


def _leavers(scene: Scene, focus: Focus) -> list[Choice]:
    names = with_implied(scene, focus, offers.someone(scene, focus))
    both_go = scene.says(_BOTH) and not scene.says(f"same|merge|combine|duplicates?|{offers.POSTS}")
    return ([] if both_go else handover("user", names)) or each("user", names)


def _delete(given: Given) -> Plan:
    yield [("delete_user", {"user": user, "give_posts_to": given.get("heir")}) for user in given.people()]


def _new_role(scene: Scene, focus: Focus) -> list[Choice]:
    return _users(scene, focus) + one_of("role", offers.roles(scene))


def _new_email(scene: Scene, focus: Focus) -> list[Choice]:
    emails = scene.values("email")
    names = offers.people(scene, focus, by_email=False) or scene.values("stranger") or emails[:-1]
    return one_of("user", names) + one_of("email", [email for email in emails if email not in names])


def _new_text(key: str) -> Form:
    def form(scene: Scene, focus: Focus) -> list[Choice]:
        own = scene.says("my (?:name|bio)")
        holder = [] if own else scene.of("person", "email")[:1]
        names = ["me"] if own else [m.value for m in holder] or offers.someone(scene, focus)[:1]
        return each("user", names) + one_of(key, [offers.span(scene, holder)])

    return form


def _setting(key: str, form: Form, examples: str) -> Intent:
    def plan(given: Given) -> Plan:
        users = given.people()
        value = (given.need if key == "bio" else given.short)(key, f"What should the new {key} be?")
        yield [("update_user", {"user": user, key: value}) for user in users]

    return Intent(plan, form, examples)


def _suspending(suspended: bool) -> Intent:
    def plan(given: Given) -> Plan:
        yield [("update_user", {"user": user, "suspended": suspended}) for user in given.people()]

    return Intent(plan, _users, "people")


INTENTS = {
    "count_users": Intent(_count, _role),
    "list_users": Intent(_list, _role),
    "get_user": Intent(_get, _users, "people"),
    "create_user": Intent(_create, _newcomers, "new_user"),
    "delete_user": Intent(_delete, _leavers, "people"),
    "set_role": _setting("role", _new_role, "people"),
    "set_email": _setting("email", _new_email, "people"),
    "rename_user": _setting("name", _new_text("name"), "value"),
    "set_bio": _setting("bio", _new_text("bio"), "value"),
    "suspend": _suspending(True),
    "reinstate": _suspending(False),
}
