"""Tools that check the blog, and list and fix what was found. Only a person dismisses a finding."""

from collections import Counter
from collections.abc import Mapping
from typing import Annotated

from pydantic import BeforeValidator, Field, WithJsonSchema

from blogagent.errors import Invalid
from blogagent.models import FindingKind
from blogagent.schemas.base import Id, Paging, as_list
from blogagent.schemas.findings import FindingOut
from blogagent.services.upkeep import checks, findings
from blogagent.text import counted, listed, plain
from blogagent.tools.base import LONGEST_RESULT, Arguments, Call, Result, Tool
from blogagent.tools.listing import Paged, numbered

_EXAMPLES = 2
# The others quote an address from someone's body, or an imported file.
_ONLY_NAMES = ("duplicate person", "duplicate tag", "duplicate post")


class FindingList(Paged):
    kind: FindingKind | None = None


class Fixing(Arguments):
    findings: Annotated[list[Id], Field(max_length=200), BeforeValidator(as_list)] | None = None
    kind: Annotated[FindingKind | None, WithJsonSchema({"type": "string"})] = Field(
        None, description="Or all of a kind in list_findings"
    )


def check_blog(call: Call, _given: Arguments) -> Result:
    """Find broken links, missing images and duplicates, and flag them for review."""
    flags = checks.check_blog(call.session, call.actor)
    with call.db.write() as session:
        flags = checks.keep_for_review(session, call.actor, flags)
    if not flags:
        line = "The check found no broken internal links, missing images or duplicates."
        return Result(line, line, {"total": 0})
    kinds = Counter(found.kind for found in flags)
    fixes = sum(found.fix is not None for found in flags)
    shown = [found for kind in kinds for found in [f for f in flags if f.kind == kind][:_EXAMPLES]]
    text = (
        f"The check found {_by_kind(kinds)}. Nothing was changed. "
        f"All are in the console's review queue, {fixes:,} with a proposed fix.\n\n"
    ) + "\n".join(f"- {plain(found.message, 240)}" for found in shown)
    # An address is a piece of someone's body.
    exposes = bool(kinds["broken link"] or kinds["missing image"])
    return Result(text, text, {"total": len(flags), "kinds": dict(kinds)}, exposes=exposes)


def list_findings(call: Call, given: FindingList) -> Result:
    """What checks have flagged, with the proposed fixes."""
    call.actor.require("editor", "see findings")
    paging = Paging(limit=given.limit)
    page = findings.list_findings(call.session, call.actor, paging, kind=given.kind, skip=given.skip)
    if not page.total:
        line = (
            f"No finding{' of that kind' * bool(given.kind)} is open. A new check of the blog may find some."
        )
        return Result(line, data={"findings": [], "total": 0})
    kinds = {given.kind: page.total} if given.kind else findings.count_findings(call.session, call.actor)
    fixes = len(findings.fixable(call.session, call.actor, given.kind))
    heading = f"{_by_kind(kinds)} open, {fixes:,} with a proposed fix"
    room = (LONGEST_RESULT - 600) // given.limit
    return Result(
        numbered(heading, [_line(finding, room) for finding in page.items], page.total, given),
        data={"findings": [finding.id for finding in page.items], "total": page.total},
        exposes=any(finding.kind not in _ONLY_NAMES for finding in page.items),
        caption=f"{heading}.",
    )


def fix_findings(call: Call, given: Fixing) -> Result:
    """Apply the proposed fixes of findings, by number."""
    if bool(given.findings) == bool(given.kind):
        raise Invalid("Give either the numbers of some findings, or one kind.")
    assert call.write
    ids = given.findings or findings.fixable(call.session, call.actor, given.kind)
    if not ids:
        raise Invalid(f"No open finding of the kind “{given.kind}” has a proposed fix.")
    skipped = findings.apply_fixes(call.write, list(dict.fromkeys(ids)))
    if not skipped:
        return Result()
    which = listed([str(finding_id) for finding_id in skipped])
    return Result(f"Left out, since what they are about has changed: finding {which}. Check the blog again.")


def _by_kind(kinds: Mapping[FindingKind, int]) -> str:
    nouns = {kind: kind if " " in kind else f"“{kind}” finding" for kind in kinds}
    counts = [counted(number, nouns[kind]) for kind, number in kinds.items()]
    return listed(counts, most=len(counts))


def _line(finding: FindingOut, room: int) -> str:
    fix = f"Fix: {plain(finding.proposal, min(200, room // 3))}." if finding.proposal else "No fix proposed."
    return f"Finding {finding.id}: {plain(finding.message, min(400, room - len(fix) - 30))} {fix}"


TOOLS = [
    Tool(check_blog, side_effects=True),
    Tool(list_findings),
    Tool(fix_findings, writes=True, destructive=True),
]
