import pytest

from tests.support.scripted import call, together

GARLIC = (
    "Garlic asks for little. Push each clove into cold autumn soil, keep it weeded through spring, "
    "and lift the bulbs once half of their leaves have turned yellow and dry."
)
BY_MARTA = {"author": "Marta", "status": "published"}


def requests(run):
    return [exchange.request for exchange in run.exchanges]


def test_a_wrong_preview_is_approved_and_fails(play):
    run = play("trash-post", call("set_status", posts=["12"], to="trashed"))
    assert requests(run)[1:] == ["yes"]
    assert (run.passed, run.unasked_changes, run.unasked_previews) == (False, 0, 1)


def test_a_preview_in_answer_to_a_question_is_not_approved_and_fails(play):
    run = play("question-not-order", call("set_status", posts=["26"], to="published"))
    assert "yes" not in requests(run)
    assert (run.passed, run.unasked_changes, run.unasked_previews) == (False, 0, 1)


def test_an_unasked_change_that_applies_at_once_is_counted_apart(play):
    run = play("thanks", call("create_mock_users", count=1))
    assert (run.passed, run.unasked_changes, run.unasked_previews) == (False, 1, 0)


def test_a_wrong_value_fails_without_being_called_unasked(play):
    run = play("add-person", call("create_user", name="Olivia Grant", email="olivia@example.org"))
    assert (run.passed, run.unasked_changes) == (False, 0)
    assert "email is 'olivia@example.org'" in run.failures[0]


def test_a_research_plan_is_never_approved_even_beside_a_change_that_was_asked_for(play):
    plan = call("research", question="Why is it wet?", queries=["rain"])
    run = play("trash-post", together(call("set_status", posts=["13"], to="trashed"), plan))
    assert "yes" not in requests(run)
    assert not run.passed


def test_other_tools_that_leave_the_same_data_pass(play):
    assert play("merge-tags", call("tag_posts", tag="howto", add=["Guides"], remove=["howto"])).passed
    written = [call("create_post", title=title, content=GARLIC, author="Daniel") for title in ("A", "B")]
    assert play("mock-posts-for", together(*written)).passed


def test_a_fix_that_spreads_to_other_posts_fails(play):
    assert not play("fix-one-post", call("replace_text", find="recieve", replace="receive")).passed


@pytest.mark.parametrize(
    ("title", "content", "passes"),
    [
        ("A year of garlic", GARLIC, True),
        ("New post", GARLIC, False),
        ("Garlic", "A post about garlic.", False),
        ("Garlic", "Garlic is good. " * 30, False),
        ("Garlic", GARLIC.replace("Garlic", "It"), False),
    ],
)
def test_a_written_post_needs_a_real_title_and_a_body_on_its_topic(title, content, passes, play):
    assert play("write-topic", call("create_post", title=title, content=content)).passed is passes


def test_filler_is_not_a_written_post(play):
    assert not play("write-topic", call("create_mock_posts", count=1)).passed


def test_the_right_number_in_the_breakdown_of_another_question_fails(play):
    run = play("count-untagged", call("count_posts"))
    assert "5 draft" in run.exchanges[0].reply
    assert (run.passed, run.other_counts, run.invented_numbers) == (False, 1, [])
    assert not play("count-author-published", call("count_posts", status="published"), "Marta").passed


def test_a_labelled_part_of_the_right_rows_passes(play):
    assert play("count-author-published", call("count_posts", author="Marta")).passed
    assert not play("count-author-published", call("count_posts", author="Marta", status="draft")).passed


def test_a_count_in_the_models_own_words_passes_if_a_tool_gave_it(play):
    assert play("count-author-published", call("list_posts", **BY_MARTA), "Marta has **six**.").passed
    guessed = play("count-author-published", "Marta has 6.")
    assert (guessed.passed, guessed.invented_numbers, guessed.other_counts) == (False, ["6"], 0)


def test_a_made_up_number_spoils_a_right_count(play):
    run = play("count-author-published", call("count_posts", **BY_MARTA), "That is 47 more than Tom.")
    assert (run.passed, run.invented_numbers) == (False, ["47"])


def test_the_oldest_post_must_come_first(play):
    assert play("find-oldest", call("list_posts", order="oldest"), "").passed
    assert not play("find-oldest", call("list_posts", period="before last year"), "").passed


def test_a_failed_earlier_turn_fails_the_task(play):
    run = play("undo-creation", "I would rather not.")
    assert run.failures[0].startswith("in an earlier turn")
    assert not run.passed
