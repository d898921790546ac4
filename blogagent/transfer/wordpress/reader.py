"""WordPress exports (WXR 1.0 to 1.2)."""

import json
import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from html import escape
from pathlib import Path
from urllib.parse import unquote

from blogagent.errors import Invalid
from blogagent.links import host_of
from blogagent.transfer.parsing.dates import date_in_path, parse_date
from blogagent.transfer.parsing.html import plain_text, to_markdown
from blogagent.transfer.records import (
    RESTRICTED,
    Entry,
    Label,
    Person,
    Progress,
    Source,
    Status,
    read_status,
    without_secrets,
)
from blogagent.transfer.wordpress.body import Library, render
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
    "attachment": "The media library is left out; posts still show their images",
}
# How membership plugins mark a post, or a part of one.
_GATED_BODY = re.compile(
    r"<!-- wp:(?:jetpack/paywall|premium-content/)"
    r"|\[/(?:restrict|private|members?(?:_only|hip|_access|_logged_in)?|mepr-[\w-]+|s2If|wcm_restrict"
    r"|pms-restrict|swpm_protected|passster)\]"
)
_GATED_FIELD = re.compile(
    r"_jetpack_newsletter_access|_members_access_role|_is_paid|rcp_(subscription|access)_level|_wpmem_block"
)


def read_wordpress(paths: list[Path], zone: tzinfo, progress: Progress) -> Source:
    reader = _Reader(zone)
    for path in paths:
        recognised = False
        for channel in read_channel(path, progress):
            recognised |= reader.take(channel)
        if not recognised:
            raise Invalid(f"{path.name} is a feed, not a WordPress export. Use Tools → Export in WordPress.")
    return reader.finish(progress)


class _Reader:
    def __init__(self, zone: tzinfo) -> None:
        self.zone = zone
        self.source = Source("WordPress")
        self.library = Library()
        self.site = ""
        self.nicknames: dict[str, str] = {}
        self.numbers: list[tuple[str, str, str]] = []

    def take(self, channel: Node) -> bool:
        for name in ("wp:base_blog_url", "link"):
            if host := host_of(channel[name]):
                self.source.hosts.add(host)
                self.site = self.site or channel[name].rstrip("/")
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
        for nickname in (person.name, email, number, re.sub(r"[\s.@]+", "-", login)):
            self.nicknames.setdefault(nickname.casefold(), key)

    def _item(self, item: Node) -> None:
        kind, number = item["wp:post_type"] or "post", item["wp:post_id"]
        fields = [(meta["wp:meta_key"], meta["wp:meta_value"]) for meta in item.each("wp:postmeta")]
        meta = dict(fields)
        title = plain_text(item["title"])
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
            topic = _LEFT_OUT.get(kind, f"Items of the type “{other}” are left out")
            self.source.notes.add(topic, title or f"item {number}")
        else:
            entry = Entry(
                f"wordpress:{number}:{item['guid'] or (host_of(self.site) if number else item['link'])}",
                title,
            )
            entry.kind = "page" if kind == "page" else "post"
            self._fill(entry, item, meta)
            self._addresses(entry, item, fields)
            self._terms(entry, item)
            self.source.entries.append(entry)
            self.numbers.append((number, meta.get("_thumbnail_id", ""), meta.get("footnotes", "")))

    def _fill(self, entry: Entry, item: Node, meta: dict[str, str]) -> None:
        note = self.source.notes.about(entry)
        entry.slug = re.sub(r"__trashed(-\d+)?$", "", unquote(item["wp:post_name"]))
        entry.content = item["content:encoded"]
        entry.excerpt = plain_text(item["excerpt:encoded"])
        entry.guid = item["guid"]
        entry.date = self._date(item)
        entry.status = read_status(item["wp:status"], _STATUSES, note)
        entry.trashed_from = _STATUSES.get(meta.get("_wp_trash_meta_status", ""), "draft")
        gated = any(_GATED_FIELD.fullmatch(k) and v not in ("", "0", "everybody") for k, v in meta.items())
        if item["wp:post_password"] or gated or _GATED_BODY.search(entry.content):
            note(RESTRICTED, "")
            if entry.status in ("published", "scheduled"):
                entry.status = "private"
            if entry.trashed_from != "draft":
                entry.trashed_from = "private"
        if item.damaged:
            note("Items whose XML is damaged become drafts, and may be incomplete", "")
            entry.status = "draft"
        if "\ufffd" in entry.title + entry.content:
            note("Characters that the file had damaged show as �", "")
        if comments := len(item.children.get("wp:comment", [])):
            note("Comments are left out", str(comments))
        if item["wp:is_sticky"] == "1":
            note("Pinned and featured posts take their place by date", "")
        custom = {k: v for k, v in meta.items() if v and k[:1] not in ("_", "") and k != "footnotes"}
        entry.extra = without_secrets(custom, note)

    def _date(self, item: Node) -> datetime | None:
        instant = parse_date(item["wp:post_date_gmt"], UTC)
        clock = parse_date(item["wp:post_date"], UTC)
        if instant and clock and abs(clock - instant) <= timedelta(hours=14):
            return instant.astimezone(timezone(clock - instant))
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

    def _terms(self, entry: Entry, item: Node) -> None:
        entry.authors = [item["dc:creator"]]
        for term in item.children.get("category", []):
            name, domain = plain_text(term.text or ""), term.get("domain", "category")
            slug = unquote(term.get("nicename", ""))
            if domain == "author":
                login = slug.removeprefix("cap-").casefold()
                entry.authors.append(login if login in self.source.people or not name else name)
            elif domain in ("category", "post_tag", "tag"):
                entry.tags.append(Label(name or slug, slug))
            else:
                self.source.notes.about(entry)(f"Terms of the taxonomy “{domain}” are left out", name)

    def finish(self, progress: Progress) -> Source:
        entries = self.source.entries
        for done, (entry, (number, cover, footnotes)) in enumerate(zip(entries, self.numbers, strict=True)):
            note = self.source.notes.about(entry)
            entry.authors = [self._author(name) for name in entry.authors if name]
            entry.cover, entry.cover_alt = self.library.attachments.get(cover, ("", ""))
            if cover not in ("", "0") and not entry.cover:
                note("Cover images that the export lacks are left out", "")
            html = render(entry.content, number, self.library, note) + _footnotes(footnotes)
            entry.content = to_markdown(html, note)
            progress("Converting", done + 1, len(entries))
        return self.source

    def _author(self, name: str) -> str:
        key = name.casefold()
        if key not in self.source.people and key not in self.nicknames:
            self._person(name, "", name if "@" in name else "")
        return key if key in self.source.people else self.nicknames[key]


def _footnotes(stored: str) -> str:
    try:
        items = "".join(f'<li id="{escape(n["id"])}">{n["content"]}</li>' for n in json.loads(stored))
    except (ValueError, TypeError, KeyError):  # none, or a plugin's field of the same name
        return ""
    return f"<ol>{items}</ol>" if items else ""
