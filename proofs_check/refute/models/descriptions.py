"""A model as a person would give it: "X is 1/2 or -1/2, each with chance 1/2"."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from proofs_check.expressions.building import fold, tidy
from proofs_check.kernel.terms import (
    Call,
    Entry,
    Num,
    Op,
    Term,
    Var,
    children,
    free_sequences,
    free_variables,
    map_children,
    rational,
)
from proofs_check.notation import to_plain
from proofs_check.refute.models.chance import Chance
from proofs_check.refute.models.circuits import NoModel
from proofs_check.refute.models.linear import Value, entries, entrywise
from proofs_check.refute.models.unknowns import Row

_ARGUMENTS = "uvwxyz"


@dataclass(frozen=True)
class Description:
    """`numbers` are the model's plain numbers, and `others` the rest of it, as names and values in plain text."""

    numbers: Mapping[Term, Term]
    others: Mapping[str, str]


def describe(model: Chance, values: Mapping[str, Term]) -> Description:
    return _Describer(model, values).description()


def _listing(items: Sequence[str], word: str) -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} {word} {items[-1]}"


def _certain(value: str) -> str:
    return {"true": "certain", "false": "impossible"}.get(value, f"{value} for certain")


def _together(items: Sequence[str]) -> str:
    return items[0] if len(items) == 1 else f"({', '.join(items)})"


def _readable(term: Term) -> Term:
    """Without the parts that a parameter of 0 or 1 has made idle, and with a minus sign where a person has one."""
    term = map_children(term, _readable)
    match term:
        case Num(value):
            return rational(value)
        case Op("*", (Num(0), _) | (_, Num(0))):
            return rational(0)
        case Op("+", (Num(0), kept) | (kept, Num(0))) | Op("*", (Num(1), kept) | (kept, Num(1))):
            return kept
        case Op("*", (Op("neg", (a,)), b)):
            return Op("neg", (_readable(Op("*", (a, b))),))
        case Op("+" | "-" as name, (a, Op("neg", (b,)))):
            return Op("-" if name == "+" else "+", (a, b))
        case Op("+", (a, Op("+" | "-" as name, (b, rest)))):
            return Op(name, (_readable(Op("+", (a, b))), rest))
    return term


class _Describer:
    def __init__(self, model: Chance, values: Mapping[str, Term]) -> None:
        self.model, self.values, self.claim = model, values, model.claim
        self.sequences = free_sequences(self.claim.conclusion, *self.claim.given)

    def number(self, term: Term) -> Term:
        (closed,) = self.model.c.substitute([term], self.values)
        with contextlib.suppress(ArithmeticError):
            return tidy(closed)
        return _readable(fold(closed))

    def text(self, value: Value) -> str:
        return f"({', '.join(map(self.text, value))})" if isinstance(value, tuple) else to_plain(self.number(value))

    def key(self, row: Row) -> Term | str:
        if any(isinstance(arg, tuple) for arg in row.args):
            return f"{row.name}({', '.join(map(self.text, row.args))})"
        args = tuple(map(self.number, row.args))
        if len(args) == 1 and row.name in self.sequences:
            return Entry(row.name, args[0])
        return Call(row.name, args) if args else Var(row.name)

    def name(self, row: Row) -> str:
        return key if isinstance(key := self.key(row), str) else to_plain(key)

    def description(self) -> Description:
        numbers: dict[Term, Term] = {}
        others = dict(self.laws())
        rows = [row for table in self.model.unknowns.tables.values() for row in table if " " not in row.name]
        labels = self.labels()
        rows = [row for row in rows if row.name not in labels]
        for row in (row for row in rows if not self.model.unknowns.is_random(row.name)):
            if isinstance(key := self.key(row), str) or isinstance(row.value, tuple):
                others.setdefault(self.name(row), self.text(row.value))
            else:
                numbers.setdefault(key, self.number(row.value))
        for (name, args), members in self.model.unknowns.sets.items():
            others[f"{name}({', '.join(map(str, args))})" if args else name] = (
                f"{{{', '.join(map(self.text, members))}}}"
            )
        others.update(self.formulas())
        others.update(self.random([row for row in rows if self.model.unknowns.is_random(row.name)]))
        return Description(numbers, others)

    def labels(self) -> set[str]:
        """The names that only tell one law from another."""

        def used(term: Term) -> Iterator[str]:
            if term not in self.model.laws:
                yield from [term.name] if isinstance(term, Var | Entry | Call) else []
                yield from (name for child in children(term) for name in used(child))

        named = {name for law in self.model.laws for name in free_variables(law)}
        return named.difference(*map(used, (self.claim.conclusion, *self.claim.given)))

    def laws(self) -> Iterator[tuple[str, str]]:
        for law, atoms in self.model.laws.items():
            points, weights = zip(*((self.text(point), self.number(weight)) for point, weight in atoms), strict=True)
            yield (
                to_plain(law),
                self.law(points, weights, "weight" if law == Op("measure", getattr(law, "args", ())) else "chance"),
            )

    def law(self, points: Sequence[str], weights: Sequence[Term], word: str = "chance") -> str:
        merged: dict[str, Term] = {}
        for point, weight in zip(points, weights, strict=True):
            merged[point] = tidy(Op("+", (merged[point], weight))) if point in merged else weight
        chances = [to_plain(weight) for weight in merged.values()]
        if chances == ["1"] and word == "chance":
            return _certain(points[0])
        if len(set(chances)) == 1:
            return f"{_listing(list(merged), 'or')}, each with {word} {chances[0]}"
        return f"{_listing(list(merged), 'or')}, with {word}s {_listing(chances, 'and')}"

    def formulas(self) -> Iterator[tuple[str, str]]:
        model, c = self.model, self.model.c
        for name, sample in list(model.unknowns.formulas.items()):
            letters = ["k"] if name in self.sequences else [*_ARGUMENTS, *(f"x{i}" for i in range(len(sample)))]
            bound = {letter: self._symbol(letter, arg) for letter, arg in zip(letters, sample, strict=False)}
            call = Entry(name, Var("k")) if name in self.sequences else Call(name, tuple(map(Var, bound)))
            model.kept.update(name for entry in entries(*bound.values()) for name in c.names(entry))
            with contextlib.suppress(NoModel):
                forms = model.everywhere(call, replace(model.start, bound=bound))
                texts = [self.text(form) for form in forms]
                chances = list(map(self.number, model.space.chances))
                yield to_plain(call), texts[0] if len(set(texts)) == 1 else self.law(texts, chances)

    def _symbol(self, letter: str, like: Value) -> Value:
        positions = iter(range(1, len(entries(like)) + 1))
        return entrywise(
            lambda _: self.model.c.variable(f"{letter}_{next(positions)}" if isinstance(like, tuple) else letter), like
        )

    def random(self, rows: list[Row]) -> Iterator[tuple[str, str]]:
        """Independent quantities one by one if there are no others, and otherwise all of them together."""
        space, columns = self.model.space, dict[str, list[Row]]()
        for row in rows:
            columns.setdefault(self.name(row), []).append(row)
        if all(row.coin or not row.faces for row in rows):
            for name, column in columns.items():
                chances = space.face_chances[column[0].coin] if column[0].coin else [self.model.c.one]
                law = self.law(
                    [self.shown(row) for row in column],
                    [self.number(chances[(row.faces or (0,))[0]]) for row in column],
                )
                yield name, law + (", independently" if len(columns) > 1 and " or " in law else "")
        elif columns:
            points = [
                _together([self.at(column, outcome) for column in columns.values()]) for outcome in space.outcomes
            ]
            if len(set(points)) > 1:
                yield _together(list(columns)), self.law(points, list(map(self.number, space.chances)))
            else:
                yield from ((name, _certain(self.at(column, space.outcomes[0]))) for name, column in columns.items())

    def at(self, column: list[Row], outcome: tuple[int, ...]) -> str:
        found = (row for row in column if row.faces in (outcome, (), (outcome[row.coin or 0],)))
        return next(map(self.shown, found), "any")

    def shown(self, row: Row) -> str:
        if row.name not in self.claim.events:
            return self.text(row.value)
        value = fold(self.number(row.value))
        return "true" if isinstance(value, Num) and value.value > Fraction(0) else "false"
