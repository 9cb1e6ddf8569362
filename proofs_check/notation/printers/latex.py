"""Prints terms as LaTeX that needs only amsmath, and that reads back as the same term."""

import re
from collections.abc import Mapping

from proofs_check.kernel.functions import FUNCTIONS
from proofs_check.kernel.terms import (
    Bind,
    Call,
    Compare,
    Entry,
    Num,
    Op,
    Term,
    Var,
    children,
    free_sequences,
    free_variables,
    subterms,
)
from proofs_check.notation.forms import ONE, ZERO
from proofs_check.notation.printers.levels import (
    AND,
    ATOM,
    CHAIN,
    OR,
    POWER,
    PRODUCT,
    SIGN,
    SUM,
    as_written,
    decimal,
    level,
)
from proofs_check.notation.printers.spellings import filled, is_outcome, is_unsaid, stated_range
from proofs_check.notation.symbols import CONSTANTS, GREEK, table

_RELATIONS = table(r"< < > > <= \le >= \ge == = != \ne")
_AVERAGES = table(r"expect \mathbb{E} prob \Pr variance \operatorname{Var} covariance \operatorname{Cov}")
_CALLED = table(r"""
    trace \operatorname{tr} determinant \det big_o O big_omega \Omega big_theta \Theta little_o o gaussian \mathcal{N}
    bernoulli \operatorname{Bernoulli} poisson \operatorname{Poisson} uniform \operatorname{Uniform}
""")
_CONSTANTS = table(r"""
    infinity \infty reals \mathbb{R} integers \mathbb{Z} identity I zero_vector 0 zero_matrix 0
    rademacher \operatorname{Rademacher}
""")
_STATED = table(r"in \in subset \subseteq succeq \succeq succ \succ distributed \sim lesssim \lesssim")
_SET_SIGNS = table(r"union \cup intersection \cap difference \setminus")
_BIG = table(r"sum \sum prod \prod min \min max \max inf \inf sup \sup argmin \arg\min argmax \arg\max")
_SHOWN_OR_NOT = ("sum", "prod", "all", "any")
_APPROACHES = {"towards": "", "from_above": "^{+}", "from_below": "^{-}"}
_FENCES = {"ceil": ("\\lceil ", "\\rceil"), "floor": ("\\lfloor ", "\\rfloor"), "abs": ("\\lvert ", "\\rvert")}
_NAME = re.compile(r"([A-Za-z]+)(?:_(hat|bar|tilde))?(?:_(prime|star))?(?:_([A-Za-z]+|0|[1-9][0-9]*))?")
_TALL = re.compile(r"\\(frac|binom|sum|prod|begin|left)")


def to_latex(term: Term, spellings: Mapping[str, str] | None = None) -> str:
    r"""The term for a manuscript, such as `2 \left\lceil \frac{3 D}{\alpha} \right\rceil + 1`.

    `spellings`, as a claim has them, show each name as its author wrote it.
    """
    return _Latex(term, spellings or {}).show(term)


def name_parts(name: str) -> tuple[str, str, str, str] | None:
    """The letter, accent, prime or star, and subscript of a name that can be typeset as one symbol."""
    match = _NAME.fullmatch(name)
    if match is None or not (len(match[1]) == 1 or match[1] in GREEK):
        return None
    return match[1], match[2] or "", match[3] or "", match[4] or ""


def typeset_level(term: Term) -> int:
    """`level` on the page, where a fraction needs no brackets, and a big operator reaches to the right."""
    term = as_written(term)
    if isinstance(term, Bind):
        return OR if term.kind in ("all", "any") else ATOM if term.kind == "set" else SUM
    levels = {"/": POWER, "if": SUM, "outer": PRODUCT, "transpose": POWER, "inverse": POWER}
    levels |= dict.fromkeys(_STATED, CHAIN) | dict.fromkeys(_SET_SIGNS, SUM)
    if isinstance(term, Op) and term.name == "if" and term.args[1:] == (ONE, ZERO):
        return ATOM
    return levels.get(term.name, level(term)) if isinstance(term, Op) else level(term)


def is_simple_base(term: Term) -> bool:
    """Whether a power or factorial can follow the term with no brackets."""
    term = as_written(term)
    if isinstance(term, Op):
        return term.name in (*CONSTANTS, *_FENCES, "binomial", "norm", "inner", "size", "identity", "frobenius_norm")
    return isinstance(term, Num | Call) or (
        isinstance(term, Var | Entry) and "_prime" not in term.name and "_star" not in term.name
    )


def _fence(text: str, left: str = "(", right: str = ")") -> str:
    space = " " if right[1:].isalpha() else ""
    return f"\\left{left}{text}{space}\\right{right}" if _TALL.search(text) else f"{left}{text}{space}{right}"


class _Latex:
    def __init__(self, whole: Term, spellings: Mapping[str, str]) -> None:
        self.spellings = spellings
        nodes = list(subterms(whole))
        self.sequences = {node.name for node in nodes if isinstance(node, Entry | Call)}
        self.indices = {node.variable for node in nodes if isinstance(node, Bind)}
        self.bound: list[str] = []

    def name(self, name: str, index: str = "") -> str:
        if name in self.spellings and not index:
            return filled(self.spellings[name], (), self.show)
        parts = name_parts(name)
        # A subscript that is part of a name must not look like an index.
        if parts and parts[3] and (index or name.rpartition("_")[0] in self.sequences or parts[3] in self.indices):
            parts = None
        if parts is None:
            safe = re.sub("[^A-Za-z0-9_]", "?", name).replace("_", "\\_")
            return f"\\mathit{{{safe}}}" + (f"_{{{index}}}" if index else "")
        letter, accent, mark, subscript = parts
        text = f"\\{letter}" if letter in GREEK else letter
        text = f"\\{accent}{{{text}}}" if accent else text
        text += {"prime": "'", "star": "^{*}", "": ""}[mark]
        if len(subscript) > 1 and subscript.isalpha():
            subscript = f"\\{subscript}" if subscript in GREEK else f"\\mathit{{{subscript}}}"
        return text + (f"_{{{index or subscript}}}" if index or subscript else "")

    def listed(self, terms: tuple[Term, ...]) -> str:
        return _fence(", ".join([self.show(term) for term in terms]))

    def show(self, term: Term, least: int = OR) -> str:
        match term := as_written(term):
            case Num(value):
                text = decimal(value)
            case Var(name):
                text = self.name(name)
            case Entry(name, _) | Call(name, _) if re.search(r"#|\\text\{ |\{\}$", self.spellings.get(name, "")):
                text = filled(self.spellings[name], children(term), self.show)
                text = (
                    _fence(text)
                    if self.spellings[name][0] == "#" and " " in self.spellings[name] and least > SUM
                    else text
                )
            case Entry(name, index):
                text = self.show(index)
                bare = any(variable in self.bound and "_" not in variable for variable in free_variables(index))
                bare = bare and not any(isinstance(node, Op) and node.name == "*" for node in subterms(index))
                # With no variable that is bound, a subscript would be read as part of a name.
                short = re.fullmatch(r"[0-9]+|[ijknst]( [-+] [0-9]+)?", text) and name_parts(name) and "_" not in name
                text = (
                    f"{self.name(name)}[{text}]"
                    if short and not bare
                    else self.name(name, text if bare else f"[{text}]")
                )
            case Call(name, args):
                text = self.name(name) + self.listed(args)
            case Compare(sides, relations):
                text = self.show(sides[0], SUM)
                for relation, side in zip(relations, sides[1:], strict=True):
                    text += f" {_RELATIONS[relation]} {self.show(side, SUM)}"
            case Bind():
                text = self.binder(term)
            case Op(name, args):
                text = self.operation(name, args)
        return _fence(text) if typeset_level(term) < least else text

    def binder(self, term: Bind) -> str:
        variable = self.name(term.variable)
        # Under a big sign, a body that does not show its variable is read as having suppressed it.
        shown = {term.variable} & {*free_variables(term.body), *free_sequences(term.body)}
        if term.kind not in (*_BIG, "all", "any") or not (shown or self.spellings or term.kind in _SHOWN_OR_NOT):
            self.bound.append(term.variable)
            text = self.analytic(term, variable)
            self.bound.pop()
            return text
        if isinstance(term.domain, Op) and term.domain.name == "range" and term.kind in ("sum", "prod"):
            low, high = term.domain.args
            below, above = f"{variable} = {self.show(low)}", f"^{{{self.show(high)}}}"
        else:
            below, above = f"{variable} \\in {self.show(term.domain)}", ""
        self.bound.append(term.variable)
        if self.spellings and is_unsaid(term.domain, self.spellings):
            below = stated_range(term, variable, self.show)
        elif term.condition is not None:
            condition = self.show(term.condition, AND)
            below += f",\\, {_fence(condition)}" if term.kind in ("all", "any") else f" : {condition}"
        if term.kind in ("all", "any"):
            text = f"\\{'forall' if term.kind == 'all' else 'exists'} {below} : {self.show(term.body)}"
        else:
            body = self.show(term.body, PRODUCT if term.kind == "sum" else POWER)
            match term.body:
                case Op("*", (_, Bind())) if term.kind == "sum":
                    body = _fence(body)  # Else the last factor would read as standing beside the sum.
            text = f"{_BIG[term.kind]}_{{{below}}}{above} {body}"
        self.bound.pop()
        return text

    def analytic(self, term: Bind, variable: str) -> str:
        """A set, an expectation under a law, an integral, a limit or a derivative."""
        name, ends = (term.domain.name, term.domain.args) if isinstance(term.domain, Op) else ("", ())
        body = self.show(term.body)
        factor = _fence(body) if typeset_level(term.body) < PRODUCT else body
        condition = "" if term.condition is None else self.show(term.condition, AND)
        match term.kind, name:
            case "set", _ if term.body == Var(term.variable) and condition:
                return f"\\{{{variable} \\in {self.show(term.domain)} : {condition}\\}}"
            case "set", _:
                return f"\\{{{body} : {variable} \\in {self.show(term.domain)}{', ' * bool(condition)}{condition}\\}}"
            case _ if condition:
                pass
            case "expect", _ if is_outcome(term.variable, self.spellings):
                return f"\\mathbb{{E}}_{{{self.show(term.domain)}}}{_fence(body, '[', ']')}"
            case "expect", _:
                return f"\\mathbb{{E}}_{{{variable} \\sim {self.show(term.domain)}}}{_fence(body, '[', ']')}"
            case "integral", "between":
                return f"\\int_{{{self.show(ends[0])}}}^{{{self.show(ends[1])}}} {factor} \\,\\mathrm{{d}}{variable}"
            case "integral", "measure" if len(ends) == 1 and (sign := self.show(ends[0])).startswith("\\int"):
                sign, _, measure = sign.partition(" d")
                return f"{sign} {factor} \\,\\mathrm{{d}}{f'{measure}({variable})' if measure else variable}"
            case "limit", _ if name in _APPROACHES or (name == "along_integers" and term.variable in "ijkmn"):
                target = (
                    self.show(ends[0], ATOM if name != "towards" else SUM) + _APPROACHES[name] if ends else "\\infty"
                )
                return f"\\lim_{{{variable} \\to {target}}} {factor}"
            case "derivative", "at" if ends[0] == Var(term.variable):
                order = "" if ends[1] == ONE else f"^{{{self.show(ends[1])}}}"
                return f"\\frac{{\\partial{order}}}{{\\partial {variable}{order}}}{_fence(body, '[', ']')}"
            case "derivative", "at" if isinstance(term.body, Call) and term.body.args == (Var(term.variable),):
                order = "" if ends[1] == ONE else f"^{{{self.show(ends[1])}}}"
                head = self.name(term.body.name)
                if not order:
                    return f"\\nabla {head}{self.listed(ends[:1])}"
                return (
                    f"\\frac{{\\mathrm{{d}}{order} {head}}}{{\\mathrm{{d}} {variable}{order}}}{self.listed(ends[:1])}"
                )
        only = f" \\text{{ if }} {condition}" if condition else ""
        return f"\\mathtt{{{term.kind}}}" + _fence(
            f"{body} \\text{{ for }} {variable} \\in {self.show(term.domain)}{only}"
        )

    def notion(self, name: str, args: tuple[Term, ...]) -> str:
        """An operator beyond arithmetic. One with no customary sign goes by its name in the plain notation."""
        match name, args:
            case _, (*subjects, Op("given", conditions)) if name in _AVERAGES:
                inside = [", ".join(self.show(each) for each in part) for part in (subjects, conditions)]
                return _AVERAGES[name] + _fence(" \\mid ".join(inside), "[", "]")
            case _ if name in _AVERAGES:
                return _AVERAGES[name] + _fence(", ".join(self.show(each) for each in args), "[", "]")
            case _ if name in _CALLED:
                return _CALLED[name] + self.listed(args)
            case _ if name in _CONSTANTS:
                return _CONSTANTS[name]
            case _ if name in _STATED:
                return f"{self.show(args[0], SUM)} {_STATED[name]} {self.show(args[1], SUM)}"
            case _ if name in _SET_SIGNS:
                return f"{self.show(args[0], PRODUCT)} {_SET_SIGNS[name]} {self.show(args[1], PRODUCT)}"
            case "occurs", (event,):
                return self.show(event)
            case "law" | "vector_law", (law,) if self.spellings or isinstance(law, Var | Call):
                return self.show(law)
            case "norm" | "operator_norm" | "frobenius_norm", (inside, *order):
                label = self.show(order[0]) if order else "F" if name == "frobenius_norm" else "\\mathrm{op}"
                return _fence(self.show(inside), "\\lVert ", "\\rVert") + f"_{{{label}}}"
            case "some_norm", (inside, tag) if tag in (ZERO, ONE) or getattr(tag, "name", "") in self.spellings:
                return _fence(self.show(inside), "\\lVert ", "\\rVert") + (
                    "" if tag == ZERO else "_{*}" if tag == ONE else f"_{{{self.show(tag)}}}"
                )
            case "inner", _:
                return _fence(", ".join(self.show(each) for each in args), "\\langle ", "\\rangle")
            case "size", (inside,):
                return _fence(self.show(inside), *_FENCES["abs"])
            case "outer", (one, other):
                return f"{self.show(one, POWER)} {self.base(other)}^{{\\top}}"
            case "transpose" | "inverse", (inside,):
                return self.base(inside) + ("^{\\top}" if name == "transpose" else "^{-1}")
            case "coordinate", (Var(vector), index) if "_" not in self.name(vector):
                return f"{self.name(vector)}_{{{self.show(index)}}}"
            case "coordinate", (vector, index) if self.spellings:
                return f"{_fence(self.show(vector))}_{{{self.show(index)}}}"
            case "listed", _:
                return f"\\{{{', '.join(self.show(each) for each in args)}\\}}" if args else "\\emptyset"
        return "\\mathtt{" + name.replace("_", "\\_") + "}" + self.listed(args)

    def base(self, term: Term) -> str:
        return self.show(term) if is_simple_base(term) else _fence(self.show(term))

    def operation(self, name: str, args: tuple[Term, ...]) -> str:
        match name:
            case "and" | "or":
                own = AND if name == "and" else OR
                first = self.show(args[0], AND if isinstance(args[0], Bind) else own)
                return f" \\text{{ {name} }} ".join([first, *[self.show(arg, own + 1) for arg in args[1:]]])
            case "not":
                return "\\neg " + _fence(self.show(args[0]))
            case "+" | "-":
                right = self.show(args[1], SUM if isinstance(args[1], Bind) else PRODUCT)
                right = _fence(right) if right.startswith("-") else right
                return f"{self.show(args[0], SUM)} {name} {right}"
            case "*":
                left, right = self.show(args[0], PRODUCT), self.show(args[1], POWER)
                bracket = re.match(r"(\\left)?\(", right) and not re.search(r"[0-9)]$", left)
                numeral = re.match(r"[0-9]|\\frac\{[0-9.]+\}\{[0-9.]+\}", right)
                # `d x` under a fraction's bar would look like a derivative, and `E X` like an expectation.
                return (
                    f"{left} \\cdot {right}"
                    if bracket or numeral or left[-1] == "E" or left == "d"
                    else f"{left} {right}"
                )
            case "/" | "binomial":
                return f"\\{'frac' if name == '/' else 'binom'}{{{self.show(args[0])}}}{{{self.show(args[1])}}}"
            case "neg":
                return "-" + self.show(args[0], SIGN + 1)
            case "^":
                return f"{self.base(args[0])}^{{{self.show(args[1])}}}"
            case "factorial":
                return self.base(args[0]) + "!"
            case "sqrt":
                return f"\\sqrt{{{self.show(args[0])}}}"
            case "ceil" | "floor" | "abs":
                return _fence(self.show(args[0]), *_FENCES[name])
            case "if" if args[1:] == (ONE, ZERO):
                return "\\mathbf{1}" + _fence(self.show(args[0]), "[", "]")
            case "if":
                condition, then, otherwise = (self.show(arg) for arg in args)
                rows = f"{then} & \\text{{if }} {condition} \\\\ {otherwise} & \\text{{otherwise}}"
                return f"\\begin{{cases}} {rows} \\end{{cases}}"
            case "range":
                return f"\\{{{self.show(args[0])}, \\dots, {self.show(args[1])}\\}}"
            case "tuples":
                return f"{self.show(args[0], ATOM)}^{{{self.show(args[1])}}}"
        if name in FUNCTIONS:
            return FUNCTIONS[name].latex + self.listed(args) if args else self.name(name)
        return self.notion(name, args)
