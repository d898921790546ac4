"""What the reader asks of a site's generator. The answers given here are those for plain Markdown."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from blogagent.errors import Invalid
from blogagent.links import CODE, split_url
from blogagent.text import clip
from blogagent.transfer.parsing.files import decode
from blogagent.transfer.parsing.front_matter import parse_fields, split_front_matter, syntax_of
from blogagent.transfer.records import Entry, Kind, Lists, Note, Notes
from blogagent.transfer.restrictions import Restriction
from blogagent.transfer.static_sites import shortcodes
from blogagent.transfer.static_sites.document import (
    DATE_PREFIX,
    MARKDOWN,
    Document,
    Fields,
    as_list,
    lowered,
    name_in,
    nested,
    split_terms,
)
from blogagent.transfer.static_sites.layout import POST_FOLDERS, Layout
from blogagent.transfer.static_sites.liquid import Liquid

_MACHINERY = {"archetypes", "layouts", "templates", "themes", "vendor", "_includes", "_layouts"}
_LIQUID = re.compile(r"\{\{ *(site|page)\.|\| *(relative|absolute)_url|\{%-? *(assign|capture|include|if) ")


class Generator:
    name = "Markdown"
    suffixes = frozenset({*MARKDOWN, ".html"})
    term_fields: tuple[str, ...] = ("tags", "tag", "categories", "category")
    layout: Layout

    def __init__(self, root: Path, files: Sequence[Path], notes: Notes) -> None:
        self.root, self.notes = root, notes
        self.files = {file.relative_to(root).as_posix(): file for file in files if file.is_relative_to(root)}
        self.beside: dict[Path, list[Path]] = defaultdict(list)
        for file in files:
            self.beside[file.parent].append(file)
        self.config: Fields = {}
        self.url = self.prefix = self.language = ""
        has_content = any(
            n.startswith("content/") and f.suffix in self.suffixes for n, f in self.files.items()
        )
        self.content = root / "content" if has_content else root
        self.doubts: dict[Path, str] = {}
        """Folders with a rule that cannot be read, which may have hidden any post in them."""
        self.configure()

    # The site

    def configure(self) -> None:
        """Read the configuration, and set `config`, `url`, `prefix`, `language` and `content` from it."""

    def served(self) -> list[Path]:
        """The folders whose files have their own paths for addresses."""
        return [self.root / "static", self.root / "public", self.content]

    def excludes(self, path: Path) -> str | None:
        """The setting by which the generator skipped a file."""
        return None

    def site_lists(self) -> Lists:
        """The lists and feeds that belong to no one post."""
        return {}

    def later_pages(self, address: str, target: object, posts: int) -> list[str]:
        """Those of a list with so many posts, where this blog would not know them by their form."""
        return []

    # Its files

    def locate(self, path: Path) -> Document | None:
        """None for a file that is not content."""
        if not (name := name_in(self.content, path)):
            return None
        if self.content == self.root and name.parts[0] in _MACHINERY:
            return None
        is_posts_folder = self.content.name in POST_FOLDERS and not self.config
        return Document(path, self.content.name / name if is_posts_folder else name)

    def parse(self, document: Document, text: str) -> None:
        document.written, document.body = split_front_matter(text)

    def inherited(self, document: Document) -> Fields:
        """The fields that the configuration or a section gives it."""
        return {}

    def left_out(self, document: Document) -> str | None:
        """Why it is neither a post nor a page."""
        return self.layout.left_out(document)

    def unpublished(self, document: Document) -> str | None:
        """Why the generator did not publish it, apart from the fields that all of them obey."""
        return "it has no front matter" if document.written is None else None

    def restriction(self, document: Document) -> Restriction | None:
        return None

    # Its posts

    def identity(self, document: Document) -> str:
        """What a second import knows it by."""
        name = document.path.relative_to(self.root).as_posix()
        is_posts_folder = self.root.name in POST_FOLDERS and not self.config
        return f"{self.root.name}/{name}" if is_posts_folder else name.removeprefix("content/")

    def kind(self, document: Document) -> Kind:
        return self.layout.kind(document)

    def slug(self, document: Document) -> str:
        address = document.text("path", "url", "permalink")
        last = re.sub(r"(/index)?\.html?$", "", address).strip("/").rpartition("/")[2]
        return (
            document.text("slug")
            or (last if ":" not in address else "")
            or DATE_PREFIX.sub("", document.stem)
        )

    def terms(self, document: Document, field: str) -> list[str]:
        return split_terms(document.fields.get(field))

    def authors(self, document: Document) -> list[object]:
        """Names, or the fields that describe each person."""
        own = document.fields.get("authors") or document.fields.get("author")
        given = as_list(own or self.config.get("author") or nested(self.config, "params", "author"))
        return [self._known_authors.get(str(author).lower()) or author for author in given]

    def render(self, document: Document, body: str, note: Note) -> str:
        """The body as standard Markdown."""
        return self.fill(document, body, note)

    def fill(self, document: Document, text: str, note: Note) -> str:
        """Without template tags. A link to another file comes out as `@/its/path`, as Zola writes one."""
        if _LIQUID.search(re.sub(CODE, "", text, flags=re.M)):  # a file from a Jekyll site, without the site
            variables = {"site": {"url": "", "baseurl": ""}, "page": document.fields}
            return Liquid("", lambda *_: None, note).fill(text, variables)
        return shortcodes.expand(text, _usual_or_text, note)

    def addresses(self, document: Document, entry: Entry) -> list[str]:
        """Where it was, below the prefix, its main address first. Raises `Unfilled`."""
        given = document.text("permalink", "url", "path")
        if given and ":" not in given:
            return [given]
        names = (document.text("slug") or document.stem, entry.slug)
        return ["/".join([*document.folders, name]).lower().replace(" ", "-") for name in names]

    def aliases(self, document: Document, address: str, alias: str) -> list[str]:
        """Where an alias in the front matter was, below the prefix."""
        return [alias]

    def lists(self, document: Document, entry: Entry) -> Lists:
        """The lists that showed it, below the prefix."""
        return {document.folders[0]: "/"} if entry.kind == "post" and document.folders else {}

    def heading_id(self, text: str, taken: set[str]) -> str | None:
        """The id that a heading had. None where the generator's rule is this blog's, or it gave none."""
        return None

    # For the generators' own use

    def read_settings(self, name: str, *, may_hide: bool = True) -> Fields:
        if name not in self.files:
            return {}
        try:
            text = decode(self.files[name].read_bytes())
            return parse_fields(text, syntax_of(name))
        except Invalid as error:
            self.note_unreadable(name, error, may_hide=may_hide)
            return {}

    def note_unreadable(self, name: str, error: Invalid, *, may_hide: bool = True) -> None:
        self.notes.add("Settings that cannot be read are not used", f"{name}: {error}", "file")
        if may_hide:
            self.doubts[self.root] = f"{name}, which may hide posts, cannot be read"

    def folder(self, setting: object, default: Path) -> Path:
        """The one that a setting names, if it lies in the site."""
        folder = Path(posixpath.normpath(self.root / str(setting or default)))
        return folder if folder.is_relative_to(self.root) and folder.is_dir() else default

    def named(self, pattern: str) -> list[str]:
        return [name for name in self.files if re.fullmatch(pattern, name)]

    def set_url(self, url: object) -> None:
        self.url = str(url or "")
        self.prefix = split_url(self.url)[1].rstrip("/") if "//" in self.url or self.url[:1] == "/" else ""

    @cached_property
    def _known_authors(self) -> Fields:
        known = lowered(self.config.get("authors"))
        for name in self.named(r"_?data/authors\.(ya?ml|toml|json)"):
            known |= lowered(self.read_settings(name, may_hide=False))
        return {key: {"login": key} | details for key, details in known.items() if isinstance(details, dict)}


def _usual_or_text(tag: shortcodes.Tag, note: Note) -> str | None:
    if (plain := shortcodes.usual(tag, note)) is None:
        note("Template tags of an unknown generator stay as text", clip(tag.written, 60))
    return plain


def numbered(wanted: str, taken: set[str], separator: str = "-") -> str:
    """How every generator tells two headings of one name apart."""
    number, found = 0, wanted
    while found in taken:
        found = f"{wanted}{separator}{(number := number + 1)}"
    return found
