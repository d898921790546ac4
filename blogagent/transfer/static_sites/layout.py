"""Telling posts from pages and indexes by where they lie, for generators that make no such difference."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC
from functools import cached_property
from pathlib import PurePosixPath

from blogagent.transfer.parsing.dates import date_in_path
from blogagent.transfer.records import Kind
from blogagent.transfer.static_sites.document import Document, is_yes

POST_FOLDERS = {"_posts", "_drafts", "post", "posts", "blog", "articles", "news", "drafts"}
INDEX = "a list of posts"

_INDEX_NAMES = {"index", "readme", "archive", "archives", "contents", "summary", "toc", "all", "all-posts"}
_LIST_FOLDERS = {"tags", "categories", "series", "authors", *POST_FOLDERS}
_TOP = PurePosixPath()


class Layout:
    def __init__(self, documents: Sequence[Document], configured: bool) -> None:
        self.documents, self.configured = documents, configured
        self.indexes: dict[PurePosixPath, list[Document]] = defaultdict(list)
        for document in documents:
            if document.is_index or document.is_section:
                self.indexes[document.name.parent].append(document)

    @cached_property
    def holding_posts(self) -> set[PurePosixPath]:
        return {folder for post in self._dated() for folder in PurePosixPath(*post.parts).parents}

    @cached_property
    def top_holds_pages(self) -> bool:
        dated = self._dated()
        in_sections = sum(bool(document.folders) for document in dated)
        return any(POST_FOLDERS.intersection(document.folders) for document in dated) or (
            (self.configured or _TOP in self.indexes) and in_sections > len(dated) - in_sections
        )

    def _dated(self) -> list[Document]:
        return [document for document in self.documents if document.date and not document.is_section]

    def sections_above(self, document: Document) -> Iterator[Document]:
        """The nearest first. One in another language serves where its own has none."""
        for folder in document.name.parents:
            sections = [index for index in self.indexes.get(folder, []) if index.is_section]
            yield from [section for section in sections if section.language == document.language] or sections

    def is_in_draft_section(self, document: Document) -> bool:
        return any(is_yes(section.fields.get("draft")) for section in self.sections_above(document))

    def is_list(self, document: Document) -> bool:
        folder = document.name.parent
        if document.is_section:
            # One at the top with nothing below it, such as about/_index.md, is a page.
            below = (other for other in self.documents if other.name.is_relative_to(folder))
            return (
                len(folder.parts) != 1
                or folder.name in _LIST_FOLDERS
                or any(not other.is_section for other in below)
            )
        if document.is_index and folder == _TOP and len(self.documents) > 1:
            return True
        return (
            not document.date and document.name.stem.lower() in _INDEX_NAMES and folder in self.holding_posts
        )

    def lists_posts(self, index: Document) -> bool:
        """Whether the home page here can stand in for it."""
        if index.is_section:
            return index.name.parent in self.holding_posts - {_TOP}
        return index.parts != ("index",)

    def left_out(self, document: Document) -> str | None:
        if self.is_list(document):
            return INDEX
        bundles = self.bundles_around(document)
        if any(is_yes(page.fields.get("headless")) for page in (document, *bundles)):
            return "a part of another page"
        return "a part of another page" if bundles and not document.date else None

    def bundles_around(self, document: Document) -> list[Document]:
        """The pages that are a folder with an index.md, and hold this file."""
        folders = document.name.parents[1 if document.is_index else 0 : -1]
        return [index for folder in folders for index in self.indexes.get(folder, []) if index.is_index]

    def kind(self, document: Document) -> Kind:
        declared = [str(document.fields.get(name)) for name in ("kind", "type", "layout", "template")]
        if (
            document.is_section
            or "page" in declared[:3]
            or {"page", "pages", "_pages"}.intersection(document.folders[:1])
        ):
            return "page"
        paths = (str(document.name), document.text("path", "permalink", "url"))
        has_dated_path = any(date_in_path(path, UTC) for path in paths)
        if "post" in declared or POST_FOLDERS.intersection(document.folders) or has_dated_path:
            return "post"
        if not document.date:
            return "page" if document.written and (self.holding_posts or self.indexes) else "post"
        return "page" if self.top_holds_pages and not document.folders else "post"
