"""Exact arithmetic on unknowns, compiled to formulas for Z3.

A value is a list of pieces, each a guard with a plain value or a finite expression. Exactly one guard holds. So an
infinity or an undefined value is never left to the solver, which would give 1/0 any value it liked.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import TypeAlias

from exactwidth.conjectures import values
from exactwidth.conjectures.backends.interpreter import Bound, Interpreter
from exactwidth.conjectures.backends.smt import Formula, Script, Unsupported, numeral
from exactwidth.conjectures.values import (
    ONE,
    RELATIONS,
    UNDEFINED,
    ZERO,
    Value,
    enclosure,
    is_integer,
    is_term,
)
from proofs_check.api.terms import FUNCTIONS, formula
from proofs_check.deadline import Deadline
from proofs_check.kernel.terms import Bind

_MOST_CONSTANTS = 24
_HIGHEST_POWER = 200
#: The functions that have formulas of their own here. Any other needs a definition in its record.
_BUILT_IN = frozenset(("abs", "min", "max", "floor", "ceil", "sqrt"))


@dataclass(frozen=True)
class Symbol:
    """A name in the script, for a finite number or for a statement."""

    name: str
    is_statement: bool = False


Atom: TypeAlias = Value | Symbol
Piece: TypeAlias = tuple[Formula, Atom]


@dataclass(frozen=True)
class Pieces:
    pieces: tuple[Piece, ...]


def number(name: str) -> Pieces:
    return Pieces(((True, Symbol(name)),))


def statement(truth: Formula) -> bool | Pieces:
    return truth if isinstance(truth, bool) else Pieces(((True, Symbol(truth, True)),))


class Compiler(Interpreter[Pieces]):
    """Compiles claims about numbers. A subclass adds the vocabulary of spaces."""

    def __init__(self, integers: Sequence[str], deadline: Deadline, size: int = 0, class_count: int = 0) -> None:
        super().__init__(size, class_count, {}, deadline)
        self.script, self.integers = Script(), integers

    def measure(self, name: str, *args: Value | Pieces) -> Value | Pieces:
        raise Unsupported(name)

    def variable(self, name: str) -> Pieces:
        return number(self.script.unknown(name, integer=name.partition("[")[0] in self.integers))

    def open_binder(self, term: Bind, low: Value | Pieces, high: Value | Pieces, bound: Bound) -> Value | Pieces:
        raise Unsupported("a range whose ends are not known")

    def options(self, value: Value | Pieces) -> Sequence[Value]:
        atoms = [atom for _, atom in self._pieces(value)]
        if any(isinstance(atom, Symbol) for atom in atoms):
            raise Unsupported("a range or an index that depends on a distance or a variable")
        return [atom for atom in atoms if not isinstance(atom, Symbol)]

    def where(self, value: Value | Pieces, wanted: Value) -> Formula:
        """The formula for a statement's being True, False or UNDEFINED, whichever is wanted."""
        script, cases = self.script, []
        for guard, atom in self._pieces(value):
            if isinstance(atom, Symbol) and isinstance(wanted, bool):
                cases.append(script.join("and", (guard, atom.name if wanted else script.negate(atom.name))))
            elif atom is wanted:
                cases.append(guard)
        return script.join("or", cases)

    def apply(self, name: str, *args: Value | Pieces) -> Value | Pieces:
        if not any(isinstance(arg, Pieces) for arg in args):
            return values.apply(name, *(arg for arg in args if not isinstance(arg, Pieces)))
        script = self.script
        if name == "admits":
            return statement(script.join("and", (self.where(arg, True) for arg in args)))
        unknown = (isinstance(atom, Symbol) for arg in args if isinstance(arg, Pieces) for _, atom in arg.pieces)
        if name in FUNCTIONS and name not in _BUILT_IN and any(unknown):
            return self._by_definition(name, args)
        if name in ("and", "or"):
            name, args = "if", (args[0], args[1], False) if name == "and" else (args[0], True, args[1])
        pieces: list[Piece] = []
        if name == "if":
            for wanted, branch in ((True, args[1]), (False, args[2]), (UNDEFINED, UNDEFINED)):
                test = self.where(args[0], wanted)
                pieces += [(script.join("and", (test, guard)), atom) for guard, atom in self._pieces(branch)]
            return self._merged(pieces)
        for choice in product(*map(self._pieces, args)):
            self.deadline.check()
            guards, atoms = zip(*choice, strict=True)
            pieces += [(script.join("and", (*guards, guard)), atom) for guard, atom in self._atomic(name, atoms)]
        return self._merged(pieces)

    def _by_definition(self, name: str, args: Sequence[Value | Pieces]) -> Value | Pieces:
        if definition := FUNCTIONS[name].definition:
            with suppress(Unsupported):
                return self.evaluate(formula(definition), dict(zip("xy", args, strict=False)))
        raise Unsupported(f"{name} of a distance or a variable")

    def _pieces(self, value: Value | Pieces) -> Sequence[Piece]:
        return value.pieces if isinstance(value, Pieces) else [(True, _settled(value))]

    def _merged(self, pieces: Sequence[Piece]) -> Value | Pieces:
        """One piece for each constant while they are few and alone; otherwise one piece for all that is finite."""
        guards: dict[Atom, list[Formula]] = {}
        for guard, atom in pieces:
            if guard is not False:
                guards.setdefault(atom, []).append(guard)
        merged = [(self.script.join("or", each), atom) for atom, each in guards.items()]
        finite = [piece for piece in merged if piece[1] is not UNDEFINED and not isinstance(piece[1], float)]
        if len(finite) > _MOST_CONSTANTS or (len(finite) > 1 and any(isinstance(a, Symbol | bool) for _, a in finite)):
            is_statement = isinstance(last := finite[-1][1], bool) or (isinstance(last, Symbol) and last.is_statement)
            name = self._text(last)
            for guard, atom in finite[-2::-1]:
                sort = "Bool" if is_statement else "Real"
                name = self.script.define(sort, "ite", self._text(guard), self._text(atom), name)
            rest = [piece for piece in merged if piece[1] is UNDEFINED or isinstance(piece[1], float)]
            elsewhere = self.script.negate(self.script.join("or", (guard for guard, _ in rest)))
            merged = [*rest, (elsewhere, Symbol(name, is_statement))]
        if len(merged) > 1:
            return Pieces(tuple(merged))
        return Pieces(((True, only),)) if isinstance(only := merged[0][1], Symbol) else only

    def _text(self, atom: Atom | str) -> str:
        if isinstance(atom, Symbol | str):
            return atom if isinstance(atom, str) else atom.name
        if isinstance(atom, bool):
            return "true" if atom else "false"
        if isinstance(atom, Fraction):
            return numeral(atom)
        if (bounds := enclosure(atom)) is None:
            raise Unsupported("a constant that cannot be enclosed")
        self.script.loosened = True
        return self.script.characterised(repr(atom), f"(<= {numeral(bounds[0])} # {numeral(bounds[1])})")

    def _atomic(self, name: str, atoms: Sequence[Atom]) -> Sequence[Piece]:
        plain = [atom for atom in atoms if not isinstance(atom, Symbol)]
        if len(plain) == len(atoms):
            return [(True, _settled(values.apply(name, *plain)))]
        if any(atom is UNDEFINED for atom in atoms):
            return [(True, UNDEFINED)]
        if plain and isinstance(plain[0], float):
            return self._beside_infinity(name, atoms, plain[0])
        script, texts = self.script, [self._text(atom) for atom in atoms]
        if name in ("not", "all", "any", *RELATIONS):
            word = {"all": "and", "any": "or", "==": "=", "!=": "distinct"}.get(name, name)
            return [(True, Symbol(script.define("Bool", word, *texts), True))]
        if name == "/":
            return self._quotient(texts[0], atoms[1])
        if name in ("^", "sqrt"):
            return self._power(texts[0], atoms[1] if name == "^" else Fraction(1, 2))
        if name == "integer":
            whole = script.define("Bool", "=", texts[0], self._finite("floor", texts[0]))
            return [(whole, atoms[0]), (script.negate(whole), UNDEFINED)]
        script.nonlinear |= name == "*" and not any(isinstance(atom, Fraction) for atom in atoms)
        return [(True, Symbol(self._finite(name, *texts)))]

    def _finite(self, name: str, x: str, y: str = "") -> str:
        script = self.script
        match name:
            case "+" | "-" | "*":
                return script.define("Real", name, x, y)
            case "neg":
                return script.define("Real", "-", x)
            case "abs":
                return script.define("Real", "ite", f"(< {x} 0.0)", f"(- {x})", x)
            case "min" | "max":
                return script.define("Real", "ite", f"({'<=' if name == 'min' else '>='} {x} {y})", x, y)
            case "floor":
                return script.characterised(f"floor {x}", f"(and (<= # {x}) (< {x} (+ # 1.0)))", integer=True)
            case "ceil":
                return script.characterised(f"ceil {x}", f"(and (<= {x} #) (< # (+ {x} 1.0)))", integer=True)
        raise ValueError(f"`{name}` is no operation on numbers")

    def _quotient(self, top: str, bottom: Atom) -> Sequence[Piece]:
        script = self.script
        if isinstance(bottom, Fraction):
            return [(True, Symbol(self._finite("*", numeral(1 / bottom), top)) if bottom else UNDEFINED)]
        script.nonlinear = True
        zero = script.define("Bool", "=", text := self._text(bottom), "0.0")
        inverse = script.characterised(f"inverse {text}", f"(= (* # {text}) (ite {zero} 0.0 1.0))")
        return [(zero, UNDEFINED), (script.negate(zero), Symbol(self._finite("*", top, inverse)))]

    def _power(self, base: str, exponent: Atom) -> Sequence[Piece]:
        if not isinstance(exponent, Fraction):
            raise Unsupported("an exponent that is irrational, or depends on a distance or a variable")
        if max(abs(exponent.numerator), exponent.denominator) > _HIGHEST_POWER:
            raise Unsupported("so high a power")
        script, negative = self.script, False if is_integer(exponent) else self.script.define("Bool", "<", base, "0.0")
        script.nonlinear |= exponent not in (0, 1)
        if negative:
            fact = f"(or {negative} (and (>= # 0.0) (= {base} (* {' '.join('#' * exponent.denominator)}))))"
            base = script.characterised(f"root {exponent.denominator} {base}", fact)
        power = Symbol(script.define("Real", "*", "1.0", *[base] * abs(exponent.numerator))) if exponent else ONE
        pieces = self._quotient("1.0", power) if exponent < 0 else [(True, power)]
        return [(negative, UNDEFINED), *((script.join("and", (script.negate(negative), g)), a) for g, a in pieces)]

    def _beside_infinity(self, name: str, atoms: Sequence[Atom], infinity: float) -> Sequence[Piece]:
        (symbol,) = (atom for atom in atoms if isinstance(atom, Symbol))
        if name == "^":
            raise Unsupported("a power of an infinity")
        if name == ("min" if infinity > 0 else "max"):
            return [(True, symbol)]
        return [
            (
                self.script.define("Bool", relation, symbol.name, "0.0"),
                values.apply(name, *(sign if isinstance(atom, Symbol) else atom for atom in atoms)),
            )
            for relation, sign in (("<", -ONE), ("=", ZERO), (">", ONE))
        ]


def _settled(value: Value) -> Value:
    """A term among the pieces is always a defined, finite number."""
    if is_term(value) and is_term(value := values.settle(value)) and enclosure(value) is None:
        raise Unsupported("a constant that cannot be evaluated")
    return value
