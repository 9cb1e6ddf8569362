"""Prints terms as plain text, with only the brackets that reading them back needs."""

from collections.abc import Mapping

from proofs_check.kernel.functions import ARITY
from proofs_check.kernel.terms import Bind, Call, Compare, Entry, Num, Op, Term, Var, children
from proofs_check.notation.printers.levels import ATOM, LEVELS, OR, POWER, PRODUCT, SUM, as_written, decimal, level
from proofs_check.notation.printers.spellings import filled


def to_plain(term: Term, spellings: Mapping[str, str] | None = None) -> str:
    """The term in ASCII, such as `2*ceil(3*D/alpha) + 1 <= 9*D/alpha`. A name among the `spellings` is LaTeX."""
    return (_Spelt(spellings) if spellings else Plain()).show(term)


class Plain:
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
                own = LEVELS[name]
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


class _Spelt(Plain):
    def __init__(self, spellings: Mapping[str, str]) -> None:
        self.spellings = spellings

    def show(self, term: Term, least: int = OR) -> str:
        if not (isinstance(term, Var | Call) and (spelling := self.spellings.get(term.name))):
            return super().show(term, least)
        text = filled(spelling, children(term), self.show)
        return f"({text})" if least > SUM and " " in spelling else text
