r"""The statements that words stand for. Each is LaTeX in a subject F, a constant C, a place X and points."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from exactwidth.manuscripts.document import Inline
from exactwidth.review.symbols import POINT_NAMES

POINTS = tuple(f"\\{name}" for name in POINT_NAMES)

_TANGENT = r"F(\xi) + \langle \nabla F(\xi), \zeta - \xi \rangle"
SMOOTH = r"\$-(?:smooth|lipschitz (?:continuous )?(?:gradient|smooth))"
_LIPSCHITZ = (
    r"|F(\xi) - F(\zeta)| \le (C) \cdot \|\xi - \zeta\|",
    r"|F(\xi, \upsilon) - F(\zeta, \upsilon)| \le (C) \cdot \|\xi - \zeta\|",
    r"\|\nabla F(\xi)\| \le C",
)
_SMOOTHNESS = (
    rf"F(\zeta) \le {_TANGENT} + \frac{{C}}{{2}} \|\zeta - \xi\|^2",
    r"\|\nabla F(\xi) - \nabla F(\zeta)\| \le (C) \cdot \|\xi - \zeta\|",
)
_STRONG_CONVEXITY = (rf"F(\zeta) \ge {_TANGENT} + \frac{{C}}{{2}} \|\zeta - \xi\|^2",)
#: Words that come before "of" and the subject. The `$` is the constant.
NOUNS = {
    r"\$-lipschitz(?:ness| continuity| property)": _LIPSCHITZ,
    r"\$-smoothness": _SMOOTHNESS,
    r"\$-strong[ -]convexity": _STRONG_CONVEXITY,
}
#: Words that stand beside the subject. A `$` among them is the constant.
ADJECTIVES = {
    r"(?<!gradient )(?<!hessian )\$-lipschitz(?! (?:continuous )?(?:gradient|smooth|hessian))": _LIPSCHITZ,
    SMOOTH: _SMOOTHNESS,
    r"\$-strongly[ -]convex": _STRONG_CONVEXITY,
    r"(?<!non-)positive(?! (?:semi|def|or)|-(?:semi|def))": ("F > 0",),
    r"non-?negative(?! def)": (r"F \ge 0",),
    r"non-?positive(?! def)": (r"F \le 0",),
    r"(?<!non-)(?<!or )negative(?! \w)": ("F < 0",),
    r"rademacher(?= (?:random )?(?:variable|sign))": (r"F \in \{-1, 1\}", r"\mathbb{E}[F] = 0"),
    r"standard (?:normal|gaussian)(?= (?:random )?variable|\W*$)": (r"F \sim \mathcal{N}(0, 1)",),
    r"(?:zero[- ]mean|mean[- ]zero|cent(?:e?red)(?= random)|martingale difference)": (r"\mathbb{E}[F] = 0",),
    r"(?:unit[ -](?:vectors?|norm)|orthonormal (?:vectors|basis|eigenvectors))": (r"\|F\|_2 = 1",),
    r"(?:discount (?:factor|rate)|(?:failure|error) probability|confidence (?:level|parameter))(?= \$)": (
        r"F \in [0, 1]",
    ),
    r"\$-sub-?gaussian": (r"\mathbb{E}[e^{\xi F}] \le e^{\xi \mathbb{E}[F] + \xi^2 \cdot (C)^2 / 2}",),
    r"symmetric(?= (?:\w+ )?matri)": (r"F^\top = F",),
    r"(?:orthogonal|orthonormal|rotation)(?= matri)": (r"F^\top F = I",),
    r"orthogonal (?:projection|projector)(?! of)": (r"F^\top = F", r"F^\top F = F"),
    r"probability density(?: function)?(?! ratio| estim| of)": (r"\int F(\xi) \, d\xi = 1", r"F(\xi) \ge 0"),
    r"(?:positive semi-?definite|psd)": (r"F \succeq 0",),
    r"positive[ -]definite": (r"F \succ 0",),
}
_GLOBAL = r"(?<!local )(?<!approximate )(?<!constrained )"
_WITH_CONSTANT = r" with (?:\w+ )?(?:constant|parameter|modulus) \$"
_OF_FUNCTION = r" of (?:(?:an?|the) (?:[\w-]+ ){,2}(?:function|objective|loss) )?\$(?! (?:over|on|in|subject|among))"
#: Words that come later in the subject's clause, and end with the constant.
COMPLEMENTS = {
    r"(?:with|has|have) (?:common )?(?:mean|expectation) \$": (r"\mathbb{E}[F] = C",),
    r"(?:with|has|have|and) variance \$": (r"\mathrm{Var}(F) = C",),
    rf"lipschitz(?: continuous)?{_WITH_CONSTANT}": _LIPSCHITZ,
    rf"(?:smooth|gradients? (?:is|are) lipschitz(?: continuous)?){_WITH_CONSTANT}": _SMOOTHNESS,
    rf"strongly[ -]convex{_WITH_CONSTANT}": _STRONG_CONVEXITY,
    r"(?:has|have|with)(?: an?)? \$(?=-lipschitz(?: continuous)? gradient)": _SMOOTHNESS,
    r"(?:its|their) gradients? (?:is|are) \$(?=-lipschitz)": _SMOOTHNESS,
    rf"{_GLOBAL}(?:minimum|minimal|least) value{_OF_FUNCTION}": (r"F \le C(\xi)",),
    r"follow\w* an? \$(?= distribution)": (r"F \sim C",),
    rf"{_GLOBAL}minimi[sz]er{_OF_FUNCTION}": (r"C(F) \le C(\xi)", r"\nabla C(F) = 0"),
    rf"{_GLOBAL}maximi[sz]er{_OF_FUNCTION}": (r"C(F) \ge C(\xi)", r"\nabla C(F) = 0"),
}
#: Words that join a quantity to the constant, and say what a formula might have said.
COMPARISONS = {
    r"(?:at most|no (?:more|larger|greater) than|(?:upper[ -]bounded|bounded(?: from)? above) by)": r"F \le C",
    r"(?:at least|no (?:less|smaller) than|(?:lower[ -]bounded|bounded(?: from)? below) by)": r"F \ge C",
    r"(?:strictly )?(?:less|smaller) than": "F < C",
    r"(?:strictly )?(?:greater|larger) than": "F > C",
    r"bounded by": r"F \le C",
    r"bounded in absolute value by": r"|F| \le C",
}
INTERVALS = r"(?:bounded|contained|is|are|l(?:ies?|ying)|(?:tak(?:es?|ing)|with) values) in(?: the interval)?"
SUBGRADIENT = r"F(\xi) \ge F(X) + \langle C, \xi - (X) \rangle"
DIAMETER = r"\|\xi - \zeta\| \le C"
#: What the notation of a link implies: a pattern for it, whose group is the subject, and the statement.
NOTATION = {
    r"()\\rVert_\{\\(?:ast|star)\}": r"|\langle \xi, \zeta \rangle| \le \|\xi\|_{\ast} \|\zeta\|",
    r"\\lambda_\{\\(?:math\w+\{)?min\}+ \(([^()]+)\)": r"\xi^\top (F) \xi \ge \lambda_{\min}(F) \|\xi\|_2^2",
    r"\\lambda_\{\\(?:math\w+\{)?max\}+ \(([^()]+)\)": r"\xi^\top (F) \xi \le \lambda_{\max}(F) \|\xi\|_2^2",
}
PROJECTION = r"\|F(\xi) - \zeta\| \le \|\xi - \zeta\|"


@dataclass(frozen=True)
class Said:
    """Of `subject`, in LaTeX: its `sort`, a property of some `kind`, or a `statement` from `laws`."""

    subject: str
    offset: int
    sort: str = ""
    kind: str = ""
    statement: str = ""
    #: Whether it says what kind of thing the subject is, which the text will not repeat.
    lasting: bool = False
    #: Whether it is a claim like any formula, which a theorem may conclude and a later line may prove.
    asserted: bool = False
    conditions: tuple[str, ...] = ()


def stated(statements: Sequence[str], subject: str, constant: Inline | None, offset: int) -> Iterator[Said]:
    """A constant that is written as a power, as in "σ²-subgaussian", is not squared again."""
    for law in statements:
        written = constant.formula.latex if constant else ""
        if statement := filled(law.replace("(C)^2", "C") if "^" in written else law, subject, written):
            yield Said(subject, offset, statement=statement)


def filled(law: str, subject: str, constant: str = "", place: str = "") -> str | None:
    """None if the text has its own use for the name of a point."""
    values = {"F": subject, "C": constant, "X": place}
    if any(point in value for point in POINTS if point in law for value in values.values()):
        return None
    return re.sub("[FCX]", lambda letter: values[letter[0]], law)


def is_range(values: str) -> bool:
    """Whether it is an interval or a list of numbers."""
    numbers = r"(?:[\[(]|\\\{)[^a-z]*(?:\\pm|\\infty)?[^a-z]*(?:[\])]|\\\})|\\mathbb\s*\{R\}_\{?\+\}?"
    return re.fullmatch(numbers, values.strip()) is not None


def of_values(subject: str, domain: str, values: str) -> Iterator[str]:
    r"""What `f : X \to [0, 1]` says of the values of f."""
    if is_range(values):
        arguments = ", ".join(POINTS[: 1 + (r"\times" in domain)])
        yield rf"{subject}({arguments}) \in {values}"


def of_distribution(subject: str, outcomes: str) -> Iterator[str]:
    """That its weights are not negative and add up to 1. The outcomes are a set, `[K]` or their number."""
    if count := re.fullmatch(r"\[(.+)\]|([dkmnKN])", outcomes):
        scripted = re.fullmatch(r"(.+)_\{?(\w)\}?", subject)
        entry = rf"{scripted[1]}_{{{scripted[2]}, \iota}}" if scripted else rf"{subject}_{{\iota}}"
        for weight in (entry, rf"{subject}(\iota)"):
            yield from (rf"\sum_{{\iota = 1}}^{{{count[1] or count[2]}}} {weight} = 1", rf"{weight} \ge 0")
    else:
        yield from (rf"\sum_{{\xi \in {outcomes}}} {subject}(\xi) = 1", rf"{subject}(\xi) \ge 0")


def for_numbers(law: str) -> str:
    """A Lipschitz condition with bars for its norms, which leaves open whether the points are numbers."""
    return law.replace(r"\|\xi - \zeta\|", r"|\xi - \zeta|") if law.startswith("|") else law
