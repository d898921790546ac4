"""TeX to the part of MathML that every browser draws. The result is sanitised with the rest of a body."""

import re
import unicodedata
from collections import Counter
from functools import cached_property
from html import unescape
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element, SubElement, tostring

if TYPE_CHECKING:
    from latex2mathml.converter import Converter

_FITS_A_PHONE = 15  # characters
_MOST_EXPANDED = 200_000  # tokens in one formula, once its macros are filled in
# Environments that the converter does not know, and the nearest that it does.
_ENVIRONMENTS = {
    **dict.fromkeys(("aligned", "alignat", "alignedat", "flalign"), "align*"),
    **dict.fromkeys(("gather", "gathered", "multline"), "matrix"),
    "dcases": "cases",
    "eqnarray": "array",
}
_ENVIRONMENT = re.compile(rf"\\(begin|end)\{{({'|'.join(_ENVIRONMENTS)})\*?\}}(?:(?<=at\}})\{{\d\}})?")
_UNSEEN = re.compile(r"\\label\{[^{}]*\}|\\(?:begin|end)\{(?:equation\*?|displaymath)\}")
_PARTS = {
    "mfrac": 2,
    "mover": 2,
    "mroot": 2,
    "msub": 2,
    "msup": 2,
    "munder": 2,
    "msubsup": 3,
    "munderover": 3,
}
_UNDER = {"msub": "munder", "msubsup": "munderover"}
_TAKES_LIMITS = {*"∑∏∐⋂⋃⨁⨂", "argmax", "argmin", "inf", "lim", "max", "min", "sup"}
_LEFT_OVER = re.compile(r"\\.+|[&}]")  # the converter passes on what it does not understand
# Unicode had these letters before it had mathematical alphabets.
_OLDER_STYLES = {"FRAKTUR": "BLACK-LETTER"}


class _Macros(dict[str, tuple[list[str], int]]):
    """Ends a formula whose macros could multiply until they fill the memory."""

    size = 0

    def __getitem__(self, name: str) -> tuple[list[str], int]:
        body, arguments = super().__getitem__(name)
        copies = max(Counter(re.findall(r"#\d", "".join(body))).values(), default=1)
        self.size = self.size * copies + len(body) + abs(arguments)
        if self.size > _MOST_EXPANDED:
            raise OverflowError
        return body, arguments


class Formulas:
    """Those of one body, which share their macros and the numbering of their equations."""

    def __init__(self) -> None:
        self._macros = _Macros()

    @cached_property
    def _converter(self) -> "Converter":
        from latex2mathml.converter import Converter  # most blogs never need it

        converter = Converter()
        converter.macros = self._macros
        return converter

    def mathml(self, tex: str, *, block: bool) -> str | None:
        """None if any of it is not understood."""
        source = _ENVIRONMENT.sub(_known_environment, _UNSEEN.sub("", tex))
        math = self._convert(source, block)
        if math is not None and math.find("mrow/mspace[@linebreak]") is not None:
            # Browsers break a formula's lines only in a table.
            math = self._convert(rf"\begin{{matrix}}{source}\end{{matrix}}", block)
            for lines in math.findall("mrow/mtable") if math is not None and block else ():
                lines.set("displaystyle", "true")
        if math is None or not all(map(_is_whole, math.iter())):
            return None
        for element in math.iter():
            _adapt(element)
        described = Element("math", math.attrib)
        if len("".join(math.itertext())) > _FITS_A_PHONE:
            described.set("tabindex", "0")  # so the keyboard can scroll it
        semantics = SubElement(described, "semantics")
        semantics.extend(math)
        SubElement(semantics, "annotation", encoding="application/x-tex").text = tex
        try:
            return tostring(described, encoding="unicode", short_empty_elements=False)
        except (RecursionError, TypeError):  # too deep, or the converter left an attribute without a value
            return None

    def _convert(self, tex: str, block: bool) -> Element | None:
        self._converter.display, self._macros.size = "block" if block else "inline", len(tex)
        try:
            return self._converter.convert_to_element(tex)
        except Exception:  # its own errors share no base class, and bad TeX raises built-in ones too
            return None


def _known_environment(found: re.Match[str]) -> str:
    columns = "{rcl}" if found.group(1, 2) == ("begin", "eqnarray") else ""
    return f"\\{found[1]}{{{_ENVIRONMENTS[found[2]]}}}{columns}"


def _is_whole(element: Element) -> bool:
    left_over = element.tag == "mi" and _LEFT_OVER.fullmatch(element.text or "")
    return not left_over and len(element) == _PARTS.get(element.tag, len(element))


def _adapt(element: Element) -> None:
    text = unescape(element.text or "")
    if element.tag == "mtext":
        text = re.sub(r"\\([_&%$#{}])", r"\1", text)
    elif element.tag == "mi" and re.fullmatch("[A-Za-z]{2,}", text):
        element.tag = "mo"  # so that "sin x" keeps its space
    if element.tag == "mo" and re.fullmatch("[A-Za-z]{2,}", text):
        element.attrib = {"lspace": "0.1em", "rspace": "0.15em", **element.attrib}
    if element.tag != "mtext" and (style := element.get("mathvariant", "normal")) != "normal":
        text = "".join(_styled(letter, style) for letter in text)
        del element.attrib["mathvariant"]
    if element.tag in _UNDER and unescape(element[0].text or "") in _TAKES_LIMITS:
        element.tag = _UNDER[element.tag]
        element[0].set("movablelimits", "true")  # beside it in a line of text, below it in a display
    element.text = text


def _styled(letter: str, style: str) -> str:
    """Chrome ignores `mathvariant`, so a bold or script letter must be a character of its own."""
    name = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(letter, ""))
    style = style.upper().replace("BOLD-", "BOLD ").replace("-ITALIC", " ITALIC")
    for candidate in (f"MATHEMATICAL {style} {name}", f"{_OLDER_STYLES.get(style, style)} {name}"):
        try:
            return unicodedata.lookup(candidate)
        except KeyError:
            continue
    return letter
