"""Sets on a model, and the binders over them. A binder over infinitely many points is kept, with an explicit body."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from typing import TypeAlias

from proofs_check.kernel.logic.statements import is_infinite
from proofs_check.kernel.sorts import member_sort
from proofs_check.kernel.terms import Bind, Call, Entry, Op, Term, Var, children
from proofs_check.refute.models.circuits import NoModel
from proofs_check.refute.models.expansion import Expansion, Place
from proofs_check.refute.models.linear import Value, entries, entrywise, is_matrix

_LONGEST_RANGE = 64

#: A candidate member of a set, and the statement that it belongs to the set and was not listed before.
Member: TypeAlias = tuple[Term, Value]


class Sets(Expansion):
    def operation(self, term: Op, place: Place) -> Value:
        c = self.c
        match term.name, term.args:
            case "in", (member, domain):
                return self.contains(domain, self.value(member, place), place)
            case "subset", (small, large):
                members = self.listed(small, place)
                return c.op("and", *(c.op("or", c.op("not", t), self.contains(large, x, place)) for t, x in members))
            case "size", (domain,):
                return c.total(c.op("if", test, c.one, c.zero) for test, _ in self.listed(domain, place))
        return super().operation(term, place)

    def listed(self, domain: Term, place: Place) -> list[Member]:
        if (members := self.members(domain, place)) is None:
            raise NoModel(final=True)
        return members

    def members(self, domain: Term, place: Place) -> list[Member] | None:
        """None if the domain cannot be listed."""
        c = self.c
        match domain:
            case Var(name) | Entry(name, _) | Call(name, _):
                args = entries(*(self.argument(arg, place) for arg in children(domain)))
                return [(c.true, x) for x in self.unknowns.members(name, tuple(map(self.concrete, args)))]
            case Op("range", ends):
                values = [self.value(end, place) for end in ends]
                if self.is_kept(*values) or any(map(is_infinite, ends)):
                    return None
                low, high = map(self.whole, values)
                if high - low > _LONGEST_RANGE:
                    raise NoModel
                return [(c.true, c.number(i)) for i in range(low, high + 1)]
            case Op("tuples", (letters, length)):
                rows: list[tuple[Term, ...]] = [()]
                for _ in range(self.whole(self.value(length, place))):
                    rows = [(*row, x) for row in rows for _, x in self._plain(self.listed(letters, place))]
                    if len(rows) > _LONGEST_RANGE:
                        raise NoModel
                return [(c.true, row) for row in rows]
            case Op("listed", args):
                return self._distinct([(c.true, self.value(arg, place)) for arg in args])
            case Op("union", (first, second)):
                return self._distinct(self.listed(first, place) + self.listed(second, place))
            case Op("intersection" | "difference" as name, (first, second)):
                if (members := self.members(first, place)) is None:
                    return None
                inside = [self.contains(second, x, place) for _, x in members]
                tests = inside if name == "intersection" else [c.op("not", test) for test in inside]
                return [(c.op("and", t, test), x) for (t, x), test in zip(members, tests, strict=True)]
            case Bind("set") if (members := self.members(domain.domain, place)) is not None:
                return self._distinct([(test, body) for test, _, body in self.instances(domain, members, place)])
        return None

    def _plain(self, members: list[Member]) -> list[Member]:
        if any(test is not self.c.true for test, _ in members):
            raise NoModel(final=True)
        return members

    def _distinct(self, members: list[Member]) -> list[Member]:
        c = self.c
        return [
            (c.op("and", test, *(c.op("not", c.op("and", t, self.linear.equal(x, y))) for t, y in members[:i])), x)
            for i, (test, x) in enumerate(members)
        ]

    def contains(self, domain: Term, x: Value, place: Place) -> Term:
        c = self.c
        match domain:
            case Op("reals" | "vectors" | "matrices"):
                return self.linear.equal(x, x)
            case Op("integers"):
                return c.compare(x, "==", c.op("floor", x))
            case Op("range", ends):
                pairs = zip((">=", "<="), ends, strict=True)
                bounds = [
                    c.compare(x, relation, self.value(end, place)) for relation, end in pairs if not is_infinite(end)
                ]
                return c.op("and", *bounds, self.contains(Op("integers"), x, place))
            case Op("union" | "intersection" | "difference" as name, parts):
                first, second = (self.contains(part, x, place) for part in parts)
                return c.op(
                    "or" if name == "union" else "and", first, c.op("not", second) if name == "difference" else second
                )
            case Bind("set", variable, inner, Var(name), condition) if name == variable:
                test = self.value(condition, place.naming(variable, x)) if condition else c.true
                return c.op("and", self.contains(inner, x, place), test)
        members = self.listed(domain, place)
        if any(len(entries(x)) != len(entries(y)) for _, y in members):
            raise NoModel(final=True)
        return c.op("or", *(c.op("and", test, self.linear.equal(x, y)) for test, y in members))

    def instances(self, term: Bind, members: list[Member], place: Place) -> Iterator[tuple[Term, Value, Value]]:
        """For each member that may pass the binder's filter: the test, the member and the body's value."""
        for belongs, member in members:
            inner = place.naming(term.variable, member)
            test = self.c.op("and", belongs, self.value(term.condition, inner)) if term.condition else belongs
            if test is not self.c.false:
                yield test, member, self.value(term.body, inner)

    def binder(self, term: Bind, place: Place) -> Value:
        c, linear = self.c, self.linear
        if (members := self.members(term.domain, place)) is None:
            self.doubtful += entries(kept := self.keep(term, place))
            return kept
        rows = list(self.instances(term, members, place))
        match term.kind:
            case "all":  # A connective stops at the first member that decides it, but a quantifier needs every value.
                cases = [c.op("or", c.op("not", test), body) for test, _, body in rows]
                self.doubtful += filter(c.has_binder, cases)
                return c.op("and", c.have_values(case for case in cases[1:] if not c.has_binder(case)), *cases)
            case "any":
                cases = [c.op("and", test, body) for test, _, body in rows]
                return c.op("and", c.have_values(cases[1:]), c.op("or", *cases))
            case "sum" | "prod":
                like = rows[0][2] if rows else self._body_somewhere(term, place)
                unit = linear.identity() if is_matrix(like) else c.one
                neutral = unit if term.kind == "prod" else entrywise(lambda _: c.zero, like)
                parts = [linear.choose(test, body, neutral) for test, _, body in rows] or [neutral]
                return linear.add_up(parts) if term.kind == "sum" else reduce(linear.multiply, parts)
            case "min" | "max" | "inf" | "sup" | "argmin" | "argmax" if rows:
                return self._extreme(term.kind, rows)
        raise NoModel

    def _body_somewhere(self, term: Bind, place: Place) -> Value:
        """Only its sort is used."""
        if not (self.claim.vectors or self.claim.matrices):
            return self.c.zero
        return self.value(term.body, place.naming(term.variable, self.c.one))

    def _extreme(self, kind: str, rows: list[tuple[Term, Value, Value]]) -> Value:
        """The first value to pass the filter stands in for those that do not."""
        c, choose = self.c, self.linear.choose
        first = reduce(lambda rest, row: c.op("if", row[0], row[2], rest), reversed(rows), c.no_value)
        best = c.op("max" if kind in ("max", "sup", "argmax") else "min", *(choose(t, y, first) for t, _, y in rows))
        if not kind.startswith("arg"):
            return best
        found = entrywise(lambda _: c.no_value, rows[0][1])
        for test, member, body in reversed(rows):
            found = choose(c.op("and", test, c.compare(body, "==", best)), member, found)
        return found

    def keep(self, term: Bind, place: Place) -> Value:
        """A binder that cannot be written out. One over vectors becomes a binder for each coordinate."""
        c, domain = self.c, term.domain
        if not isinstance(domain, Op) or domain.name in ("intersection", "difference", "matrices"):
            raise NoModel(final=True)
        ends = [self.value(arg, place) for arg in domain.args]
        vector = isinstance(ends[0], tuple) if ends else member_sort(domain, self.claim) == "vector"
        names = [f"u{len(self.kept) + i}" for i in range(self.shape.dimension if vector else 1)]
        self.kept.update(names)
        point = tuple(map(c.variable, names))
        inner = place.naming(term.variable, point if vector else point[0])
        body, condition = self.value(term.body, inner), term.condition and self.value(term.condition, inner)
        if term.kind == "derivative" and vector:
            return self._gradient(body, names, *ends)
        if (len(names) > 1 and term.kind not in ("all", "any", "inf", "sup")) or (
            term.kind == "prod" and is_matrix(body)
        ):
            raise NoModel
        over = c.op("reals") if vector else c.op(domain.name, *ends)
        for name in names:
            body, condition = entrywise(lambda part: c.bind(term.kind, name, over, part, condition), body), None  # noqa: B023
        return (body,) if vector and term.kind.startswith("arg") else body

    def _gradient(self, body: Term, names: list[str], point: Value, order: Term) -> Value:
        """The partial derivatives. Kinks are left out, since they can have those and no gradient."""
        c, at = self.c, dict(zip(names, point, strict=True))
        if order is not c.one or (len(names) > 1 and self.shape.style in ("kink", "ramp")):
            raise NoModel
        lines = {name: c.substitute([body], {k: x for k, x in at.items() if k != name})[0] for name in names}
        return tuple(c.bind("derivative", name, c.op("at", at[name], c.one), line) for name, line in lines.items())
