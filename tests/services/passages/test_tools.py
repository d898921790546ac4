from bs4 import BeautifulSoup
from sqlalchemy import select

from blogagent.markup import render_reply
from blogagent.models import Message
from blogagent.services.posts import posts
from tests.support.scripted import call


def test_the_reply_quotes_and_links_whatever_the_model_says(archive, say):
    reply = say("Bees?", call("search_posts", question="Did the bees swarm?"), "They never did.")["reply"]
    (quotation,) = BeautifulSoup(render_reply(reply), "lxml").select("blockquote")
    assert "“The bees swarmed.” — Summer" in quotation.text
    assert quotation.a["href"] == "/posts/summer"


def test_nothing_on_that_is_said_by_code(blog, archive):
    result = blog.tool("search_posts", question="mortgage rates")
    assert (result.receipt, result.data, result.exposes) == (
        "The blog has nothing on that.",
        {"posts": []},
        False,
    )


def test_a_loose_match_is_called_one(blog, archive):
    assert blog.tool("search_posts", question="apiary").receipt.startswith("Nothing clearly answers that.")


def test_a_posts_text_stays_text_and_a_draft_links_to_its_editor(blog):
    post = blog.post("Bees](https://example.com) <b>", content="`[bees](https://example.com) <i> **x**`")
    html = BeautifulSoup(render_reply(blog.tool("search_posts", question="bees").receipt), "lxml")
    assert [(a.text, a["href"]) for a in html.select("a")] == [(post.title, f"/admin/posts/{post.id}")]
    assert "“[bees](https://example.com) <i> **x**”" in html.text


def test_only_passages_by_others_are_exposure(blog, archive):
    ann = blog.person("Ann")
    assert not blog.tool("search_posts", question="bees").exposes
    assert blog.tool("search_posts", by=ann, question="bees").exposes


def test_text_that_costs_a_token_a_character_is_cut_to_fit(blog):
    for n in range(6):
        blog.post(f"{n}{'9' * 150}", content=f"# {'7' * 100}\n\nbees {'1.2,' * 300}", status="published")
    result = blog.tool("search_posts", question="bees")
    assert len(result.data["posts"]) == 5
    assert sum(not letter.isalpha() and not letter.isspace() for letter in result.text) < 1350


def test_erasing_a_post_takes_its_quotation_out_of_conversations(blog, archive, say):
    gone = blog.post("Z", content="[Bees](/a) *stung* Zebedee", status="published")
    assert "Zebedee" in say("Bees?", call("search_posts", question="bees"))["reply"]
    blog.write(posts.trash_post, blog.owner, gone.id)
    blog.empty_trash()
    kept = blog.read(
        lambda s: repr(s.execute(select(Message.content, Message.steps, Message.transcript)).all())
    )
    assert "Zebedee" not in kept
    assert "The bees swarmed." in kept


def test_get_post_jumps_to_the_passage_by_words_and_then_by_meaning(blog, index):
    filler = "\n\n".join(f"Paragraph {n} of ordinary filler. " * 10 for n in range(60))
    blog.post("Long", content=f"{filler}\n\n## Bees\n\n{'The bees swarmed. ' * 12}\n\n{filler}")
    assert "swarmed" not in blog.tool("get_post", post="Long").text
    assert "swarmed" in blog.tool("get_post", post="Long", about="bees").text
    assert "No passage has those words" in blog.tool("get_post", post="Long", about="apiary").text
    index()
    text = blog.tool("get_post", post="Long", about="apiary").text
    assert "swarmed" in text
    assert "From within part 4 of 7" in text
