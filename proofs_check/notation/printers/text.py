"""Prints terms as plain or Unicode text, with only the brackets that reading them back needs."""

import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction

from proofs_check.kernel.functions import ARITY, FUNCTIONS
from proofs_check.kernel.terms import Bind, Call, Compare, Entry, Num, Op, Term, Var, children, rational, subterms
from proofs_check.notation.symbols import ACCENTS, GREEK, SUPERSCRIPTS, table

OR, AND, NOT, CHAIN, SUM, PRODUCT, SIGN, POWER, ATOM = range(9)
_LEVELS = {"or": OR, "and": AND, "not": NOT, "+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT, "neg": SIGN, "^": POWER}
_LEVELS |= {"in": CHAIN}
UNICODE_SIGNS = table("<= ≤ >= ≥ == = != ≠ - − * ·")
_CALLED = [name for name, record in FUNCTIONS.items() if record.latex and record.arity == 1]
_AVERAGES = table("expect 𝔼 prob ℙ variance Var covariance Cov")
_NORMS = {Num(Fraction(1)): "₁", Num(Fraction(2)): "₂", Op("infinity"): "_∞"}
_MARKED = r"_(hat|bar|tilde|prime|star|cal|scr|bb|bf|rm|seq)|\\mid|\\parallel"
_GLYPHS = GREEK | table(
    "varepsilon ε varphi φ mid | parallel ‖ ast * prime ′ cdot · circ ∘ dots … le ≤ ge ≥ in ∈ nabla ∇"
)
_COMBINING = {suffix: mark for mark, suffix in reversed(ACCENTS.items())}
_SIMPLE_NAME = re.compile(r"[A-Za-z]+(_(hat|bar|tilde|prime|star|cal|bf|seq))*(_[A-Za-z0-9]+)?_?")
_RAISED = {plain: raised for raised, plain in SUPERSCRIPTS.items() if plain.isdigit() or plain == "-"}


def level(term: Term) -> int:
    """How tightly the term's outermost operator binds."""
    if isinstance(term, Num):
        return level(written) if (written := as_written(term)) is not term else ATOM
    return CHAIN if isinstance(term, Compare) else _LEVELS.get(term.name, ATOM) if isinstance(term, Op) else ATOM


def _decimal_places(value: Fraction) -> int | None:
    twos = (value.denominator & -value.denominator).bit_length() - 1
    rest, fives = value.denominator >> twos, 0
    while rest % 5 == 0:
        rest, fives = rest // 5, fives + 1
    return max(twos, fives) if rest == 1 else None


def as_written(term: Term) -> Term:
    """A number that no decimal spells becomes a sign and a quotient; any other term stays as it is."""
    if isinstance(term, Num) and (term.value < 0 or _decimal_places(term.value) is None):
        return rational(term.value)
    return term


def decimal(value: Fraction) -> str:
    """All the digits of a non-negative decimal. `Decimal` is used because `str` refuses long integers."""
    places = _decimal_places(value) or 0
    digits = f"{Decimal(int(value * 10**places)):f}".rjust(places + 1, "0")
    return f"{digits[:-places]}.{digits[-places:]}" if places else digits


def to_plain(term: Term) -> str:
    """The term in ASCII, such as `2*ceil(3*D/alpha) + 1 <= 9*D/alpha`."""
    return _Plain().show(term)


def to_unicode(term: Term, spellings: Mapping[str, str] | None = None) -> str:
    """The term for a terminal, such as `2·⌈3·D/α⌉ + 1 ≤ 9·D/α`. A made-up name gives way to the author's spelling."""
    return _Unicode(spellings or {}).show(term)


def is_made_up(name: str, spelling: str) -> bool:
    """Whether the author would not know the name for what they wrote."""
    foreign = name.partition("_")[0] not in spelling.replace("var", "") or name.endswith("_of")
    return bool(spelling) and (foreign or not _SIMPLE_NAME.fullmatch(name))


def _in_glyphs(spelling: str) -> str:
    r"""`μ̂_{#1}` for `\hat{\mu}_{#1}`. A command with no glyph stays as the author wrote it."""
    text = re.sub(r"\\([A-Za-z]+)", lambda command: _GLYPHS.get(command[1], command[0]), spelling).replace("\\|", "‖")
    text = re.sub(r"\\(?:mathrm|operatorname|mathit|text)\{ ?([^{}]*?) ?\}", r"\1", text)
    text = re.sub(
        r"\\(hat|bar|tilde)(?![a-z])(?: ?(\w)|\{(\w)\})",
        lambda accent: (accent[2] or accent[3]) + _COMBINING[accent[1]],
        text,
    )
    return re.sub(r"([_^])\{([\w*])\}", r"\1\2", text)


def filled(spelling: str, args: Sequence[Term], show: Callable[[Term, int], str]) -> str:
    """A spelling with its arguments in their places, in brackets where nothing else encloses them."""

    def argument(hole: re.Match[str]) -> str:
        if int(hole[1]) > len(args):
            return "\\cdot"
        before, after = spelling[: hole.start()].rstrip()[-1:], spelling[hole.end() :].lstrip()[:1]
        enclosed = (before in "({[,;" or before.isalpha()) and (after in ")}],;" or after == "\\") and before + after
        return show(args[int(hole[1]) - 1], OR if enclosed or spelling == "#1" else ATOM)

    if not args:  # The name of a family or a function, on its own.
        spelling = re.split(r"[_^]\{\(?#|[(\[]#", spelling)[0] or spelling
    return re.sub(r"#([0-9]+)", argument, spelling)


class _Plain:
    def name(self, name: str) -> str:
        return name

    def sign(self, sign: str) -> str:
        return sign

    def listed(self, terms: tuple[Term, ...]) -> str:
        return ", ".join([self.show(term) for term in terms])

    def show(self, term: Term, least: int = OR) -> str:
        match term := as_written(term):
            case Num(value):
                text = decimal(value)
            case Var(name):
                text = self.name(name)
            case Entry(name, index):
                text = f"{self.name(name)}[{self.show(index)}]"
            case Call(name, args):
                text = f"{self.name(name)}({self.listed(args)})"
            case Compare(sides, relations):
                text = self.show(sides[0], SUM)
                for relation, side in zip(relations, sides[1:], strict=True):
                    text += f" {self.sign(relation)} {self.show(side, SUM)}"
            case Bind(kind, variable, domain, body, condition):
                only = "" if condition is None else f" if {self.show(condition)}"
                text = f"{kind}({self.show(body)} for {self.name(variable)} in {self.show(domain)}{only})"
            case Op(name, args):
                text = self.operation(name, args)
        return f"({text})" if level(term) < least else text

    def operation(self, name: str, args: tuple[Term, ...]) -> str:
        match name:
            case "and" | "or" | "+" | "-" | "*" | "/":
                own = _LEVELS[name]
                text = self.show(args[0], own)
                for arg in args[1:]:
                    right = self.show(arg, own + 1)
                    right = f"({right})" if right.startswith(self.sign("-")) and own >= SUM else right
                    text += self.sign(name) + right if own == PRODUCT else f" {self.sign(name)} {right}"
                return text
            case "not":
                return f"not {self.show(args[0], SUM)}"
            case "neg":
                return self.sign("-") + self.show(args[0], POWER)
            case "^":
                return f"{self.show(args[0], ATOM)}^{self.show(args[1], ATOM)}"
            case "range":
                return f"{self.show(args[0], PRODUCT)}..{self.show(args[1], PRODUCT)}"
            case "in":
                return f"{self.show(args[0], SUM)} {self.sign(name)} {self.show(args[1], SUM)}"
        return self.name(name) if ARITY.get(name) == 0 else f"{name}({self.listed(args)})"


class _Unicode(_Plain):
    def __init__(self, spellings: Mapping[str, str]) -> None:
        self.spellings = spellings

    def show(self, term: Term, least: int = OR) -> str:
        name = term.name if isinstance(term, Var | Call | Entry) else ""
        spelling = self.spellings.get(name, "")
        if is_made_up(name, spelling) or (spelling and re.search(_MARKED, f"{name} {spelling}")):
            return filled(_in_glyphs(spelling), children(term), self.show)
        return super().show(term, least)

    def name(self, name: str) -> str:
        letter, _, subscript = name.partition("_")
        if name in GREEK or (letter in GREEK and subscript.isdigit()):
            return GREEK[letter] + name[len(letter) :]
        return name

    def sign(self, sign: str) -> str:
        return "∈" if sign == "in" else UNICODE_SIGNS.get(sign, sign)

    def operation(self, name: str, args: tuple[Term, ...]) -> str:
        match name, args:
            case "ceil", (inside,):
                return f"⌈{self.show(inside)}⌉"
            case "floor", (inside,):
                return f"⌊{self.show(inside)}⌋"
            case "abs", (inside,) if not any(isinstance(node, Op) and node.name == "abs" for node in subterms(inside)):
                return f"|{self.show(inside)}|"
            case _, (*subjects, Op("given", conditions)) if name in _AVERAGES:
                return f"{_AVERAGES[name]}[{self.listed(tuple(subjects))} | {self.listed(conditions)}]"
            case _ if name in _AVERAGES:
                return f"{_AVERAGES[name]}[{self.listed(args)}]"
            case "infinity", ():
                return "∞"
            case "norm", (inside, order) if order in _NORMS and "‖" not in (text := self.show(inside)):
                return f"‖{text}‖{_NORMS[order]}"
            case "occurs", (event,):
                return self.show(event)
            case "inner", _:
                return f"⟨{self.listed(args)}⟩"
            case "Gamma", _:
                return f"Γ({self.listed(args)})"
            case "sqrt", (inside,):
                return f"√({self.show(inside)})"
            case "^", (base, exponent):
                power = to_plain(exponent) if level(exponent) >= SIGN and len(children(exponent)) < 2 else ""
                # A raised power after ln(...) would read in two ways.
                called = isinstance(base, Op) and base.name in _CALLED
                root = isinstance(base, Op) and base.name == "sqrt"
                text = f"({self.show(base)})" if root else self.show(base, ATOM)
                if power.removeprefix("-").isdigit() and not called:
                    return text + "".join(_RAISED[digit] for digit in power)
                return f"{text}^{self.show(exponent, ATOM)}"
        return super().operation(name, args)
