"""The views that were served, against those that were saved."""

import time

from sqlalchemy import func, select

from blogagent.models import ViewCount


class Views:
    def __init__(self, report, blog):
        self._report, self._blog = report, blog
        self._served, self._total = [], 0  # when each of this round's was served; those saved before it

    def served(self):
        self._served.append(time.monotonic())

    def after_kill(self, killed_at):
        figures, oldest = self._report.figures, "views lost: the oldest, in ms before its kill"
        lost = self._lost(unanswered=1)
        figures["views lost"] += len(lost)
        figures[oldest] = max([figures[oldest], *(round((killed_at - at) * 1000) for at in lost)])

    def after_clean_stop(self):
        self._report.check("views lost at a clean stop", self._lost(unanswered=0))

    def _lost(self, unanswered):
        """A view whose page never arrived may have been counted too."""
        total = int(self._blog.read(lambda session: session.scalar(select(func.sum(ViewCount.count)))) or 0)
        served, saved = self._served, total - self._total
        self._served, self._total = [], total
        self._report.figures["views served"] += len(served)
        faults = [] if 0 <= saved <= len(served) + unanswered else [f"{saved} saved of {len(served)}"]
        self._report.check("views counted twice, or gone once saved", faults)
        return served[max(saved, 0) :]
