import pytest

from blogagent.services.posts.merging import Merge


def merged(base, mine, theirs, keep="mine", field="content"):
    merge = Merge(keep)
    return merge.fields({field: base}, {field: mine}, {field: theirs})[field], len(merge.clashes)


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    ("one", "other", "both"),
    [
        ("Abc", "aBc", "ABc"),
        ("AbC", "aBc", "ABC"),
        ("abNc", "abC", "abNC"),
        ("abNc", "aBc", "aBNc"),
        ("ac", "abC", "aC"),
        ("ac", "Abc", "Ac"),
        ("abcN", "abC", "abCN"),
        ("Nabc", "Abc", "NAbc"),
        ("aBc", "aBC", "aBC"),
        ("abNc", "AbNc", "AbNc"),
    ],
)
def test_edits_to_different_paragraphs_or_lines_do_not_clash(gap, one, other, both):
    base, one, other, both = (gap.join(letters) for letters in ("abc", one, other, both))
    assert merged(base, one, other) == merged(base, other, one) == (both, 0)


def test_neighbouring_edits_in_a_long_post_do_not_clash():
    base = "\n\n".join(f"Paragraph {number}." for number in range(500))
    mine, theirs = base.replace(" 250.", " mine."), base.replace(" 251.", " theirs.")
    assert merged(base, mine, theirs) == (mine.replace(" 251.", " theirs."), 0)


@pytest.mark.parametrize(("keep", "kept"), [("mine", "M"), ("theirs", "T"), ("both", "T\n\nM")])
def test_a_choice_decides_only_what_clashes(keep, kept):
    assert merged("a\n\nb\n\nc", "A\n\nM\n\nc", "a\n\nT\n\nC", keep) == (f"A\n\n{kept}\n\nC", 1)


@pytest.mark.parametrize(
    ("mine", "theirs"), [("a\n\nc", "a\n\nB\n\nc"), ("a\n\nb\n\nc\n\nM", "a\n\nb\n\nc\n\nT")]
)
def test_removing_what_the_other_edited_or_adding_at_one_place_clashes(mine, theirs):
    assert merged("a\n\nb\n\nc", mine, theirs)[1] == 1


@pytest.mark.parametrize("added", "NT")
def test_adding_where_the_other_added_and_rewrote_clashes(added):
    assert merged("a\nb\nc", f"a\nb\n{added}\nc", "a\nb\nN\nC") == (f"a\nb\n{added}\nc", 1)


def test_tags_are_merged_as_sets():
    assert merged(["a", "b", "c"], ["b", "c", "m"], ["a", "b", "t"], field="tags") == (["b", "t", "m"], 0)
