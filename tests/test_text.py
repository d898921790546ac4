import pytest

from blogagent.text import slugify


@pytest.mark.parametrize(
    ("name", "slug"),
    [
        ("C", "c"),
        ("C++", "c-plus-plus"),
        ("C#", "c-sharp"),
        ("Ｆ＃", "f-sharp"),
        ("C/C++17 and C#9", "c-c-plus-plus-17-and-c-sharp-9"),
        ("Disney+", "disney-plus"),
        ("B♭ major", "b-flat-major"),
        ("A* search", "a-star-search"),
        (".NET and ASP.NET", "dotnet-and-asp-net"),
        ("#news, issue #5, PR#6", "news-issue-5-pr-6"),
        ("Ctrl+C + *a* 1+1", "ctrl-c-a-1-1"),
    ],
)
def test_a_sign_that_is_part_of_a_name_is_spelt_in_its_slug(name, slug):
    assert slugify(name) == slug
