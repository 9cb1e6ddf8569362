"""Prints terms for a terminal. With a claim's spellings, they look as their author wrote them."""

import re
from collections.abc import Mapping

from proofs_check.kernel.functions import FUNCTIONS
from proofs_check.kernel.terms import Bind, Call, Entry, Op, Term, Var, children, subterms
from proofs_check.notation.forms import INFINITY, ONE, TWO, ZERO, is_op
from proofs_check.notation.printers.levels import AND, ATOM, CHAIN, OR, POWER, PRODUCT, SIGN, SUM, level
from proofs_check.notation.printers.spellings import filled, in_glyphs, is_outcome, is_unsaid, stated_range
from proofs_check.notation.printers.text import Plain, to_plain
from proofs_check.notation.symbols import GREEK, SUPERSCRIPTS, table

UNICODE_SIGNS = table("<= ≤ >= ≥ == = != ≠ - − * ·")
_CALLED = [name for name, record in FUNCTIONS.items() if record.latex and record.arity == 1]
_AVERAGES = table("expect 𝔼 prob ℙ variance Var covariance Cov")
_NORMS = {ONE: "₁", TWO: "₂", INFINITY: "_∞"}
_RAISED = {plain: raised for raised, plain in SUPERSCRIPTS.items() if plain.isdigit() or plain == "-"}
_BIG = table("sum ∑ prod ∏ min min max max inf inf sup sup argmin argmin argmax argmax")
_CONSTANTS = table("reals ℝ integers ℤ identity I zero_vector 0 zero_matrix 0 rademacher Rademacher")
_STATED = table("subset ⊆ succeq ⪰ succ ≻ distributed ∼ lesssim ≲")
_SET_SIGNS = table("union ∪ intersection ∩ difference ∖")
_RENAMED = table("""
    trace tr determinant det big_o O big_omega Ω big_theta Θ little_o o gaussian 𝒩 bernoulli Bernoulli poisson Poisson
    uniform Uniform kl KL entropy H total_variation TV
""")
_APPROACHES = {"towards": "", "from_above": "⁺", "from_below": "⁻"}


def to_unicode(term: Term, spellings: Mapping[str, str] | None = None) -> str:
    """The term for a terminal, such as `2·⌈3·D/α⌉ + 1 ≤ 9·D/α`. With no `spellings`, it reads back as the same term."""
    return (_Unicode() if spellings is None else _Authors(spellings)).show(term)


class _Unicode(Plain):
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
            case "abs", (inside,) if not any(is_op(node, "abs") for node in subterms(inside)):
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
                text = f"({self.show(base)})" if is_op(base, "sqrt") else self.show(base, ATOM)
                # A raised power after ln(...) would read in two ways.
                if power.removeprefix("-").isdigit() and not is_op(base, *_CALLED):
                    return text + "".join(_RAISED[digit] for digit in power)
                return f"{text}^{self.show(exponent, ATOM)}"
        return super().operation(name, args)


class _Authors(_Unicode):
    """Whoever wrote no index as a subscript and no other LaTeX keeps the plain form of a finite sum."""

    def __init__(self, spellings: Mapping[str, str]) -> None:
        self.spellings = spellings
        self.shown: dict[tuple[Term, int], str] = {}  # Some parts are tried in two forms, at every depth.
        self.typeset = any("{" in spelling for spelling in spellings.values())

    def name(self, name: str) -> str:
        return self._spelt(name, ()) if name in self.spellings else super().name(name.rstrip("_"))

    def _spelt(self, name: str, args: tuple[Term, ...]) -> str:
        return _tidy(filled(in_glyphs(self.spellings[name]), args, self.show))

    def show(self, term: Term, least: int = OR) -> str:
        if (term, least) not in self.shown:
            self.shown[term, least] = self._show(term, least)
        return self.shown[term, least]

    def _show(self, term: Term, least: int) -> str:
        own = ATOM
        if isinstance(term, Call | Entry) and "#" in (spelling := self.spellings.get(term.name, "")):
            text = self._spelt(term.name, children(term))
            own = SUM if re.match(r"#1 | ?\\(sum|int|operatorname\{(lim|sup|inf))", spelling) else ATOM
        elif isinstance(term, Call) and self._hides(term):
            text = self.name(term.name)
        elif isinstance(term, Bind) and (shown := self._binder(term)):
            text = _tidy(shown)
            own = OR if term.kind in ("all", "any") else ATOM if text[-1] in "]}" or text[0] == "∇" else SUM
        else:
            text = super().show(term, least)
            own = CHAIN if is_op(term, *_STATED) else SUM if is_op(term, *_SET_SIGNS, "outer") else ATOM
        return f"({text})" if own < least else text

    def _hides(self, call: Call) -> bool:
        """Whether all the arguments are ones that the page does not show."""
        return bool(re.search(r"\\text\{ |\{\}$", self.spellings.get(call.name, "")))

    def _binder(self, term: Bind) -> str | None:
        variable, body, domain = self.name(term.variable), term.body, term.domain
        kind, ends = (domain.name, domain.args) if isinstance(domain, Op) else ("", ())
        if kind == "tuples" or (kind == "range" and not self.typeset):
            return None
        only = "" if term.condition is None else f", {self.show(term.condition, AND)}"
        below = f"{variable} ∈ {self.show(domain)}{only}"
        below = stated_range(term, variable, self.show) if is_unsaid(domain, self.spellings) else below
        match term.kind:
            case "sum" | "prod" if kind == "range":
                limits = f"_{{{variable}={self.show(ends[0])}{only}}}^{{{self.show(ends[1])}}}"
                return f"{_BIG[term.kind]}{limits} {self.show(body, PRODUCT if term.kind == 'sum' else POWER)}"
            case sign if sign in _BIG:
                return f"{_BIG[sign]}_{{{below}}} {self.show(body, SUM if isinstance(body, Bind) else PRODUCT)}"
            case "all" | "any":
                return f"{'∀' if term.kind == 'all' else '∃'}{below}: {self.show(body)}"
            case "set":
                return f"{{{self.show(body)} : {below}}}"
        return None if only else self._analytic(term, variable, kind, ends)

    def _analytic(self, term: Bind, variable: str, kind: str, ends: tuple[Term, ...]) -> str | None:
        body, shown = self.show(term.body, PRODUCT), [self.show(end) for end in ends]
        match term.kind, kind:
            case "expect", _:
                drawn = "" if is_outcome(term.variable, self.spellings) else f"{variable} ∼ "
                return f"𝔼_{{{drawn}{self.show(term.domain)}}}[{self.show(term.body)}]"
            case "integral", "between":
                return f"∫_{{{shown[0]}}}^{{{shown[1]}}} {body} d{variable}"
            case "integral", "measure" if shown[0].startswith("∫"):
                sign, _, measure = shown[0].partition(" d")
                return f"{sign} {body} d{f'{measure}({variable})' if measure else variable}"
            case "limit", _:
                return f"lim_{{{variable} → {shown[0] + _APPROACHES[kind] if shown else '∞'}}} {body}"
            case "derivative", _ if children(term.body)[-1:] == (Var(term.variable),) and isinstance(term.body, Call):
                applied = self.show(Call(term.body.name, (*term.body.args[:-1], ends[0])))
                return f"∇{'' if ends[1] == ONE else f'^{{{shown[1]}}} '}{applied}"
            case "derivative", _:
                order = "" if ends[1] == ONE else f"^{{{shown[1]}}}"
                point = "" if ends[0] == Var(term.variable) else f"_{{{variable} = {shown[0]}}}"
                return f"∂{order}/∂{variable}{order} [{self.show(term.body)}]{point}"
        return None

    def operation(self, name: str, args: tuple[Term, ...]) -> str:
        match name, args:
            case _, () if name in _CONSTANTS:
                return _CONSTANTS[name]
            case _, (left, right) if name in _STATED or name in _SET_SIGNS:
                least = SUM if name in _STATED else PRODUCT
                return f"{self.show(left, least)} {(_STATED | _SET_SIGNS)[name]} {self.show(right, least)}"
            case _ if name in _RENAMED:
                return f"{_RENAMED[name]}({self.listed(args)})"
            case "+" | "-", (left, Bind() as right):
                return f"{self.show(left, SUM)} {self.sign(name)} {self.show(right, SUM)}"
            case "sqrt", (inside,) if len(text := self.show(inside)) == 1:
                return f"√{text}"
            case "/", (_, divisor) if text := super().operation(name, args):
                return re.sub(rf"√(\w)(?=/.{{,{len(self.show(divisor)) + 2}}}$)", r"(√\1)", text)
            case "if", (condition, *values) if values == [ONE, ZERO]:
                return f"𝟙[{self.show(condition)}]"
            case "law" | "vector_law", _:
                return self.listed(args)
            case "size", (inside,):
                return f"|{self.show(inside)}|"
            case "listed", _:
                return f"{{{self.listed(args)}}}"
            case "transpose" | "inverse", (inside,):
                return self.show(inside, ATOM) + ("ᵀ" if name == "transpose" else "⁻¹")
            case "outer", (left, right):
                return f"{self.show(left, PRODUCT)}·{self.show(right, ATOM)}ᵀ"
            case "coordinate", (vector, index):
                text = self.show(vector, ATOM)
                return _tidy(f"{f'({text})' if '_' in text and text[0] != '(' else text}_{{{self.show(index)}}}")
            case "norm" | "some_norm", (inside, tag) if name == "some_norm" or tag not in _NORMS:
                label = {ZERO: "", ONE: "*"}.get(tag, self.show(tag))
                return _tidy(f"‖{self.show(inside)}‖{f'_{{{label}}}' * bool(label)}")
            case "operator_norm" | "frobenius_norm", (inside,):
                return f"‖{self.show(inside)}‖_{'op' if name == 'operator_norm' else 'F'}"
        return super().operation(name, args)


def _tidy(text: str) -> str:
    """Without the braces around one character, and those that are empty."""
    return re.sub(r"(?<=[_^])\{([\w*∞+])\}|(?<![_^])\{\}", lambda braces: braces[1] or "", text)
