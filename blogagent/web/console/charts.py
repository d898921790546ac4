"""Counts as `parts/chart.html` draws them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from blogagent.schemas.chat import Step
from blogagent.schemas.posts import StatsPage
from blogagent.schemas.views import Views


@dataclass(frozen=True)
class Chart:
    summary: str  # Markdown, as is the note
    note: str
    by: Sequence[str]
    unit: str
    rows: dict[str, dict[str, int]]  # counts by the first key, and then by the second or by the unit
    row_totals: dict[str, int] = field(default_factory=dict)
    links: dict[str, str] = field(default_factory=dict)  # by row

    @property
    def most(self) -> int:
        return max(count for row in self.rows.values() for count in row.values()) or 1


def of_step(step: Step) -> Chart | None:
    """None where a stored step lacks groups and has no note of that. Its own lines then say so."""
    if not step.data or not step.data.get("groups") or step.data.get("groups_left_out"):
        return None
    if step.tool == "count_views":
        return of_views(Views.model_validate(step.data))
    stats = StatsPage.model_validate(step.data)
    return Chart(stats.summary, stats.note, stats.group_by, "Posts", stats.rows("Posts"), stats.row_totals)


def of_views(views: Views) -> Chart:
    chart = Chart(views.summary, views.note, views.group_by, "Views", {})
    uses = Counter(group.keys[0] for group in views.groups)
    for group in views.groups:
        name = group.keys[0] if uses[group.keys[0]] == 1 else f"{group.keys[0]} (post {group.post_id})"
        chart.rows[name] = {"Views": group.count}
        if group.post_id:
            chart.links[name] = f"/admin/dashboard?post={group.post_id}"
    return chart
