from contextlib import closing

import pytest

from blogagent.errors import Forbidden, Invalid
from blogagent.services.startup import open_blog
from blogagent.transfer.importer import import_path
from blogagent.transfer.native.exporter import export_blog
from tests.conftest import settings_for
from tests.transfer.conftest import Importing


@pytest.fixture
def backend():
    return "sqlite"


def links(site):
    titles = {post.id: post.title for post in site.posts}
    return {post.title: (post.language, titles.get(post.translation_of)) for post in site.posts}


def test_languages_and_links_survive_an_export_into_a_blog_with_other_ids(site, new_database, tmp_path):
    german, original = site.post("Briefe", language="German"), site.post("Mail")
    site.edit(german, translation_of=original.id)
    site.post("Courrier", language="fr", translation_of=german.id)
    export_blog(site.db, site.owner, tmp_path / "out")
    with closing(open_blog(settings_for(new_database()))) as db:
        other = Importing(db, tmp_path)
        other.post("Here")
        import_path(db, other.owner, tmp_path / "out")
        expected = {"Mail": ("", None), "Briefe": ("de", "Mail"), "Courrier": ("fr", "Mail")}
        assert links(site) == expected and links(other) == expected | {"Here": ("", None)}


def test_the_translations_of_a_static_site_are_linked(site):
    site.take(
        {
            "config.toml": 'base_url = "https://a.example"\ndefault_language = "en"\n[languages.de]\n',
            "content/mail.md": '+++\ntitle = "Mail"\ndate = 2020-01-01\n+++\nText',
            "content/mail.de.md": '+++\ntitle = "Briefe"\ndate = 2020-01-01\n+++\nWorte',
        }
    )
    assert links(site) == {"Mail": ("", None), "Briefe": ("de", "Mail")}


def test_a_link_needs_the_right_to_edit_the_original_and_makes_no_circle(site):
    original, ada = site.post(status="published"), site.person("Ada")
    with pytest.raises(Forbidden):
        site.post(by=ada, translation_of=original.id)
    translation = site.post(translation_of=original.id)
    with pytest.raises(Invalid, match="its own translation"):
        site.edit(original, translation_of=translation.id)
    assert site.edit(translation, translation_of=0).translation_of is None
