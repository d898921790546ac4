"""The table that a run ends in."""

import sys
from collections import Counter

from blogagent.text import clip

_MOST_SHOWN = 3


class Report:
    def __init__(self):
        self.figures = Counter()  # what happened, and the losses that the manual allows
        self.faults = Counter()  # what it promises will not happen
        self._checks = {}  # as an ordered set

    def check(self, name, faults):
        """Says at once what is wrong, so that it stands beside its round."""
        self._checks[name] = None
        self.faults += Counter({name: len(faults)})
        for fault in faults[:_MOST_SHOWN]:
            print(f"  {name}: {clip(str(fault), 500)}", file=sys.stderr)

    def __str__(self):
        rows = [(name, f"{number:,}", "") for name, number in sorted(self.figures.items())]
        for name in sorted(self._checks):
            rows.append((name, f"{self.faults[name]:,}", "BROKEN" if self.faults[name] else "as promised"))
        return "\n".join(f"{name:<56}{number:>8}  {verdict}".rstrip() for name, number, verdict in rows)
