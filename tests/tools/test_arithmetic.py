import pytest


@pytest.fixture
def backend():
    return "sqlite"


@pytest.mark.parametrize(
    ("expression", "unit", "answer"),
    [
        ("12 / 48", "%", "25%"),
        ("12 / 48 * 100", "percent", "25%"),
        ("15% of 1,200", None, "180"),
        ("0.1 + 0.2", None, "0.3"),
        ("2^10 × 3", None, "3,072"),
        ("10 % 3", None, "1"),
        ("round(2 / 3, 2)", None, "0.67"),
        ("1e3 / 4e7", None, "2.5e-05"),
        ("350 F", "C", "176.6667 °C"),
        ("-40°F", "Celsius", "-40 °C"),
        ("180 degrees Celsius to fahrenheit", None, "356 °F"),
        ("1½ cups", "ml", "354.8824 ml"),
        ("8 fl oz", "ml", "236.5882 ml"),
        ("5 ft 3 in", "cm", "160.02 cm"),
        ("100 km / 2 h", "miles per hour", "31.0686 mi/h"),
        ("(2 + 3) miles", "km", "8.0467 km"),
    ],
)
def test_sums_and_conversions_are_worked_out_as_people_write_them(blog, expression, unit, answer):
    assert blog.tool("calculate", expression=expression, to_unit=unit).receipt.endswith(f" = {answer}")


@pytest.mark.parametrize(
    ("expression", "unit", "cause"),
    [
        ("9^9^9", None, "too large"),
        ("(9 m)**9**9", None, "too large"),
        ("1e308 * 10", None, "too large"),
        ("1 m", "m^9^9^9", "not a unit"),
        ("1+" * 200 + "1", None, "at most 200"),
        ("1 / 0", None, "divides by zero"),
        ("3 kg", "m", "Cannot convert"),
        ("3 apples", None, "apples"),
        ("350", "C", "Convert from what?"),
        *(
            (text, None, "use real numbers")
            for text in ("'a' * 9", "pi.real", "[1] * 9", "sqrt(-1)", "1,5", "")
        ),
    ],
)
def test_runaway_and_senseless_expressions_are_refused(blog, expression, unit, cause):
    result = blog.tool("calculate", expression=expression, to_unit=unit)
    assert not result.ok and cause in result.text
