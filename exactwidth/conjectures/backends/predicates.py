"""A claim written as a Python function of a space, for what the notation cannot say."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from exactwidth.conjectures.backends.sweeps import case_of
from exactwidth.conjectures.language.cases import Tally, failure
from finite_spaces import FiniteSpace
from finite_spaces.api.enumeration import Stack
from proofs_check.deadline import Deadline
from proofs_check.errors import InputError

Test = Callable[[Any], object]


@dataclass(frozen=True)
class Predicate:
    """`holds` is true of every space of which each of `given` is. With `of_graph`, they take its networkx graph."""

    holds: Test
    given: tuple[Test, ...] = ()
    of_graph: bool = False

    def reading(self, style: str = "plain") -> str:
        argument = "graph" if self.of_graph else "space"
        claim, *given = (f"{_name(test)}({argument})" for test in (self.holds, *self.given))
        return claim + (f"  for {', '.join(given)}" if given else "")

    def digest(self) -> str:
        """Changes with the functions' code, and with the plain values and functions that they refer to."""
        return hashlib.sha256(_described((self.holds, self.given, self.of_graph), set()).encode()).hexdigest()

    def outcome(self, space: FiniteSpace) -> str:
        """One of holds, fails and inadmissible."""
        if not all(self._answer(test, space) for test in self.given):
            return "inadmissible"
        return "holds" if self._answer(self.holds, space) else "fails"

    def _answer(self, test: Test, space: FiniteSpace) -> bool:
        try:
            answer = test(space.to_graph() if self.of_graph else space)
        except Exception as error:
            rows = [[str(space.distance(x, y)) for y in space.points] for x in space.points]
            error.add_note(f"{_name(test)} raised this on the space with distances {rows}")
            raise
        if not isinstance(answer, bool | np.bool_):
            raise InputError(f"{_name(test)} returned {answer!r}; a predicate must return True or False")
        return bool(answer)

    def sweep(self, stack: Stack, deadline: Deadline) -> Tally:
        stack, cases = stack.simplest_first(), 0
        for place in range(len(stack)):
            deadline.check()
            outcome = self.outcome(stack.space(place))
            cases += outcome != "inadmissible"
            if outcome == "fails":
                return Tally(cases=cases, samples=cases, refutation=failure(case_of(stack, place)))
        return Tally(cases=cases, samples=cases)


def _name(test: Test) -> str:
    name = str(getattr(test, "__name__", type(test).__name__))
    return "predicate" if name == "<lambda>" else name


def _described(thing: object, seen: set[int]) -> str:
    """A description that is the same in every run. Of an arbitrary object it gives only the type."""
    if isinstance(thing, partial):
        return _described((thing.func, thing.args, thing.keywords), seen)
    if isinstance(thing, CodeType):
        return thing.co_code.hex() + _described((thing.co_consts, thing.co_names), seen)
    if isinstance(thing, FunctionType) and id(thing) not in seen:
        seen.add(id(thing))
        cells = [cell.cell_contents for cell in thing.__closure__ or ()]
        referred = [thing.__globals__.get(name) for name in _global_names(thing.__code__)]
        own = [each for each in referred if getattr(each, "__globals__", thing.__globals__) is thing.__globals__]
        return _described((thing.__code__, thing.__defaults__, thing.__kwdefaults__, cells, own), seen)
    if isinstance(thing, dict):
        return _described(list(thing.items()), seen)
    if isinstance(thing, tuple | list | set | frozenset):
        parts = [_described(part, seen) for part in thing]
        return f"({','.join(parts if isinstance(thing, tuple | list) else sorted(parts))})"
    return repr(thing) if isinstance(thing, str | bytes) or hasattr(thing, "real") else type(thing).__qualname__


def _global_names(code: CodeType) -> list[str]:
    inner = (name for part in code.co_consts if isinstance(part, CodeType) for name in _global_names(part))
    return [*code.co_names, *inner]
