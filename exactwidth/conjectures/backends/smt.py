"""Z3, behind formulas in SMT-LIB text. Each call has a context of its own, so threads share nothing.

The text holds only generated names and numerals, never anything that a user typed.
"""

import threading
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal, TypeAlias

from proofs_check.deadline import Deadline

#: A truth value, or the name of a formula in a script.
Formula: TypeAlias = bool | str
#: A model, or why there is none.
Answer: TypeAlias = Mapping[str, Fraction] | Literal["unsat", "unknown"]


class Unsupported(Exception):
    """The solver has no theory for a part of the claim, which the message names."""


def numeral(number: Fraction | int) -> str:
    if max(abs(number.numerator), number.denominator).bit_length() > 10_000:
        raise Unsupported("a number of thousands of digits")
    size = f"{abs(number.numerator)}.0"
    size = size if number.denominator == 1 else f"(/ {size} {number.denominator}.0)"
    return size if number >= 0 else f"(- {size})"


@dataclass
class Script:
    """Declarations, definitions and facts that hold whatever the free unknowns are."""

    lines: list[str] = field(default_factory=list)
    #: The unknowns that a model gives values to, by the caller's names for them.
    unknowns: dict[str, str] = field(default_factory=dict)
    nonlinear: bool = False
    has_integers: bool = False
    #: Whether an irrational constant was replaced by bounds. Then "unsat" stands, but a model may be spurious.
    loosened: bool = False
    _defined: dict[str, str] = field(default_factory=dict)

    def unknown(self, name: str, *, integer: bool = False) -> str:
        if name not in self.unknowns:
            self.unknowns[name] = self.declare(integer=integer)
        return self.unknowns[name]

    def declare(self, *, integer: bool = False) -> str:
        symbol = f"u{len(self.lines)}"
        if integer:
            self.has_integers = True
            self.lines.append(f"(declare-const i{symbol} Whole) (define-fun {symbol} () Real (to_real i{symbol}))")
        else:
            self.lines.append(f"(declare-const {symbol} Real)")
        return symbol

    def require(self, fact: str) -> None:
        self.lines.append(f"(assert {fact})")

    def define(self, sort: str, *words: str) -> str:
        """A name for `(words...)`, the same each time."""
        text = f"({' '.join(words)})"
        if text not in self._defined:
            self._defined[text] = f"t{len(self.lines)}"
            self.lines.append(f"(define-fun {self._defined[text]} () {sort} {text})")
        return self._defined[text]

    def characterised(self, key: str, fact: str, *, integer: bool = False) -> str:
        """The unknown for `key`, about which `fact` holds with the unknown in place of each `#`."""
        if key not in self._defined:
            self._defined[key] = self.declare(integer=integer)
            self.require(fact.replace("#", self._defined[key]))
        return self._defined[key]

    def join(self, connective: str, formulas: Iterable[Formula]) -> Formula:
        """Their `and` or their `or`."""
        decisive, parts = connective == "or", list(dict.fromkeys(formulas))
        open_parts = [part for part in parts if isinstance(part, str)]
        if decisive in parts or not open_parts:
            return decisive if decisive in parts else not decisive
        return open_parts[0] if len(open_parts) == 1 else self.define("Bool", connective, *open_parts)

    def negate(self, formula: Formula) -> Formula:
        return not formula if isinstance(formula, bool) else self.define("Bool", "not", formula)


class Solver:
    """One Z3 context, for one thread."""

    def __init__(self) -> None:
        import z3

        self._z3, self._context = z3, z3.Context()

    def solve(self, script: Script, goal: Formula, deadline: Deadline, *, effort: int = 0, extra: str = "") -> Answer:
        """A model of the goal and of any `extra` commands. `effort` limits Z3's own steps, and 0 means no limit."""
        if goal is False:
            return "unsat"
        text = "\n".join([*script.lines, extra, "" if goal is True else f"(assert {goal})"])
        integers = script.has_integers or " Whole)" in extra
        if script.nonlinear and integers:
            # Nonlinear arithmetic is decidable over the reals only, and what has no real model has no integer one.
            relaxed = text.replace(" Whole)", " Real)").replace("(to_real ", "(+ 0.0 ")
            if self._check(relaxed, script, "QF_NRA", deadline, effort) == "unsat":
                return "unsat"
        logic = "QF_NRA" if script.nonlinear and not integers else None
        return self._check(text.replace(" Whole)", " Int)"), script, logic, deadline, effort)

    def _check(self, text: str, script: Script, logic: str | None, deadline: Deadline, effort: int) -> Answer:
        z3 = self._z3
        solver = z3.SolverFor(logic, ctx=self._context) if logic else z3.SimpleSolver(ctx=self._context)
        solver.set(ctrl_c=False, rlimit=effort)
        # Naming each unknown again lets a model be read by the caller's own numbering.
        names = [f"(declare-const v{i} Real) (assert (= v{i} {u}))" for i, u in enumerate(script.unknowns.values())]
        answers: list[Any] = []

        def run() -> None:
            try:
                solver.from_string("\n".join([text, *names]))
                answers.append(solver.check())
            except z3.Z3Exception as error:
                answers.append(error)

        # Z3 works on a thread of its own, so that this one can see Ctrl-C and the deadline.
        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        try:
            while thread.is_alive():
                thread.join(min(deadline.check(), 1))
        except BaseException:
            for _ in range(20):
                self._context.interrupt()
                thread.join(0.05)
            self._context = z3.Context()
            raise
        if isinstance(answers[0], Exception):
            raise RuntimeError(f"Z3 rejected a generated formula: {answers[0]}")
        if answers[0] != z3.sat:
            return "unsat" if answers[0] == z3.unsat else "unknown"
        model = solver.model()
        numbers = [model.eval(z3.Real(f"v{i}", self._context), model_completion=True) for i in range(len(names))]
        # An irrational value is rounded: every model is only a suggestion, for the reference evaluator to confirm.
        numbers = [number.approx(30) if z3.is_algebraic_value(number) else number for number in numbers]
        if not all(z3.is_rational_value(number) and len(number.as_string()) < 4000 for number in numbers):
            return "unknown"
        return {name: Fraction(number.as_string()) for name, number in zip(script.unknowns, numbers, strict=True)}
