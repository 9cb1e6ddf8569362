"""The bounds by name. Each formula and its range come from its paper's claims file, where the audit checks them."""

from __future__ import annotations

import difflib
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from importlib.resources import files
from typing import Any, Literal, TypeAlias

import numpy as np

from finite_spaces.api.numbers import Distance, SquareRoot
from proofs_check.api.values import Real, evaluation
from proofs_check.errors import InputError
from proofs_check.kernel.terms import Bind, Entry, Num, Op, Term, Var, rational
from proofs_check.notation import read_definitions

Value: TypeAlias = Real | Distance | int
#: A parameter's value, or one value for each constituent.
Values: TypeAlias = Mapping[str, Value | tuple[Value, ...]]
#: A bound on the error when the sample's is zero; a term to add to the sample's; or a bound on a covering number.
Kind: TypeAlias = Literal["zero", "agnostic", "cover"]

_WIDTH, _BOOLEAN, _CELL = "sample-width", "boolean-combinations", "cell-bound"
_ORIGINS = {_WIDTH: "Anthony and Ratsaby", _BOOLEAN: "Anthony", _CELL: "not from the papers, not peer-reviewed"}

#: For each bound: its claims file, its place there, and the definitions of its range and of its covers' radius.
_CATALOGUE: Mapping[str, tuple[str, str, str, str | None]] = {
    "width-zero": (_WIDTH, "Theorem 5.1", "width", "width_zero"),
    "width-zero-fixed-gamma": (_WIDTH, "Theorem 5.1 for one γ", "width", "width_zero_fixed_gamma"),
    "width-agnostic": (_WIDTH, "Theorem 5.2 as printed", "width", "width_agnostic"),
    "width-agnostic-rederived": (_WIDTH, "Theorem 5.2 rederived", "width", "width_agnostic_rederived"),
    **{f"cell-{kind}": (_CELL, "the cell bound", "cell", "cell") for kind in ("zero", "agnostic")},
    "class-cover": (_WIDTH, "Theorem 4.1", "class_cover", "class_cover"),
    "class-cover-improved": (_WIDTH, "Theorem 4.1 improved here", "class_cover", "class_cover_improved"),
    **{
        f"{family}-{margins}-{kind}": (_BOOLEAN, place, family, radius)
        for family, margins, place, radius in (
            ("combination", "fixed", "Theorem 4.1", "combination_fixed"),
            ("combination", "uniform", "Theorem 4.2", "combination_uniform"),
            ("committee", "fixed", "Theorem 5.1, part 1", None),
            ("committee", "uniform", "Theorem 5.1, part 2", None),
        )
        for kind in ("zero", "agnostic")
    },
    "zhang-cover": (_BOOLEAN, "Zhang's bound on log2 of a covering number, as cited", "zhang_cover", None),
}
NAMES = tuple(_CATALOGUE)


@dataclass(frozen=True)
class Formula:
    """A bound. Its covering numbers, if it has any, are taken at `radius` times its width or margin."""

    name: str
    source: str
    kind: Kind
    parameters: tuple[str, ...]
    body: Term
    range: Term
    radius: Fraction | None

    @property
    def is_about_a_space(self) -> bool:
        return "D" in self.parameters

    def at(self, values: Values) -> Real:
        """The exact value, without the sample's error."""
        return evaluation.value(self.body, point(values))

    def estimate(self, values: Mapping[str, Any]) -> Any:
        """The value in floats, or over arrays of them. It guides searches and draws plots, and is never an answer."""
        with np.errstate(all="ignore"):
            return _estimate(self.body, values)


@cache
def formula(name: str) -> Formula:
    if name not in _CATALOGUE:
        close = difflib.get_close_matches(name, NAMES, 1)
        hint = f"did you mean {close[0]}? " if close else ""
        raise InputError(f"there is no bound named {name!r}; {hint}the bounds are {', '.join(NAMES)}")
    paper, place, family, radius = _CATALOGUE[name]
    definitions = _definitions(paper)
    limits = definitions[f"{family}_range"]
    share = None
    if radius is not None:
        scale = definitions[f"{radius}_radius"]
        share = evaluation.value(scale.body, dict.fromkeys(scale.parameters, 1))
    return Formula(
        name,
        f"{place} ({_ORIGINS[paper]})",
        "zero" if "zero" in name else "agnostic" if "agnostic" in name else "cover",
        tuple(parameter for parameter in limits.parameters if parameter != "k"),
        definitions[name.replace("-", "_")].body,
        limits.body,
        share if isinstance(share, Fraction) else None,
    )


@cache
def _definitions(paper: str) -> Mapping[str, Any]:
    text = (files("exactwidth") / "papers" / f"{paper}.claims.toml").read_text(encoding="utf-8")
    return read_definitions(tomllib.loads(text)["let"])


def real(value: Value) -> Real:
    if isinstance(value, SquareRoot):
        return evaluation.value(Op("sqrt", (rational(value.signed_square),)))
    return Fraction(value) if isinstance(value, int) else value


def point(values: Values) -> evaluation.Point:
    """The values as the evaluator takes them, with k as the length of the sequences."""
    found: dict[Any, Real] = {}
    for name, value in values.items():
        if isinstance(value, tuple):
            found |= {Entry(name, rational(i)): real(entry) for i, entry in enumerate(value, 1)}
            found["k"] = Fraction(len(value))
        else:
            found[name] = real(value)
    return found


_FLOAT_OPERATIONS: Mapping[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "sqrt": np.sqrt,
    "ln": np.log,
    "log2": np.log2,
}


def _estimate(term: Term, values: Mapping[str, Any]) -> Any:
    match term:
        case Num(number):
            return float(number)
        case Var(name):
            return values[name]
        case Entry(name, Var(index)):
            return values[name][values[index]]
        case Bind("sum", index, _, body, None):
            return sum(_estimate(body, {**values, index: i}) for i in range(values["k"]))
        case Op(name, args):
            return _FLOAT_OPERATIONS[name](*(_estimate(arg, values) for arg in args))
    raise NotImplementedError(f"no estimate for {term}")
