"""Reading a site's folder. Whatever differs between generators is asked of the `Generator`."""

import posixpath
import re
from collections import Counter
from datetime import tzinfo
from pathlib import Path

from blogagent import limits
from blogagent.errors import Invalid
from blogagent.links import host_of
from blogagent.transfer.native import reader as native
from blogagent.transfer.parsing.dates import named_zone
from blogagent.transfer.parsing.files import decode
from blogagent.transfer.parsing.html import to_markdown
from blogagent.transfer.parsing.permalinks import Unfilled, joined
from blogagent.transfer.records import UNKNOWN_ADDRESS, UNREADABLE, Entry, Feed, Lists, Note, Progress, Source
from blogagent.transfer.restrictions import HELD_TAGS
from blogagent.transfer.static_sites.detection import find_generator
from blogagent.transfer.static_sites.dialects import outside_code
from blogagent.transfer.static_sites.document import DATE_PREFIX, MARKDOWN, Document, as_list, lowered
from blogagent.transfer.static_sites.fields import ALIASES, date_of, describe
from blogagent.transfer.static_sites.headings import keep_heading_ids
from blogagent.transfer.static_sites.layout import INDEX, Layout
from blogagent.transfer.static_sites.visibility import set_visibility

_NOT_POSTS = "Files that are not posts are left out"
_OTHER_MARKUP = (".textile", ".adoc", ".asciidoc", ".rst", ".org", ".ipynb", ".rmd")
_PAPERWORK = re.compile(r"(readme|license|licence|changelog|contributing|code.of.conduct|404)(\.|$)", re.I)


def read_site(folder: Path, files: list[Path], zone: tzinfo, progress: Progress) -> Source:
    return _Reader(folder, zone, files).read(files, progress)


class _Reader:
    def __init__(self, folder: Path, zone: tzinfo, files: list[Path]) -> None:
        self.folder, self.source = folder, Source("")
        self.generator = generator = find_generator(folder, files, self.source.notes)
        self.zone, self.site_zone = zone, named_zone(generator.config.get("timezone"), zone)
        self.source.format, self.source.language = generator.name, generator.language
        self.source.prefix, self.source.served = generator.prefix, generator.served()
        self.list_sizes = Counter[str]()
        self.source.hosts = {host_of(generator.url)} - {""}

    def read(self, files: list[Path], progress: Progress) -> Source:
        source, generator = self.source, self.generator
        for path in files:
            if path.name == native.MANIFEST:
                native.read_manifest(path, files, source)
        documents = [document for path in files if (document := self._load(path))]
        source.entries.sort(key=lambda entry: (entry.verbatim or {})["number"])
        generator.layout = Layout(documents, bool(generator.config))
        for document in documents:
            own = lowered(document.written)
            groups = (lowered(own.get(name)) for name in ("taxonomies", "extra", "params"))
            document.fields = (
                generator.inherited(document) | {k: v for g in groups for k, v in g.items()} | own
            )
            document.date = date_of(document, self.site_zone, self.zone)
        for done, document in enumerate(documents, 1):
            try:
                self._take(document)
            except Invalid as error:
                source.notes.add(UNREADABLE, f"{self._shown(document.path)}: {error}", "file")
            progress("Converting", done, len(documents))
        self._add_lists(generator.site_lists(), len(source.entries))
        self._add_later_pages()
        slugs = Counter(entry.slug for entry in source.entries)
        for entry in source.entries:
            if entry.language and slugs[entry.slug] > 1:
                entry.slug += f"-{entry.language}"
        return source

    def _shown(self, path: Path) -> str:
        return path.relative_to(self.folder).as_posix()

    def _load(self, path: Path) -> Document | None:
        generator, add, suffix = self.generator, self.source.notes.add, path.suffix.lower()
        is_text = suffix in generator.suffixes and suffix != ".html"
        if reason := generator.excludes(path):
            self.source.withheld.add(path)
            if is_text:
                add("Files that the old site skipped are left out", f"{self._shown(path)}: {reason}", "file")
            return None
        document = generator.locate(path) if suffix in (*generator.suffixes, *_OTHER_MARKUP) else None
        if document is None:
            if is_text:
                add(_NOT_POSTS, f"{self._shown(path)}: not in the folder of posts", "file")
            return None
        try:
            if suffix not in generator.suffixes:
                raise Invalid("it is not Markdown")
            if path.stat().st_size > 2 * limits.POST_BYTES:
                raise Invalid("it is larger than a post may be")
            text = decode(path.read_bytes())
            generator.parse(document, text if "\n" in text else text.replace("\r", "\n"))
            if document.written and native.KEY in document.written:
                self.source.entries.append(
                    native.read_entry(path, document.written, document.body, self.source)
                )
                return None
        except Invalid as error:
            add(UNREADABLE, f"{self._shown(path)}: {error}", "file")
            if document.is_section:
                generator.doubts[path.parent] = f"{self._shown(path)}, which may hide posts, cannot be read"
            return None
        document.body = re.sub(r"\r\n?", "\n", document.body)
        return document if is_text or document.written is not None else None

    def _take(self, document: Document) -> None:
        target = next(iter(as_list(document.fields.get("redirect_to"))), "") or document.text(
            "redirect", "redirecturl"
        )
        reason = self._not_a_post(document, bool(target))
        if reason is None:
            self.source.entries.append(self._entry(document))
            return
        self.source.notes.add(_NOT_POSTS, f"{self._shown(document.path)}: {reason}", "file")
        stub = Entry("", self._shown(document.path), document.stem, "page")
        if target:
            target = str(target) if host_of(str(target)) else joined(str(target))
            self.source.redirects |= dict.fromkeys(self._addresses(stub, document), target)
        elif document.stem.lower() in ("archive", "archives"):
            self.source.lists |= dict.fromkeys(self._addresses(stub, document), "/archive")
        elif reason == INDEX and self.generator.layout.lists_posts(document):
            self.source.lists |= dict.fromkeys(self._addresses(stub, document), "/")

    def _not_a_post(self, document: Document, redirects: bool) -> str | None:
        name = document.name.name
        if redirects or document.text("layout", "type").startswith("redirect"):
            return "a redirect"
        if reason := self.generator.left_out(document):
            return reason
        if _PAPERWORK.match(name) and (document.written is None or name.startswith("404")):
            return "about the site, not on it"
        if not document.body.strip() and not (document.fields.get("title") and document.date):
            return "no text of its own"
        return None

    def _entry(self, document: Document) -> Entry:
        generator, body = self.generator, document.body.strip("\n")
        title = str(document.fields["title"]) if document.fields.get("title") is not None else ""
        if not title and (heading := re.match(r"# +(.+)\n*", body)):
            title, body = heading[1].strip("# "), body[heading.end() :]
        title = title or DATE_PREFIX.sub("", document.stem).replace("-", " ").capitalize()
        entry = Entry(f"markdown:{generator.identity(document)}", title, generator.slug(document))
        entry.file, entry.name, entry.language = document.path, "/".join(document.parts), document.language
        entry.translation_of = entry.name if entry.language else ""
        entry.kind, entry.date = generator.kind(document), document.date
        describe(entry, document, generator, self.source)
        entry.address, *entry.aliases = self._addresses(entry, document) or [""]
        set_visibility(entry, document, generator, self.site_zone)
        note = self.source.notes.about(entry)
        try:
            entry.content = self._content(document, body, note)
        except Invalid as error:
            note("Posts whose template tags cannot be filled in become drafts", str(error))
            entry.content, entry.status = body, "draft"
            entry.tags = [tag for tag in entry.tags if tag.name not in HELD_TAGS.values()]
        try:
            self._add_lists(generator.lists(document, entry) if entry.status != "draft" else {}, 1)
        except Unfilled as error:
            note(UNKNOWN_ADDRESS, str(error))
        return entry

    def _content(self, document: Document, body: str, note: Note) -> str:
        def notice(found: re.Match[str]) -> str:
            note("Scripts, styles, forms and frames stay in the text but are not shown", f"{found[0]}>")
            return found[0]

        def link(found: re.Match[str]) -> str:
            return to_markdown(found[0], note)

        content = self.generator.render(document, body, note).strip("\n").rstrip()
        if document.path.suffix == ".html":
            return to_markdown(content, note)
        content = outside_code(r"<iframe\b[^<>]*\ssrc=[^<>]*>\s*</iframe>", link, content)
        outside_code(r"<(?:script|style|form|iframe|object|embed|svg)\b", notice, content)
        is_markdown = document.path.suffix.lower() in MARKDOWN
        return keep_heading_ids(content, self.generator.heading_id) if is_markdown else content

    def _addresses(self, entry: Entry, document: Document) -> list[str]:
        """Its main address, if that is known, and then the others."""
        try:
            paths = self.generator.addresses(document, entry)
        except Unfilled as error:
            self.source.notes.about(entry)(UNKNOWN_ADDRESS, str(error))
            paths = []
        main, prefix = joined(*paths[:1]), self.source.prefix
        found = [joined(prefix, path) for path in paths]
        for alias in (str(alias) for name in ALIASES for alias in as_list(document.fields.get(name))):
            places = self.generator.aliases(document, main, alias)
            found += [alias] if host_of(alias) else [joined(prefix, place) for place in places]
        return list(dict.fromkeys(found))

    def _add_lists(self, lists: Lists, posts: int) -> None:
        for path, target in lists.items():
            address = posixpath.normpath(joined(self.source.prefix, path))
            self.source.lists.setdefault(address, target)
            self.list_sizes[address] += posts

    def _add_later_pages(self) -> None:
        lists = self.source.lists
        for address, posts in self.list_sizes.items():
            if not isinstance(lists[address], Feed):
                for page in self.generator.later_pages(address, lists[address], posts):
                    lists.setdefault(page, lists[address])
