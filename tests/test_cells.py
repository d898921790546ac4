import pytest

from blogagent.cells import as_text, as_written


@pytest.mark.parametrize(
    ("text", "cell"),
    [("=1", "'=1"), ("\t@a", "'\t@a"), ("a; +1", "a;' +1"), ("'-1", "''-1"), ("O'Hara-Li", "O'Hara-Li")],
)
def test_no_cell_is_a_formula_and_the_text_comes_back(text, cell):
    assert (as_text(text), as_written(cell)) == (cell, text)
