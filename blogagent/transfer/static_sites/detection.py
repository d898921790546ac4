"""Which generator a folder was written for, and where in it the site lies."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from blogagent.transfer.native.reader import MANIFEST
from blogagent.transfer.parsing.files import decode, head
from blogagent.transfer.records import Notes
from blogagent.transfer.static_sites.document import DATE_PREFIX, MARKDOWN
from blogagent.transfer.static_sites.generator import Generator
from blogagent.transfer.static_sites.hexo import Hexo
from blogagent.transfer.static_sites.hugo import Hugo
from blogagent.transfer.static_sites.jekyll import Jekyll
from blogagent.transfer.static_sites.pelican import Pelican
from blogagent.transfer.static_sites.zola import Zola

_CONFIG = re.compile(r"(_config|config|hugo|zola)\.(ya?ml|toml|json)|pelicanconf\.py")
_HEXO_SETTING = re.compile(r"^(source_dir|public_dir|new_post_name|post_asset_folder|skip_render) *:", re.M)
_SIGNS: dict[type[Generator], re.Pattern[str]] = {
    Pelican: re.compile(r"\A\s*(?:[A-Z][\w-]*:.*\n)*Title:|^:date:", re.M),
    Zola: re.compile(
        r"\A\s*\+\+\+(?s:(?!\+\+\+).)*^(\[extra\]|\[taxonomies\]|(path|sort_by|template) *=)", re.M
    ),
    Hugo: re.compile(r"\{\{[<%]"),
}
_MOST_SAMPLED = 200


def find_generator(folder: Path, files: Sequence[Path], notes: Notes) -> Generator:
    if any(file.name == MANIFEST for file in files):
        return Generator(folder, files, notes)
    texts = [file for file in files if file.suffix.lower() in (*MARKDOWN, ".rst", ".html")]
    configs: dict[Path, list[Path]] = {}
    for file in files:
        if _CONFIG.fullmatch(file.name) and "themes" not in file.relative_to(folder).parts:
            is_in_folder = file.parent.name == "_default" and len(file.relative_to(folder).parts) > 2
            configs.setdefault(file.parents[2 if is_in_folder else 0], []).append(file)
    # A repository may keep its site in a folder such as docs/.
    roots = sorted({folder, *configs}, key=lambda root: (len(root.parts), root))
    holding = (
        root for root in roots if any((root / n).is_dir() for n in ("_posts", "content", "source/_posts"))
    )
    root = next(holding, None) or next((root for root in roots if root in configs), folder)
    texts = [file for file in texts if file.is_relative_to(root)]
    generator = _by_settings(root, configs.get(root, [])) or _by_files(root, texts)
    return generator(root, files, notes)


def _by_settings(root: Path, configs: list[Path]) -> type[Generator] | None:
    texts = {file.name: decode(head(file)) for file in configs}
    if "pelicanconf.py" in texts:
        return Pelican
    if "zola.toml" in texts or re.search(r"^\s*base_url *=", texts.get("config.toml", ""), re.M):
        return Zola
    own = next((text for name, text in texts.items() if name.startswith("_config.")), None)
    is_hugo = any(
        name.startswith("hugo.") or "baseurl" in text.lower()
        for name, text in texts.items()
        if name[0] != "_"
    )
    if own is None or (is_hugo and (root / "content").is_dir()):
        return Hugo if is_hugo or (texts and (root / "content").is_dir()) else None
    in_source = (root / "source/_posts").is_dir() and not re.search(r"^source *:", own, re.M)
    return Hexo if in_source or _HEXO_SETTING.search(own) else Jekyll


def _by_files(root: Path, texts: list[Path]) -> type[Generator]:
    posts = [
        file for file in texts if {"_posts", "_drafts"}.intersection(file.relative_to(root.parent).parts)
    ]
    if posts:
        # Both have a _posts folder, and only Jekyll needs dates in its names.
        named = [bool(DATE_PREFIX.match(file.name)) for file in posts if "_drafts" not in file.parts]
        is_hexo = (root / "source/_posts").is_dir() or sum(named) < len(named) / 2
        return Hexo if is_hexo else Jekyll
    sample = texts[:: 1 + len(texts) // _MOST_SAMPLED]
    heads = ["\n".join(decode(head(file)).splitlines()) for file in sample]
    votes = Counter(generator for text in heads for generator, sign in _SIGNS.items() if sign.search(text))
    if votes[Pelican] > len(heads) / 2:
        return Pelican
    if votes[Zola] > votes[Hugo]:
        return Zola
    return Hugo if votes[Hugo] or any(file.name.startswith("_index.") for file in texts) else Generator
