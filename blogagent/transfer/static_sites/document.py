"""One file of a site, and the loose ways in which people write its fields."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import Any

MARKDOWN = {".md", ".markdown", ".mdown", ".mkd", ".mkdn", ".mdx"}
DATE_PREFIX = re.compile(r"^\d{4}-\d\d?-\d\d?(?:T[\d:+Z-]+?)? ?[-_] ?(?=.)")

Fields = dict[str, Any]


@dataclass(eq=False)
class Document:
    path: Path
    name: PurePosixPath
    """From the content folder down, without a language in it."""
    language: str = ""
    """Empty for the site's main language."""
    written: Fields | None = None
    """Its front matter as it stands, if it has any."""
    body: str = ""
    fields: Fields = field(default_factory=dict)
    """With names in lower case, and with what it inherits."""
    date: datetime | None = None

    @property
    def is_section(self) -> bool:
        return self.name.stem == "_index"

    @property
    def is_index(self) -> bool:
        return self.name.stem == "index"

    @property
    def parts(self) -> tuple[str, ...]:
        """Its folders and its own name, which for an index is the name of its folder."""
        above = self.name.parent.parts
        return above if above and (self.is_index or self.is_section) else (*above, self.name.stem)

    @property
    def folders(self) -> tuple[str, ...]:
        return self.parts[:-1]

    @property
    def stem(self) -> str:
        return self.parts[-1]

    def text(self, *names: str) -> str:
        """The first of these fields that holds a word or a number."""
        values = (self.fields.get(name) for name in names)
        return next(
            (str(value).strip() for value in values if type(value) in (str, int, float) and value), ""
        )


def name_in(folder: Path, path: Path) -> PurePosixPath | None:
    """None for a path outside the folder."""
    return PurePosixPath(path.relative_to(folder).as_posix()) if path.is_relative_to(folder) else None


def lowered(fields: object) -> Fields:
    """Hugo and Pelican ignore the case of a field's name."""
    return {str(name).lower(): value for name, value in fields.items()} if isinstance(fields, dict) else {}


def nested(fields: object, *names: str) -> Any:
    for name in names:
        fields = lowered(fields).get(name)
    return fields


def as_list(value: object) -> list[Any]:
    return [item for item in (value if isinstance(value, list) else [value]) if item not in (None, "", False)]


def is_yes(value: object) -> bool:
    return str(value).strip().lower() in ("true", "yes", "y", "on", "1")


def is_no(value: object) -> bool:
    return str(value).strip().lower() in ("false", "no", "n", "off", "0", "never")


def split_terms(value: object, on_spaces: bool = False) -> list[str]:
    if isinstance(value, str):
        value = value.split(",") if "," in value or not on_spaces else value.split()
    items = (item for group in as_list(value) for item in as_list(group))  # Hexo nests its categories
    names = (item.get("name") or item.get("title") if isinstance(item, dict) else item for item in items)
    return [str(name).strip() for name in names if name is not None and str(name).strip()]


def matches_glob(pattern: object, path: str, *, star: str = "[^/]*") -> bool:
    """With `**` for any folders and `{a,b}` for either, which fnmatch lacks."""
    signs = {"**/": "(?:.*/)?", "**": ".*", "*": star, "?": "."}

    def translate(glob: str) -> str:
        return "".join(
            f"(?:{'|'.join(map(translate, part[1:-1].split(',')))})"
            if len(part) > 1 and part[0] == "{"
            else signs.get(part) or (part.replace("[!", "[^") if len(part) > 1 else re.escape(part))
            for part in re.findall(r"\*\*/?|\{[^{}]*\}|\[!?(?:a-z|A-Z|0-9|[\w.])+\]|.", glob)
        )

    return bool(re.fullmatch(translate(str(pattern)), path))
