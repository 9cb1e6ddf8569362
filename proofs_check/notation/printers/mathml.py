"""Prints terms as MathML, which browsers typeset with no script and no network."""

from collections.abc import Mapping
from html import escape, unescape
from xml.etree.ElementTree import Element

from proofs_check.kernel.terms import Term
from proofs_check.notation.printers.latex import to_latex
from proofs_check.notation.printers.text import to_plain

#: What only arranges mathematics. Any other element or attribute, such as a link or a style, is left out.
_ELEMENTS = frozenset(
    {"mrow", "mi", "mn", "mo", "mtext", "mspace", "mfrac", "msqrt", "mroot", "msub", "msup", "msubsup", "munder"}
    | {"mover", "munderover", "mtable", "mtr", "mtd", "mstyle", "mpadded", "mphantom"}
)
_ATTRIBUTES = frozenset(
    {"mathvariant", "stretchy", "fence", "form", "accent", "linethickness", "columnalign", "displaystyle", "width"}
    | {"minsize", "maxsize", "lspace", "rspace", "scriptlevel", "movablelimits"}
)


def to_mathml(term: Term, spellings: Mapping[str, str] | None = None) -> str:
    """One `<math>` element, safe to put into a page as it is."""
    from latex2mathml.converter import convert_to_element

    inside = "".join(_written(child) for child in convert_to_element(to_latex(term, spellings), display="block"))
    return f'<math displaystyle="true" alttext="{escape(to_plain(term))}">{inside}</math>'


def _written(element: Element) -> str:
    """The library's own writer would let text become markup."""
    tag = element.tag if element.tag in _ELEMENTS else "mrow"
    attributes = "".join(f' {key}="{escape(value)}"' for key, value in element.items() if key in _ATTRIBUTES)
    inside = escape(unescape(element.text or "")) + "".join(map(_written, element))
    return f"<{tag}{attributes}>{inside}</{tag}>"
