"""Keeping private what the old site restricted, or may have."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from blogagent import clock
from blogagent.text import clip
from blogagent.transfer.records import Entry, Label, Notes


@dataclass(frozen=True)
class Restriction:
    reason: str
    certain: bool = True


# Two tags, so that releasing the doubtful posts does not release those that had a password.
HELD_TAGS = {True: "#restricted", False: "#maybe-restricted"}
_TOPICS = {
    True: "Posts that were unlisted, behind a password or for members are private here",
    False: "Posts that may have been restricted are private here, to be safe",
}
_KNOWN_FIELD = re.compile(
    r"_jetpack_newsletter_access|_members_access_role|_is_paid|_wpmem_block|patreon-(\w+-)*level"
    r"|rcp_(subscription|access|user)_level|s2member_ccaps_req|groups-(groups_)?read(_post)?"
)
_SUSPECT_WORDS = re.compile(
    r"\b(restrict\w*|paywall\w*|members?(hips?)? ?(only|levels?|required|access|content|plans?)|membership"
    r"|(subscriber|patron|supporter|friend|staff)s? ?only|premium|paid|protect(ed|ion)?|encrypt(ed)?|gated"
    r"|access|private|confidential|embargo\w*|(login|auth|subscription) required|requires? (login|auth\w*)"
    r"|(allowed|required|visible to) (roles?|groups?|users?)|(post|content|page) visibility)\b"
    r"|^(secret|locked|internal|members|roles|audience)$"
)
# What such a plugin stores on every post, such as its message to outsiders, restricts nothing.
_BESIDE_THE_POINT = re.compile(r"\b(message|msg|text|label|token|key|url|redirect|force public)\b")
_OPEN = {"", "0", "false", "no", "none", "null", "off", "[]", "{}"}
_OPEN |= {"all", "everybody", "everyone", "public", "open", "free"}
_PHP_VALUE = re.compile(r'(?:i:\d+|s:\d+:"([^"]*)");(?:[bid]:([^;]*)|s:\d+:"(.*?)"|N);', re.S)


def hold(entry: Entry, restriction: Restriction | None, notes: Notes) -> None:
    """Call it once the entry has its date and status."""
    if restriction is None:
        return
    if entry.trashed_from != "draft":
        entry.trashed_from = "private"
    if entry.status not in ("published", "scheduled"):
        return
    topic, tag = _TOPICS[restriction.certain], HELD_TAGS[restriction.certain]
    # One that was yet to appear must not be released with the rest.
    is_due = entry.status == "published" and not (entry.date and entry.date > clock.now())
    entry.status = "private"
    notes.about(entry)(topic, restriction.reason + ("" if is_due else "; not yet due, so it has no tag"))
    if is_due:
        entry.tags.append(Label(tag, internal=True))
        notes.advice[topic] = (
            f"They have the tag {tag}, which readers do not see. To publish them all with their old dates, "
            f"say “publish the private posts tagged {tag}” (or “pages”, for pages)."
        )


def restriction_in(fields: Mapping[str, object]) -> Restriction | None:
    """The mark of a membership plugin among a post's own fields, or else anything that looks like one."""
    suspected = None
    for name, value in fields.items():
        is_known = name == "um_content_restriction" or bool(_KNOWN_FIELD.fullmatch(name))
        if (is_known or sounds_restricting(name)) and not _is_open(value):
            found = Restriction(f"it has the field {clip(name)}", is_known)
            if is_known:
                return found
            suspected = suspected or found
    return suspected


def sounds_restricting(name: str) -> bool:
    words = " ".join(re.findall(r"[a-z\d]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))
    return bool(_SUSPECT_WORDS.search(words)) and not _BESIDE_THE_POINT.search(words)


def _is_open(value: object) -> bool:
    if isinstance(value, list | dict):
        return all(map(_is_open, value.values() if isinstance(value, dict) else value))
    text = str(value).strip().lower()
    if not re.match(r"a:\d+:\{", text):
        return text in _OPEN
    pairs = [(key, number or words) for key, number, words in _PHP_VALUE.findall(str(value))]
    settings = dict(pairs)
    if "_um_accessible" in settings or "_um_custom_access_settings" in settings:
        # Ultimate Member saves its whole form with every post. 0 is everyone, and 1 those not signed in.
        is_off = _is_open(settings.get("_um_custom_access_settings", "1"))
        return is_off or settings.get("_um_accessible") in ("0", "1")
    return text == "a:0:{}" or (bool(pairs) and all(_is_open(item) for _, item in pairs))
