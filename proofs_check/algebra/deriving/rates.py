"""Guesses at a closed bound for a recursion: its exact solution, or the fastest power of the index that it can keep."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import sympy

from proofs_check.algebra.deriving.recursions import Recursion, plus
from proofs_check.algebra.deriving.tidying import tidied
from proofs_check.algebra.proposals.coordinates import Chart
from proofs_check.algebra.proposals.symbolic import Algebra, Expression, cost, generic_case, signs
from proofs_check.expressions.conjunctions import links
from proofs_check.expressions.statements import MIRRORED, ONE, ZERO, compare, fresh, is_opaque, op
from proofs_check.kernel.terms import Bind, Call, Compare, Entry, Op, Term, Var, free_variables, map_children
from proofs_check.kernel.terms import substitute as put
from proofs_check.kernel.vocabulary import OPERATORS
from proofs_check.notation.sympy_terms import from_sympy
from proofs_check.numerics.sympy_calls import attempted

_X = sympy.Dummy()
#: The shapes of bounds, each list from the smallest.
_DECAYING = [
    _X**-2,
    1 / _X,
    (1 + sympy.log(_X)) / _X,
    *(_X ** sympy.Rational(p) for p in ("-2/3", "-1/2", "-1/3", "0")),
]
_GROWING = [-1 / _X, sympy.log(_X), *(_X ** sympy.Rational(p) for p in ("1/3", "1/2", "2/3", "1", "3/2", "2"))]
#: A factor that grows so many times between these powers of ten is taken to be unbounded.
_FAR_EXPONENTS, _UNBOUNDED = (6, 15), 2
_VOTES = 15  # sample points that are asked about it
_EARLY_STEPS = 3  # that are taken one by one, since a coefficient such as 1 - 2/(t + 1) is negative at first


@dataclass(frozen=True)
class Guess:
    """The bound may hold from `first` on, and carry over from each index to the next from `steady` on."""

    term: Term
    first: int
    steady: int
    multiple: Multiple | None = None


@dataclass(frozen=True)
class Multiple:
    """The bound is factor·shape, the step is slope·a[t] + added, and any factor from `least` on carries over."""

    factor: Term
    shape: Term
    slope: Term
    added: Term
    least: Term


class Rates:
    """SymPy sees each member and each value of an unknown function as one more variable."""

    def __init__(self, recursion: Recursion) -> None:
        self.r, self.hidden = recursion, dict[Term, str]()
        r = recursion
        self.right = self._hide(r.right)
        self.earlier = [self._hide(r.entry(plus(r.t, k))) for k in range(r.order)]
        self.initial = [self._initial(r.start + k) for k in range(r.order)]
        given = [self._hide(each) for each in (*r.fixed.given, *r.along, *(r.at(x, r.start) for x in r.along))]
        given = [each for each in given if isinstance(each, Compare)]
        names = free_variables(Var(r.t), self.right, *self.earlier, *self.initial, *given)
        integers = (*r.fixed.integers, r.t)
        later = compare(Var(r.t), ">=", op("+", max(r.start, 0), ONE))
        self.algebra = Algebra(names, Chart(names, [*given, later], integers).samples, integers)
        self.t = self.algebra.symbols[r.t]
        self.members = [self.algebra.expression(each) for each in self.earlier]
        self.step = self.algebra.expression(self.right)

    def _hide(self, term: Term) -> Term:
        if isinstance(term, Entry | Call | Bind) or (isinstance(term, Op) and term.name in OPERATORS):
            return Var(self.hidden.setdefault(term, f"hidden_{len(self.hidden)}"))
        return map_children(term, self._hide)

    def _show(self, term: Term) -> Term:
        return put(term, {name: term for term, name in self.hidden.items()})

    def _initial(self, index: int) -> Term:
        """What a hypothesis bounds a first member by, or else the member itself."""
        entry = self.r.entry(index)
        for link in (each for each in links(*self.r.fixed.given) if isinstance(each, Compare)):
            (left, right), (relation,) = link.sides, link.relations
            for one, other, sign in ((left, right, relation), (right, left, MIRRORED[relation])):
                if one == entry and (sign == "==" or sign[0] == self.r.relation[0]):
                    return self._hide(other)
        return self._hide(entry)

    def _written(self, expression: Expression) -> Term:
        return self._show(tidied(self.algebra, expression))

    def guesses(self) -> Iterator[Guess]:
        methods: list[Callable[[], list[Guess]]] = [self._geometric, self._solved, self._doubling]
        shapes, adds = list[Expression](), False
        varying = {name for term, name in self.hidden.items() if self.r.t in free_variables(term)}
        if varying & (set(free_variables(self.right)) - set(free_variables(*self.earlier))):
            methods = [self._weighted_sum]
        elif self.r.order == 1 and self.r.relation == "<=":
            adds = not (self.step - self.members[0]).has(self.members[0])
            shapes = _GROWING if adds else _DECAYING + _GROWING[2:]
        for method in methods:
            yield from attempted(method) or ()
        for shape in shapes:
            yield from attempted(self._added, shape) or () if adds else self._multiples(shape)
        yield from attempted(self._weighted_sum) or () if shapes else ()

    def _multiples(self, shape: Expression) -> Iterator[Guess]:
        """Those that hold from the start come first."""
        later = []
        for shift in self._shifts() if shape != 1 else [1 - self.r.start]:
            if (guesses := attempted(self._scaled, shape, shift)) is None:
                break
            yield from (guess for guess in guesses if guess.first == self.r.start)
            later += [guess for guess in guesses if guess.first != self.r.start]
        yield from sorted(later, key=lambda guess: guess.first)

    def turns_round(self) -> bool:
        """Whether a larger member always gives a smaller right side, so that a bound on it says nothing of the next."""
        slopes = [sympy.diff(self.step, member) for member in self.members]
        is_free = all(self.algebra.signs(member) >= {1, -1} for member in self.members)
        return self.r.relation != "==" and is_free and any(self.algebra.signs(slope) == {-1} for slope in slopes)

    def _doubling(self) -> list[Guess]:
        """For a[t+1] = c·a[t]^p, as in Newton's method."""
        r, (member,) = self.r, self.members
        c, p = self.step.as_coeff_exponent(member)
        if c.has(member, self.t) or not (p.is_Rational and p > 1):
            return []
        scale, times = self._written(c ** (1 / (p - 1))), op("^", from_sympy(p), plus(r.t, -r.start))
        return [Guess(op("/", op("^", op("*", scale, self._show(self.initial[0])), times), scale), r.start, r.start)]

    def _linear(self) -> tuple[list[Expression], Expression]:
        """Raises a SymPy error if the recursion is not linear."""
        slopes = [sympy.diff(self.step, member) for member in self.members]
        if any(slope.has(*self.members) for slope in slopes):
            raise ValueError("not linear")
        return slopes, self.step.subs(dict.fromkeys(self.members, 0))

    def _geometric(self) -> list[Guess]:
        """For a[t+1] = r·a[t] + c, in the form in which it is usually written."""
        r, ((slope,), rest) = self.r, self._linear()
        if slope.has(self.t) or rest.has(self.t) or slope == 1:
            return []
        power = op("^", self._written(slope), plus(r.t, -r.start))
        first = op("*", power, initial) if (initial := self._show(self.initial[0])) != ZERO else ZERO
        level = self._written(sympy.cancel(rest / (1 - slope)))
        gain = op("*", level, op("-", ONE, power))
        if self.algebra.signs(slope - 1) == {1}:
            gain = op("*", self._written(sympy.cancel(rest / (slope - 1))), op("-", power, ONE))
        return [Guess(op("+", first, gain) if rest != 0 else first, r.start, r.start)]

    def _solved(self) -> list[Guess]:
        r, (slopes, rest), f = self.r, self._linear(), sympy.Function("f")
        equation = f(self.t + r.order) - rest - sum(slope * f(self.t + k) for k, slope in enumerate(slopes))
        first = {f(r.start + k): self.algebra.expression(value) for k, value in enumerate(self.initial)}
        if slopes == [1]:
            s = sympy.Symbol("s", integer=True)
            solution = first[f(r.start)] + sympy.summation(rest.subs(self.t, s), (s, r.start, self.t - 1))
        elif (r.order == 1 and not slopes[0].has(self.t)) or r.order > 1:
            solution = sympy.rsolve(equation, f(self.t), first)
        else:
            return []
        generic = generic_case(solution)
        term = self._written(generic)
        if r.order == 1 and rest != 0 and (start := first[f(r.start)]).is_Symbol and not self.step.has(start):
            own = sympy.simplify(generic.diff(start))  # The first member's share, and then that of the added terms.
            term = op("+", self._written(own * start), self._written(sympy.factor(generic.subs(start, 0))))
        return [] if generic.has(sympy.Sum, sympy.harmonic) else [Guess(term, r.start, r.start)]

    def _weighted_sum(self) -> list[Guess]:
        """Where there is no closed form, each added term is weighted by the factors that the later steps give it."""
        r, ((slope,), rest) = self.r, self._linear()
        ratio, added = self._written(slope), self._show(from_sympy(rest))
        s, j, last = *(fresh(name, free_variables(ratio, added, Var(r.t))) for name in "sj"), plus(r.t, -1)
        if r.t in free_variables(ratio):
            factor = put(ratio, {r.t: Var(j)})
            weights: Iterator[Term] = (Bind("prod", j, op("range", low, last), factor) for low in (plus(s, 1), r.start))
        else:
            exponents = op("-", last, Var(s)), plus(r.t, -r.start)
            weights = (ONE if ratio == ONE else op("^", ratio, n) for n in exponents)
        weight, power = weights
        total = Bind("sum", s, op("range", r.start, last), op("*", weight, put(added, {r.t: Var(s)})))
        first = op("*", power, initial) if (initial := self._show(self.initial[0])) != ZERO else ZERO
        return [Guess(op("+", first, total if rest != 0 else ZERO), r.start, r.start)]

    def _early_bounds(self, count: int) -> list[Expression | None]:
        """A bound on each of the first members, where the steps give one."""
        r, member = self.r, self.members[0]
        bounds: list[Expression | None] = [self.algebra.expression(self.initial[0])]
        is_exact, never_negative = is_opaque(self._show(self.initial[0])), self.algebra.signs(member) <= {0, 1}
        for index in range(r.start, r.start + count):
            step = sympy.expand(self.step.subs(self.t, index))
            slopes = self.algebra.signs(sympy.diff(step, member)) if step.is_finite is not False else {1, -1}
            value = 0 if slopes <= {0} or (never_negative and slopes <= {-1, 0}) else None
            value = bounds[-1] if value is None and (slopes <= {0, 1} or is_exact) else value
            bounds.append(None if value is None else step.subs(member, value))
            is_exact = False
        return bounds

    def _shifts(self) -> list[Expression]:
        """Those that keep the shape defined from the start on come first, and among them those that the step has.

        A parameter that the step adds to t, as in a step size c/(t + g), goes before them all.
        """
        sums = [part - self.t for part in self.step.atoms(sympy.Add) if not (part - self.t).has(self.t)]
        named = [k for k in sums if k.free_symbols and self.algebra.signs(k + self.r.start) == {1}]
        written = {int(k) - j for k in sums if k.is_Integer for j in (0, 1)}
        shifts = {0, 1, 1 - self.r.start, *written, *([-1] if self.step.has(1 / self.t) else [])}
        return named or sorted(shifts, key=lambda s: (s + self.r.start < 1, abs(s)))[:4]

    def _factor(self, phi: Expression) -> tuple[Expression, Expression] | None:
        """The multiple of the shape that a step at t just keeps, and its limit; or None if that is not finite."""
        c, (member,) = sympy.Symbol("constant", positive=True), self.members
        gap = c * phi.subs(self.t, self.t + 1) - self.step.subs(member, c * phi)
        slope = sympy.diff(gap, c)
        root = sympy.solve(gap, c)[-1] if slope.has(c) else -gap.subs(c, 0) / slope
        near, far = (root.subs(self.t, sympy.Integer(10) ** k) for k in _FAR_EXPONENTS)
        if not (self._is_mostly_positive(far) and self._is_mostly_positive(_UNBOUNDED * near - far)):
            return None
        limit = sympy.limit(root, self.t, sympy.oo)
        return None if limit.has(sympy.oo, -sympy.oo, sympy.zoo, sympy.nan, sympy.I) else (root, limit)

    def _is_mostly_positive(self, expression: Expression) -> bool:
        """Near the edge of its range, a parameter can put off the limiting behaviour as long as it likes."""
        term, samples = from_sympy(expression), self.algebra.samples[:_VOTES]
        return 2 * sum(signs(term, [at]) in ({0}, {1}) for at in samples) > len(samples)

    def _added(self, shape: Expression) -> list[Guess]:
        """For a[t+1] <= a[t] + c(t): the first member, and a multiple of how much the shape has grown since."""
        r, guesses = self.r, []
        for shift in (-r.start, 1 - r.start, 2 - r.start):
            phi = shape.subs(_X, self.t + shift)
            if not (first := phi.subs(self.t, r.start)).is_finite:
                continue
            if not (found := self._factor(phi)):
                break
            if (factor := self._greatest([found[1], found[0].subs(self.t, r.start)])) is not None:
                grown = self._times(factor, sympy.together(phi - first))
                guesses.append(Guess(op("+", self._show(self.initial[0]), grown), r.start, r.start))
        return guesses

    def _scaled(self, shape: Expression, shift: Expression) -> list[Guess] | None:
        """The least multiple of the shape that covers the first members, and that a step cannot overtake."""
        r, guesses = self.r, []
        if not (found := self._factor(phi := shape.subs(_X, self.t + shift))):
            return None
        first = max(r.start, 1 - shift) if isinstance(shift, int) else r.start
        for steady in range(first, first + _EARLY_STEPS):
            early = self._early_bounds(steady - r.start)[first - r.start :]
            known = list(itertools.takewhile(lambda bound: bound is not None, reversed(early)))
            needs = [found[1], found[0].subs(self.t, steady)]
            needs += [bound / phi.subs(self.t, steady - k) for k, bound in enumerate(known)]
            if known and (factor := self._greatest(needs)) is not None:
                multiple = self._multiple(factor, phi, self._greatest(needs[:2]))
                guesses.append(Guess(self._times(factor, phi), steady + 1 - len(known), steady, multiple))
        return guesses

    def _multiple(self, factor: Term, phi: Expression, least: Term | None) -> Multiple | None:
        (member,) = self.members
        if (slope := sympy.diff(self.step, member)).has(member) or least is None:
            return None
        shape, slope, added = (self._show(from_sympy(each)) for each in (phi, slope, self.step.subs(member, 0)))
        return Multiple(factor, shape, slope, added, least)

    def _greatest(self, values: list[Any]) -> Term | None:
        """Their maximum, without those that seem never to count."""
        if any(value.has(sympy.zoo, sympy.nan, sympy.oo) for value in values):
            return None
        kept: list[Expression] = []
        for value in values:
            if not any(self.algebra.signs(other - value) <= {0, 1} for other in kept):
                kept = [other for other in kept if not self.algebra.signs(value - other) <= {0, 1}] + [value]
        terms = sorted(map(self._written, kept), key=cost)
        return terms[0] if len(terms) == 1 else Op("max", tuple(terms))

    def _times(self, factor: Term, phi: Expression) -> Term:
        above, below = (self.algebra.term(part) for part in sympy.fraction(phi))
        match factor:
            case Op("/", (top, bottom)) if below != ONE:
                return op("/", op("*", top, above), op("*", bottom, below))
        return op("/", op("*", factor, above), below)
