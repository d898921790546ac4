"""The tool that checks the blog."""

from collections import Counter

from blogagent.services.upkeep import checks
from blogagent.text import counted, listed, plain
from blogagent.tools.base import Arguments, Call, Result, Tool

_EXAMPLES = 2


def check_blog(call: Call, _given: Arguments) -> Result:
    """Find broken links, missing images and duplicates, and flag them for review."""
    flags = checks.check_blog(call.session, call.actor)
    with call.db.write() as session:
        flags = checks.keep_for_review(session, call.actor, flags)
    if not flags:
        line = "The check found no broken internal links, missing images or duplicates."
        return Result(line, line, {"total": 0})
    kinds = Counter(found.kind for found in flags)
    counts = [counted(number, kind).replace("persons", "people") for kind, number in kinds.items()]
    fixes = sum(found.fix is not None for found in flags)
    shown = [found for kind in kinds for found in [f for f in flags if f.kind == kind][:_EXAMPLES]]
    text = (
        f"The check found {listed(counts)}. Nothing was changed. "
        f"All are in the console's review queue, {fixes:,} with a proposed fix.\n\n"
    ) + "\n".join(f"- {plain(found.message, 240)}" for found in shown)
    # An address is a piece of someone's body.
    exposes = bool(kinds["broken link"] or kinds["missing image"])
    return Result(text, text, {"total": len(flags), "kinds": dict(kinds)}, exposes=exposes)


TOOLS = [Tool(check_blog, side_effects=True)]
