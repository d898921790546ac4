"""What an import did, or would do."""

from collections import Counter

from pydantic import BaseModel, Field

from blogagent.text import clip, counted, listed
from blogagent.transfer.records import Notes, storable


class Topic(BaseModel):
    topic: str
    size: str = Field(description="With its units, such as: 30 comments on 6 posts")
    advice: str = Field("", description="What can be done about it")
    items: list[str]

    def lines(self, most: int | None) -> list[str]:
        shown = [f"  {clip(item, 160)}" for item in self.items[:most]]
        more = len(self.items) - len(shown)
        return [
            f"{clip(self.topic, 160)} ({self.size}){':' if shown else '.'}",
            *shown,
            *[f"  and {more:,} more"] * bool(more),
            *[f"  → {self.advice}"] * bool(self.advice),
        ]


def topics(notes: Notes) -> list[Topic]:
    """Those that ask for a decision come first."""
    found = [
        Topic(
            topic=storable(topic),
            size=_size(notes, topic),
            advice=notes.advice.get(topic, ""),
            items=list(map(storable, items)),
        )
        for topic, items in notes.topics.items()
    ]
    return sorted(found, key=lambda topic: not topic.advice)


def _size(notes: Notes, topic: str) -> str:
    things, kinds = notes.amounts[topic], Counter[str](entry.kind for entry in notes.entries[topic].values())
    parts = listed(counts(**things)), listed(counts(post=kinds["post"], page=kinds["page"]))
    return (" on " if "comment" in things else " in ").join(filter(None, parts))


class Report(BaseModel):
    """The counts are of what is new."""

    name: str
    format: str
    dry_run: bool
    change_id: int | None = Field(None, description="Undoing this change takes the whole import back")
    posts: int = 0
    pages: int = 0
    posts_by_status: dict[str, int] = {}
    people: int = 0
    comments: int = 0
    tags: int = 0
    images: int = 0
    files: int = Field(0, description="Linked files, such as PDFs")
    redirects: int = 0
    language: str | None = Field(None, description="Given to an empty blog by a source that states it")
    posts_already_here: int = Field(0, description="Pages included")
    people_already_here: int = 0
    subscribers: int = 0
    subscribers_by_status: dict[str, int] = {}
    subscribers_already_here: int = 0
    notes: list[Topic] = Field([], description="All that was left out or will look different")

    def lines(self, most: int | None = 5) -> list[str]:
        """Plain text, with at most `most` items of each topic."""
        statuses = ", ".join(f"{count:,} {status}" for status, count in self.posts_by_status.items())
        added = [f"{counted(self.posts, 'post')} ({statuses})"] * bool(self.posts)
        added += counts(
            page=self.pages,
            person=self.people,
            comment=self.comments,
            tag=self.tags,
            image=self.images,
            file=self.files,
            redirect=self.redirects,
        )
        statuses = ", ".join(f"{count:,} {status}" for status, count in self.subscribers_by_status.items())
        added += [f"{counted(self.subscribers, 'subscriber')} ({statuses})"] * bool(self.subscribers)
        verb = "Would import" if self.dry_run else "Imported"
        lines = [f"{verb} {listed(added, most=10) or 'nothing new'} from {clip(self.name)} ({self.format})."]
        if known := counts(
            post=self.posts_already_here,
            person=self.people_already_here,
            subscriber=self.subscribers_already_here,
        ):
            lines.append(f"Already here, and left as they are: {listed(known)}.")
        if self.language:
            lines.append(f"The blog's language {'would be' if self.dry_run else 'is now'} {self.language}.")
        if self.dry_run:
            lines.append("This was a dry run: nothing has changed.")
        elif self.change_id:
            lines.append(f"This is change {self.change_id}, which can be undone.")
        for topic in self.notes:
            lines += ["", *topic.lines(most)]
        return lines


def counts(**numbers: int) -> list[str]:
    return [counted(number, noun) for noun, number in numbers.items() if number]
