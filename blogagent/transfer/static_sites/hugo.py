"""Hugo, with its languages."""

import posixpath
import re
from pathlib import Path, PurePosixPath

from blogagent.links import host_of
from blogagent.text import fold
from blogagent.transfer.parsing.permalinks import joined
from blogagent.transfer.records import Byline, Entry, Label, Lists, Note
from blogagent.transfer.restrictions import Restriction
from blogagent.transfer.static_sites import shortcodes
from blogagent.transfer.static_sites.document import (
    Document,
    Fields,
    as_list,
    is_yes,
    lowered,
    matches_glob,
    name_in,
    nested,
)
from blogagent.transfer.static_sites.generator import Generator, numbered
from blogagent.transfer.static_sites.hugo_paths import is_target, permalink, rule_for, urlize
from blogagent.transfer.static_sites.shortcodes import Tag

_SYNTAX = r"\.(?:toml|ya?ml|json)"


class Hugo(Generator):
    name = "Hugo"

    def configure(self) -> None:
        self.config = config = self._merged_settings()
        self.languages = {code: lowered(own) for code, own in lowered(config.get("languages")).items()}
        first = min(self.languages, key=lambda code: str(self.languages[code].get("weight")), default="en")
        usual = "en" if "en" in self.languages else first
        self.main = str(config.get("defaultcontentlanguage") or usual).lower()
        if not config:
            suffixes = (re.search(r"(?:^|/)_?index\.([a-z]{2}(?:-\w+)?)\.md$", name) for name in self.files)
            self.languages = {found[1].lower(): {} for found in suffixes if found}
        self.languages.setdefault(self.main, {})
        main = self._settings("")
        self.set_url(main.get("baseurl"))
        stated = main.get("locale") or main.get("languagecode") or config.get("defaultcontentlanguage")
        self.language = str(stated or "")
        self.term_fields += tuple(
            n for n in self._taxonomies("") if n not in (*self.term_fields, "author", "authors")
        )
        self.mounts = self._mounts()
        try:
            self.ignored = [re.compile(str(pattern)) for pattern in as_list(config.get("ignorefiles"))]
        except re.error as error:
            self.ignored, self.doubts[self.root] = [], f"`ignoreFiles` cannot be read ({error})"

    def served(self) -> list[Path]:
        static = as_list(self.config.get("staticdir")) or ["static"]
        return [
            *(self.root / str(name) for name in (*static, "assets")),
            *(mount[0] for mount in self.mounts),
        ]

    def excludes(self, path: Path) -> str | None:
        if not path.is_relative_to(self.root):
            return None
        name = PurePosixPath("/", path.relative_to(self.root).as_posix())
        spellings = [str(step)[start:] for step in (name, *name.parents[:-1]) for start in (0, 1)]
        if any(pattern.search(spelling) for pattern in self.ignored for spelling in spellings):
            return "`ignoreFiles` names it"
        for folder, mount in self.mounts:
            if inside := name_in(folder, path):
                return None if _is_mounted(inside, mount) else "its mount leaves it out"
        return None

    def site_lists(self) -> Lists:
        found = Lists()
        for code in self.languages:
            home = self._home("" if code == self.main else code)
            found |= dict.fromkeys([home, *[f"/{code}"] * (len(self.languages) > 1)], "/")
            if name := nested(self.config, "outputformats", "rss", "basename"):
                found[f"{home}/{name}.xml"] = "/feed.xml"
        return found

    def locate(self, path: Path) -> Document | None:
        folder, mount = next(((f, m) for f, m in self.mounts if path.is_relative_to(f)), (None, {}))
        if folder is None:
            return None
        if folder != self.root:
            below = str(mount.get("target") or "").partition("/")[2]
            name = PurePosixPath(below, path.relative_to(folder).as_posix())
        elif found := super().locate(path):
            name = found.name
        else:
            return None
        stem, _, suffix = name.stem.rpartition(".")
        language = str(mount.get("lang") or self.main).lower()
        if stem and suffix.lower() in self.languages:
            name, language = name.with_name(stem + name.suffix), suffix.lower()
        return Document(path, name, "" if language == self.main else language)

    def inherited(self, document: Document) -> Fields:
        given: Fields = {}
        holders = [section.written for section in self.layout.sections_above(document)]
        for holder in (*holders, self.languages.get(document.language or self.main), self.config):
            for rule in map(lowered, as_list(nested(holder, "cascade"))):
                if is_target(
                    rule.get("target") or rule.get("_target"), document, document.language or self.main
                ):
                    given = lowered(rule.get("params")) | rule | given
        return given

    def restriction(self, document: Document) -> Restriction | None:
        if self.config and self.layout.bundles_around(document):
            return Restriction("it lies with an index.md, so Hugo gave it no page of its own", certain=False)
        return None

    def unpublished(self, document: Document) -> str | None:
        code = document.language or self.main
        disabled = [str(name).lower() for name in as_list(self.config.get("disablelanguages"))]
        if code in disabled or is_yes(nested(self.languages, code, "disabled")):
            return f"the language {code} is switched off"
        if self.layout.is_in_draft_section(document):
            return "its section is a draft"
        return super().unpublished(document)

    def authors(self, document: Document) -> list[object]:
        return super().authors(document) or as_list(
            nested(self._settings(document.language), "params", "author")
        )

    def fill(self, document: Document, text: str, note: Note) -> str:
        def translate(tag: Tag, note: Note) -> str | None:
            if not re.match(r"\{\{[<%]", tag.written):
                return None
            if tag.name == "param" and tag.unnamed:
                names = tag.unnamed[0].lower().split(".")
                return str(nested(document.fields, *names) or nested(self.config, "params", *names) or "")
            return shortcodes.as_markdown(tag, note)

        return shortcodes.expand(text, translate, note)

    def addresses(self, document: Document, entry: Entry) -> list[str]:
        settings, home = self._settings(document.language), self._home(document.language)
        sections = list(self.layout.sections_above(document))
        if url := document.text("url"):
            path = permalink(url, document, sections, settings) if re.search(r"(?<!\\):\w", url) else url
            return [path if url.startswith("/") else joined(home, path)]
        pattern = rule_for(document, settings, document.language or self.main)
        path = permalink(pattern, document, sections, settings)
        ugly = settings.get("uglyurls")
        is_ugly = is_yes(nested(ugly, document.parts[0].lower()) if isinstance(ugly, dict) else ugly)
        if is_ugly and not document.is_section and not path.endswith(".html"):
            path = path.rstrip("/") + ".html"
        return [joined(home, path)]

    def aliases(self, document: Document, address: str, alias: str) -> list[str]:
        if not alias.startswith("/"):
            return [posixpath.normpath(joined(address, "..", alias)), alias]
        # Hugo 0.155 began to put the language before an alias.
        return [alias, joined(self._home(document.language), alias)]

    def lists(self, document: Document, entry: Entry) -> Lists:
        settings, home, found = self._settings(document.language), self._home(document.language), Lists()
        if entry.kind == "post" and document.folders:
            found[joined(home, urlize(document.folders[0], settings))] = "/"
        for plural in self._taxonomies(document.language):
            for name in self.terms(document, plural):
                term = Document(
                    document.path, PurePosixPath(plural, name, "_index.md"), fields={"title": name}
                )
                pattern = rule_for(term, settings, document.language or self.main, "term")
                path = joined(home, permalink(pattern, term, [], settings))
                found[path] = Byline(name.casefold()) if plural.startswith("author") else Label(name)
        return found

    def heading_id(self, text: str, taken: set[str]) -> str | None:
        parser = lowered(nested(self.config, "markup", "goldmark", "parser"))
        style = parser.get("autoidtype") or parser.get("autoheadingidtype")
        if style == "blackfriday":
            return numbered("-".join(re.findall(r"[^\W_]+", text.lower())), taken)
        text = fold(text).encode("ascii", "ignore").decode() if style == "github-ascii" else text.lower()
        return numbered(re.sub(r"[^\w -]|---?", "", text.strip()).replace(" ", "-") or "heading", taken)

    def _merged_settings(self) -> Fields:
        top = self.named(f"hugo{_SYNTAX}") or self.named(f"config{_SYNTAX}")
        config = lowered(self.read_settings(top[0])) if top else {}
        for name in self.named(rf"config/(?:_default|production)/[^/]+{_SYNTAX}"):
            key, _, language = PurePosixPath(name).stem.lower().partition(".")
            fields = lowered(self.read_settings(name))
            if key not in ("hugo", "config") and set(fields) != {key}:
                fields = fields if key == "languages" and language else {key: fields}
            config = _merge(config, {"languages": {language: fields}} if language else fields)
        return config

    def _mounts(self) -> list[tuple[Path, Fields]]:
        """The folders of content, the deepest first."""
        mounts = [lowered(mount) for mount in as_list(nested(self.config, "module", "mounts"))]
        mounts = [mount for mount in mounts if str(mount.get("target")).startswith("content")]
        for mount in mounts:
            mount.setdefault("lang", next(iter(as_list(nested(mount, "sites", "matrix", "languages"))), ""))
        if not mounts:
            folders = {code: self._settings(code).get("contentdir") for code in (self.main, *self.languages)}
            mounts = [{"source": name or self.content, "lang": code} for code, name in folders.items()]
        found = [(Path(posixpath.normpath(self.root / str(mount.get("source")))), mount) for mount in mounts]
        return sorted(found, key=lambda pair: -len(pair[0].parts))

    def _settings(self, language: str) -> Fields:
        return _merge(self.config, self.languages.get(language or self.main, {}))

    def _home(self, language: str) -> str:
        has_own_host = host_of(str(nested(self.languages, language or self.main, "baseurl") or ""))
        in_folder = language or is_yes(self.config.get("defaultcontentlanguageinsubdir"))
        return f"/{language or self.main}" if in_folder and not has_own_host else ""

    def _taxonomies(self, language: str) -> list[str]:
        named = lowered(self._settings(language).get("taxonomies"))
        return [str(plural).lower() for plural in named.values() if plural] or ["tags", "categories"]


def _merge(base: Fields, more: Fields) -> Fields:
    both = {
        name for name, value in more.items() if isinstance(value, dict) and isinstance(base.get(name), dict)
    }
    return base | more | {name: _merge(lowered(base[name]), lowered(more[name])) for name in both}


def _is_mounted(name: PurePosixPath, mount: Fields) -> bool:
    files = [str(pattern) for pattern in as_list(mount.get("files"))]
    unwanted = [*as_list(mount.get("excludefiles")), *(glob[2:] for glob in files if glob.startswith("! "))]
    wanted = [*as_list(mount.get("includefiles")), *(glob for glob in files if not glob.startswith("! "))]

    def among(globs: list[object]) -> bool:
        steps = (str(step).lower() for step in (name, *name.parents[:-1]))
        return any(matches_glob(str(glob).lower().strip("/"), step) for step in steps for glob in globs)

    return not among(unwanted) and (not wanted or among(wanted))
