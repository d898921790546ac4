"""Markdown to HTML that is safe to put in a page, whoever wrote it."""

from blogagent.markup.cleaning import clean_post, clean_reply, with_absolute_links
from blogagent.markup.parsing import to_html
from blogagent.markup.summaries import opening_words, plain_words

__all__ = ["opening_words", "plain_words", "render_post", "render_reply", "with_absolute_links"]


def render_post(markdown: str, *, remote_images: bool = True) -> str:
    """Without `remote_images`, as in previews, a note stands for whatever would load from another site."""
    return clean_post(to_html(markdown), remote_images=remote_images)


def render_reply(markdown: str) -> str:
    """For what a model or a change says: raw HTML stays text, and an image is only a link."""
    return clean_reply(to_html(markdown, posts=False))
