"""WordPress exports (WXR 1.0 to 1.2)."""

import json
import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from html import escape
from pathlib import Path
from urllib.parse import unquote

from blogagent.errors import Invalid
from blogagent.links import host_of, split_url
from blogagent.text import slugify
from blogagent.transfer.parsing.dates import date_in_path, parse_date
from blogagent.transfer.parsing.html import plain_text, to_markdown
from blogagent.transfer.records import (
    Byline,
    Entry,
    Label,
    Lists,
    Person,
    Progress,
    Source,
    Status,
    read_status,
    without_secrets,
)
from blogagent.transfer.restrictions import Restriction, hold
from blogagent.transfer.wordpress.access import body_restriction, own_restriction, site_restriction
from blogagent.transfer.wordpress.body import Library, render
from blogagent.transfer.wordpress.comments import read_comments
from blogagent.transfer.wordpress.terms import Terms
from blogagent.transfer.wordpress.wxr import Node, read_channel

_STATUSES: dict[str, Status] = {
    "publish": "published",
    "future": "scheduled",
    "private": "private",
    "trash": "trashed",
}
_LEFT_OUT = {
    "nav_menu_item": "Menus are left out",
    "wp_navigation": "Menus are left out",
    "attachment": "The media library is left out, but for what posts show or link to",
}


def read_wordpress(paths: list[Path], zone: tzinfo, progress: Progress) -> Source:
    reader = _Reader(zone)
    for path in paths:
        recognised = False
        for channel in read_channel(path, progress):
            recognised |= reader.take(channel)
        if not recognised:
            raise Invalid(f"{path.name} is a feed, not a WordPress export. Use Tools → Export in WordPress.")
    return reader.finish(progress)


@dataclass
class _Pending:
    """What a post needs from parts of the export that may come after it."""

    entry: Entry
    number: str
    cover: str
    footnotes: str
    restriction: Restriction | None
    terms: list[tuple[str, Label]]


class _Reader:
    def __init__(self, zone: tzinfo) -> None:
        self.zone = zone
        self.source = Source("WordPress")
        self.library = Library()
        self.site = ""
        self.nicknames: dict[str, str] = {}
        self.numbers: dict[str, str] = {}  # of people
        self.pending: list[_Pending] = []
        self.terms = Terms()
        self.site_rule: Restriction | None = None

    def take(self, channel: Node) -> bool:
        for name in ("wp:base_blog_url", "link"):
            if host := host_of(channel[name]):
                self.source.hosts.add(host)
                self.site = self.site or channel[name].rstrip("/")
        self.source.language = self.source.language or channel["language"]
        self.terms.declare(channel)
        for author in channel.each("wp:author") + channel.each("wp:wp_author"):
            full_name = f"{author['wp:author_first_name']} {author['wp:author_last_name']}".strip()
            name = author["wp:author_display_name"] or full_name
            self._person(author["wp:author_login"], name, author["wp:author_email"], author["wp:author_id"])
        items = channel.each("item")
        for item in items:
            self._item(item)
        return bool(channel["wp:wxr_version"]) or any(i["wp:post_type"] or i["wp:status"] for i in items)

    def _person(self, login: str, name: str, email: str, number: str = "") -> None:
        login = login or name or email
        if not login:
            return
        key = login.casefold()
        # A login may be an e-mail address, which must not become a public name or slug.
        public = login.partition("@")[0]
        person = Person(plain_text(name) or public, "" if "@" in login else login, email or None)
        person.identity = f"wordpress:{host_of(self.site)}:{key}"
        self.source.people.setdefault(key, person)
        self.numbers.setdefault(key, number)
        for nickname in (person.name, email, number, re.sub(r"[\s.@]+", "-", login)):
            self.nicknames.setdefault(nickname.casefold(), key)

    def _item(self, item: Node) -> None:
        kind, number = item["wp:post_type"] or "post", item["wp:post_id"]
        fields = [(meta["wp:meta_key"], meta["wp:meta_value"]) for meta in item.each("wp:postmeta")]
        meta = dict(fields)
        title = plain_text(item["title"])
        self.site_rule = self.site_rule or site_restriction(item)
        if kind == "attachment":
            url = item["wp:attachment_url"] or item["guid"]
            self.library.attachments[number] = (url, plain_text(meta.get("_wp_attachment_image_alt", "")))
            if re.search(r"\.(jpe?g|png|gif|webp|avif)\b", url, re.I):
                self.library.attached_to[item["wp:post_parent"]].append(number)
        if kind == "wp_block":
            if item["wp:status"] == "publish" and not item["wp:post_password"]:
                self.library.blocks[number] = item["content:encoded"]
        elif kind == "guest-author":
            self._person(meta.get("cap-user_login", title), title, meta.get("cap-user_email", ""))
        elif kind not in ("post", "page") or item["wp:status"] == "auto-draft":
            other = "auto-draft" if kind in ("post", "page") else kind
            topic = _LEFT_OUT.get(
                kind, f"Content of the type “{other}”, which is neither post nor page, is left out"
            )
            self.source.notes.add(
                topic, title or f"item {number}", "file" if kind == "attachment" else "item"
            )
        else:
            entry = Entry(
                f"wordpress:{number}:{item['guid'] or (host_of(self.site) if number else item['link'])}",
                title,
            )
            entry.kind = "page" if kind == "page" else "post"
            self._fill(entry, item, meta)
            self._addresses(entry, item, fields)
            self.source.entries.append(entry)
            cover, footnotes = meta.get("_thumbnail_id", ""), meta.get("footnotes", "")
            terms = self._terms(entry, item)
            self.pending.append(_Pending(entry, number, cover, footnotes, own_restriction(item, meta), terms))

    def _fill(self, entry: Entry, item: Node, meta: dict[str, str]) -> None:
        note = self.source.notes.about(entry)
        entry.slug = re.sub(r"__trashed(-\d+)?$", "", unquote(item["wp:post_name"]))
        entry.content = item["content:encoded"]
        entry.excerpt = plain_text(item["excerpt:encoded"])
        entry.guid = item["guid"]
        entry.date = self._date(item)
        entry.status = read_status(item["wp:status"], _STATUSES, note)
        entry.trashed_from = _STATUSES.get(meta.get("_wp_trash_meta_status", ""), "draft")
        if item.damaged:
            note("Posts that are damaged in the file become drafts, and may be incomplete", "")
            entry.status = "draft"
        if "\ufffd" in entry.title + entry.content:
            note("Characters that the file had damaged show as �", "")
        entry.comments = read_comments(item, meta, self.zone, note)
        if item["wp:comment_status"]:
            entry.comment_status = "open" if item["wp:comment_status"] == "open" else "closed"
        if item["wp:is_sticky"] == "1":
            note("Pinned and featured posts take their place by date", "")
        custom = {k: v for k, v in meta.items() if v and k[:1] not in ("_", "") and k != "footnotes"}
        entry.extra = without_secrets(custom, note)

    def _date(self, item: Node) -> datetime | None:
        instant = parse_date(item["wp:post_date_gmt"], UTC)
        local = parse_date(item["wp:post_date"], UTC)
        if instant and local and abs(local - instant) <= timedelta(hours=14):
            return instant.astimezone(timezone(local - instant))
        return (
            instant
            or parse_date(item["wp:post_date"], self.zone)
            or (None if "-0001" in item["pubDate"] else parse_date(item["pubDate"], UTC))
            or date_in_path(item["link"], self.zone)
        )

    def _addresses(self, entry: Entry, item: Node, fields: list[tuple[str, str]]) -> None:
        entry.address = link = item["link"]
        if host := host_of(link):
            self.source.hosts.add(host)
        if number := item["wp:post_id"]:
            names = ["p", "page_id"] if entry.kind == "page" else ["p"]
            entry.aliases += [f"{self.site}/?{name}={number}" for name in names]
        before, slug, after = unquote(link).rpartition(f"/{entry.slug}") if entry.slug else ("", "", "")
        for name, value in fields:
            if name == "_wp_old_slug" and value:
                entry.aliases.append(f"{before}/{value}{after}" if slug else f"{self.site}/{value}")
            elif name == "_wp_old_date" and (date := re.search(r"/\d{4}/\d\d(/\d\d)?/", link)):
                old = value.replace("-", "/")[: 10 if date[1] else 7]
                entry.aliases.append(link.replace(date[0], f"/{old}/"))
            elif name == "blogger_permalink":
                entry.aliases.append(value)

    def _terms(self, entry: Entry, item: Node) -> list[tuple[str, Label]]:
        entry.authors, terms = [item["dc:creator"]], []
        for term in item.children.get("category", []):
            name, domain = plain_text(term.text or ""), term.get("domain", "category")
            slug = unquote(term.get("nicename", ""))
            if domain == "author":
                login = slug.removeprefix("cap-").casefold()
                entry.authors.append(login if login in self.source.people or not name else name)
            elif domain in ("category", "post_tag", "tag"):
                entry.tags.append(Label(name or slug, slug))
                terms.append((domain.removeprefix("post_"), entry.tags[-1]))
            else:
                self.source.notes.about(entry)(f"Labels of the kind “{domain}” are left out", name, "label")
        return terms

    def finish(self, progress: Progress) -> Source:
        self.source.prefix = split_url(self.site)[1]
        # Only by the account that they were signed in to, since anyone could type an author's address.
        staff = {number: key for key, number in self.numbers.items() if number.strip("0")}
        for done, pending in enumerate(self.pending, 1):
            entry, cover = pending.entry, pending.cover
            note = self.source.notes.about(entry)
            entry.authors = [self._author(name) for name in entry.authors if name]
            for comment in entry.comments:
                comment.author = staff.get(comment.author, "")
            entry.cover, entry.cover_alt = self.library.attachments.get(cover, ("", ""))
            if cover not in ("", "0") and not entry.cover:
                note("Cover images that the export lacks are left out", "")
            restriction = self._restriction(pending)
            html = render(entry.content, pending.number, self.library, note) + _footnotes(pending.footnotes)
            entry.content = to_markdown(html, note)
            self._lists(entry, pending.terms)
            hold(entry, restriction, self.source.notes)
            progress("Converting", done, len(self.pending))
        return self.source

    def _restriction(self, pending: _Pending) -> Restriction | None:
        """A certain one comes before a doubtful one, whose posts may all be released together."""
        of_body = body_restriction(self.library.with_blocks(pending.entry.content))
        of_terms = (self.terms.restriction(*term) for term in pending.terms)
        found = filter(None, [pending.restriction, of_body, *of_terms, self.site_rule])
        return max(found, key=lambda restriction: restriction.certain, default=None)

    def _lists(self, entry: Entry, terms: list[tuple[str, Label]]) -> None:
        found: Lists = {path: label for kind, label in terms for path in self.terms.addresses(kind, label)}
        for key in entry.authors:
            if slug := self.source.people[key].slug:
                found[f"/author/{slugify(slug) if re.search(r'[^-_a-z0-9]', slug) else slug}"] = Byline(key)
            if self.numbers.get(key):
                found[f"/?author={self.numbers[key]}"] = Byline(key)
        if entry.date and entry.kind == "post" and entry.status == "published":
            found |= dict.fromkeys(map(entry.date.strftime, ("/%Y", "/%Y/%m")), f"/archive/{entry.date:%Y}")
        # Without URL rewriting, every address but the home page's goes through index.php.
        for path, target in found.items():
            script = "/index.php" if "/index.php/" in entry.address and "?" not in path else ""
            self.source.lists[f"{self.source.prefix}{script}{path}"] = target

    def _author(self, name: str) -> str:
        key = name.casefold()
        if key not in self.source.people and key not in self.nicknames:
            self._person(name, "", name if "@" in name else "")
        return key if key in self.source.people else self.nicknames[key]


def _footnotes(stored: str) -> str:
    try:
        items = "".join(f'<li id="{escape(str(n["id"]))}">{n["content"]}</li>' for n in json.loads(stored))
    except (ValueError, TypeError, KeyError):  # none, or a plugin's field of the same name
        return ""
    return f"<ol>{items}</ol>" if items else ""
