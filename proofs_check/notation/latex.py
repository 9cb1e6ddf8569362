"""Prints terms as LaTeX that needs only amsmath, and that reads back as the same term."""

import re

from proofs_check.kernel.terms import (
    Bind,
    Call,
    Compare,
    Entry,
    Num,
    Op,
    Term,
    Var,
    free_variables,
    subterms,
)
from proofs_check.notation.symbols import CONSTANTS, GREEK, table
from proofs_check.notation.text import AND, ATOM, OR, POWER, PRODUCT, SIGN, SUM, as_written, decimal, level

_RELATIONS = table(r"< < > > <= \le >= \ge == = != \ne")
_FUNCTIONS = table(r"ln \ln exp \exp log2 \log_{2} log10 \log_{10} sinh \sinh cosh \cosh tanh \tanh min \min max \max")
_FENCES = {"ceil": ("\\lceil ", "\\rceil"), "floor": ("\\lfloor ", "\\rfloor"), "abs": ("\\lvert ", "\\rvert")}
_NAME = re.compile(r"([A-Za-z]+)(?:_(hat|bar|tilde))?(?:_(prime|star))?(?:_([A-Za-z]+|0|[1-9][0-9]*))?")
_TALL = re.compile(r"\\(frac|binom|sum|prod|begin|left)")


def to_latex(term: Term) -> str:
    r"""The term for a manuscript, such as `2 \left\lceil \frac{3 D}{\alpha} \right\rceil + 1`."""
    return _Latex(term).show(term)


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
        return OR if term.kind in ("all", "any") else SUM
    return {"/": POWER, "if": SUM}.get(term.name, level(term)) if isinstance(term, Op) else level(term)


def is_simple_base(term: Term) -> bool:
    """Whether a power or factorial can follow the term with no brackets."""
    term = as_written(term)
    if isinstance(term, Op):
        return term.name in (*CONSTANTS, *_FENCES, "binomial")
    return isinstance(term, Num | Call) or (
        isinstance(term, Var | Entry) and "_prime" not in term.name and "_star" not in term.name
    )


def _fence(text: str, left: str = "(", right: str = ")") -> str:
    space = " " if right[1:].isalpha() else ""
    return f"\\left{left}{text}{space}\\right{right}" if _TALL.search(text) else f"{left}{text}{space}{right}"


class _Latex:
    def __init__(self, whole: Term) -> None:
        nodes = list(subterms(whole))
        self.sequences = {node.name for node in nodes if isinstance(node, Entry | Call)}
        self.indices = {node.variable for node in nodes if isinstance(node, Bind)}
        self.bound: list[str] = []

    def name(self, name: str, index: str = "") -> str:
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
            case Entry(name, index):
                text = self.show(index)
                bare = any(variable in self.bound and "_" not in variable for variable in free_variables(index))
                bare = bare and not any(isinstance(node, Op) and node.name == "*" for node in subterms(index))
                text = self.name(name, text if bare else f"[{text}]")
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
        if isinstance(term.domain, Op) and term.domain.name == "range" and term.kind in ("sum", "prod"):
            low, high = term.domain.args
            below, above = f"{variable} = {self.show(low)}", f"^{{{self.show(high)}}}"
        else:
            below, above = f"{variable} \\in {self.show(term.domain)}", ""
        self.bound.append(term.variable)
        if term.condition is not None:
            below += f",\\, {self.show(term.condition, AND)}"
        if term.kind in ("all", "any"):
            text = f"\\{'forall' if term.kind == 'all' else 'exists'} {below} : {self.show(term.body)}"
        else:
            body = self.show(term.body, PRODUCT if term.kind == "sum" else POWER)
            text = f"\\{term.kind}_{{{below}}}{above} {body}"
        self.bound.pop()
        return text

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
                # `d x` under a fraction's bar would look like a derivative.
                return f"{left} \\cdot {right}" if bracket or numeral or left == "d" else f"{left} {right}"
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
            case "if":
                condition, then, otherwise = (self.show(arg) for arg in args)
                rows = f"{then} & \\text{{if }} {condition} \\\\ {otherwise} & \\text{{otherwise}}"
                return f"\\begin{{cases}} {rows} \\end{{cases}}"
            case "range":
                return f"\\{{{self.show(args[0])}, \\dots, {self.show(args[1])}\\}}"
            case "tuples":
                return f"{self.show(args[0], ATOM)}^{{{self.show(args[1])}}}"
        return _FUNCTIONS[name] + self.listed(args) if args else self.name(name)
