"""The solver's back end: one claim over all real metrics on n points, with the distances as unknowns.

Renaming points changes nothing, so there is one query for each pattern of named points, named classes and labels.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations, combinations_with_replacement, permutations, product

from exactwidth.conjectures.backends.reference import Reference
from exactwidth.conjectures.backends.smt import Formula, Solver, Unsupported, numeral
from exactwidth.conjectures.backends.smt_terms import Compiler, Pieces, number, statement
from exactwidth.conjectures.backends.variables import simplest_values
from exactwidth.conjectures.language.cases import Case, Finding, Tally, failure
from exactwidth.conjectures.language.conjecture import Conjecture
from exactwidth.conjectures.values import INFINITY, UNDEFINED, ZERO, Value, is_integer
from proofs_check.deadline import Deadline, OutOfTime

_SHRINKING_EFFORT = 2_000_000
_DENOMINATORS = (1, 2, 3, 4, 6, 10, 12, 100)


@dataclass(frozen=True)
class Pattern:
    """The labels of the points, and the values of the named points and classes."""

    labels: tuple[int, ...] | None
    named: tuple[int, ...]


def patterns(conjecture: Conjecture, size: int, class_count: int) -> Iterator[Pattern]:
    """One pattern from each orbit under the renamings of the points and, if the claim allows, of the classes."""
    classes = range(1, class_count + 1)
    for points in _in_order_of_appearance(len(conjecture.points), size):
        distinct = max(points, default=0)
        count = len(conjecture.classes) + distinct * conjecture.has_classifier
        heads = _in_order_of_appearance(count, class_count) if conjecture.symmetric else product(classes, repeat=count)
        for head in heads:
            named = (*(point - 1 for point in points), *head[: len(conjecture.classes)])
            if not conjecture.has_classifier:
                yield Pattern(None, named)
                continue
            for tail in combinations_with_replacement(classes, size - distinct):
                labels = (*head[len(conjecture.classes) :], *tail)
                # The classes that nothing has named yet can be renamed among themselves, so take them by size.
                sizes = [tail.count(k) for k in classes if conjecture.symmetric and k not in head]
                if sizes == sorted(sizes, reverse=True) and len(set(labels)) >= conjecture.fewest_points(class_count):
                    yield Pattern(labels, named)


def _in_order_of_appearance(length: int, most: int, start: tuple[int, ...] = ()) -> Iterator[tuple[int, ...]]:
    """The sequences over 1..most in which each value first appears after all the smaller ones."""
    if len(start) == length:
        yield start
        return
    for value in range(min(max(start, default=0) + 1, most), 0, -1):
        yield from _in_order_of_appearance(length, most, (*start, value))


class Query(Compiler):
    """The claim compiled for one pattern. Raises Unsupported if the solver has no theory for it."""

    def __init__(self, conjecture: Conjecture, size: int, class_count: int, pattern: Pattern, deadline: Deadline):
        super().__init__(conjecture.claim.integers, deadline, size, class_count)
        self.conjecture, self.pattern = conjecture, pattern
        self.named = dict(zip((*conjecture.points, *conjecture.classes), map(Fraction, pattern.named), strict=True))
        self.pairs = {pair: self.script.unknown(f"d{pair}") for pair in combinations(range(size), 2)}
        for distance in self.pairs.values():
            self.script.require(f"(> {distance} 0.0)")
        for triangle in combinations(range(size), 3):
            for direct, one, other in permutations(self.pairs[pair] for pair in combinations(triangle, 2)):
                if one < other:
                    self.script.require(f"(<= {direct} (+ {one} {other}))")
        self.met = self.where(self.admissible(conjecture.claim.given), True)
        truth = self.evaluate(conjecture.claim.conclusion, {}) if self.met else True
        self.goals = {
            outcome: self.script.join("and", (self.met, self.where(truth, value)))
            for outcome, value in (("fails", False), ("undefined", UNDEFINED))
        }

    def measure(self, name: str, *args: Value | Pieces) -> Value | Pieces:
        if name == "diam":
            return self.fold("max", map(number, self.pairs.values()), ZERO)
        if name in ("cover", "packing"):
            return self._count(name, args[0])
        if name in ("doubling", "vc_balls"):
            return self._doubling if name == "doubling" else self._vc_balls
        if name == "function_cover":
            raise Unsupported("function_cover")
        places, labels = [int(arg) for arg in args if is_integer(arg)], self.pattern.labels or ()
        if name == "d":
            return self._distance(*places)
        if name == "h":
            return Fraction(labels[places[0]])
        x, k = places if name == "dist" else places[::-1] if name == "f" else (places[0], labels[places[0]])
        # f is the width in the point's own class, and less the distance to any other.
        own = name != "dist" and labels[x] == k
        members = [y for y, label in enumerate(labels) if (label == k) != own]
        if not members:
            distance = INFINITY if self.conjecture.empty_classes == "infinite" else self.measure("diam")
        else:
            distance = ZERO if x in members else self.fold("min", (self._distance(x, y) for y in members))
        return self.apply("neg", distance) if name == "f" and not own else distance

    def _distance(self, x: int, y: int) -> Value | Pieces:
        return ZERO if x == y else number(self.pairs[min(x, y), max(x, y)])

    def _count(self, name: str, radius: Value | Pieces) -> Value | Pieces:
        script = self.script
        balls = [self._ball(x, radius) for x in range(self.size)]

        def exceeds(count: int) -> Formula:
            if name == "cover":
                return self._needs_more([True] * self.size, balls, count)
            pairs = (combinations(subset, 2) for subset in self._subsets(count + 1))
            return script.negate(script.join("and", (script.join("or", (balls[x][y] for x, y in s)) for s in pairs)))

        below_zero = UNDEFINED if name == "cover" else Fraction(self.size)
        return self.apply("if", self.apply("<", radius, ZERO), below_zero, self._counted(exceeds, 1, self.size))

    @cached_property
    def _doubling(self) -> Value | Pieces:
        covers = []
        for x, y in permutations(range(self.size), 2):
            half = self.apply("/", radius := self._distance(x, y), Fraction(2))
            covers.append((self._ball(x, radius), [self._ball(centre, half) for centre in range(self.size)]))
        return self._counted(
            lambda count: self.script.join("or", (self._needs_more(*each, count) for each in covers)), 1, self.size
        )

    @cached_property
    def _vc_balls(self) -> Value | Pieces:
        script = self.script
        balls = [self._ball(x, self._distance(x, y)) for x, y in product(range(self.size), repeat=2)]

        def is_cut_out(points: tuple[int, ...], picks: tuple[bool, ...]) -> Formula:
            traces = (
                (ball[x] if pick else script.negate(ball[x]) for x, pick in zip(points, picks, strict=True))
                for ball in balls
            )
            return script.join("or", (script.join("and", trace) for trace in traces))

        def exceeds(count: int) -> Formula:
            every = list(product((False, True), repeat=count + 1))
            cuts = ((is_cut_out(points, picks) for picks in every) for points in self._subsets(count + 1))
            return script.join("or", (script.join("and", each) for each in cuts))

        # No ball misses every point, and each subset of a shattered set needs a ball of its own.
        return self._counted(exceeds, 0, min(self.size, len(balls).bit_length()) - 1)

    def _ball(self, centre: int, radius: Value | Pieces) -> list[Formula]:
        """Whether each point is in it, for a radius that is not negative."""
        distances = (self._distance(centre, y) for y in range(self.size))
        return [each in (ZERO, radius) or self.where(self.apply("<=", each, radius), True) for each in distances]

    def _needs_more(self, target: Sequence[Formula], balls: Sequence[Sequence[Formula]], count: int) -> Formula:
        """Whether no `count` of the balls cover the target."""
        script = self.script

        def is_missed(x: int, centres: tuple[int, ...]) -> Formula:
            return script.join("and", (target[x], script.negate(script.join("or", (balls[c][x] for c in centres)))))

        misses = ((is_missed(x, centres) for x in range(self.size)) for centres in self._subsets(count))
        return script.join("and", (script.join("or", each) for each in misses))

    def _counted(self, exceeds: Callable[[int], Formula], least: int, most: int) -> Value | Pieces:
        value: Value | Pieces = Fraction(least)
        for count in range(least, most):
            value = self.apply("if", statement(exceeds(count)), Fraction(count + 1), value)
        return value

    def _subsets(self, count: int) -> Iterator[tuple[int, ...]]:
        for subset in combinations(range(self.size), count):
            self.deadline.check()
            yield subset

    def case(self, model: Mapping[str, Fraction]) -> Case:
        points = range(self.size)
        distances = tuple(tuple(ZERO if x == y else model[f"d{min(x, y), max(x, y)}"] for y in points) for x in points)
        variables = {name: value for name, value in model.items() if not name.startswith("d(")}
        named = dict(zip(self.named, map(Fraction, self.pattern.named), strict=True))
        return Case(distances, self.class_count, self.pattern.labels, named | variables)

    def confirmed(self, model: Mapping[str, Fraction], outcome: str) -> Case | None:
        """The model as a case with simple values, if it is a metric in which the reference evaluator agrees."""
        case = self.case(model)
        variables = tuple(name for name in case.values if name not in self.named)
        claim, empty_classes = self.conjecture.claim, self.conjecture.empty_classes
        return (
            simplest_values(case, variables, claim, outcome, self.deadline, empty_classes) if is_metric(case) else None
        )


def is_metric(case: Case) -> bool:
    d, points = case.distances, range(len(case.distances))
    apart = all(d[x][y] == d[y][x] and (d[x][y] > 0 if x != y else d[x][y] == 0) for x in points for y in points)
    return apart and all(d[x][z] <= d[x][y] + d[y][z] for x, y, z in product(points, repeat=3))


def ask(
    conjecture: Conjecture, size: int, class_count: int, pattern: Pattern, solver: Solver, deadline: Deadline
) -> Tally:
    """Whether some real metric with this pattern refutes the claim. `cases` is 1 if one meets the hypotheses."""
    try:
        query = Query(conjecture, size, class_count, pattern, deadline)
    except Unsupported:
        return Tally(undecided=1)
    found: dict[str, Finding] = {}
    undecided = 0
    for outcome, goal in query.goals.items():
        answer = "unsat" if found else solver.solve(query.script, goal, deadline)
        if answer != "unsat":
            case = None if isinstance(answer, str) else _smallest(query, goal, outcome, answer, solver)
            undecided += case is None
            found |= {} if case is None else {outcome: failure(case)}
    admissible = bool(found) or query.met is True or _is_met(query, solver)
    return Tally(
        cases=int(admissible), undecided=undecided, refutation=found.get("fails"), undefined=found.get("undefined")
    )


def _is_met(query: Query, solver: Solver) -> bool:
    answer = solver.solve(query.script, query.met, query.deadline)
    if isinstance(answer, str) or not query.script.loosened:
        return not isinstance(answer, str)
    at = Reference(query.case(answer), query.deadline, query.conjecture.empty_classes)
    return at.outcome(query.conjecture.claim.given, query.conjecture.claim.conclusion) == "holds"


def _smallest(query: Query, goal: Formula, outcome: str, model: Mapping[str, Fraction], solver: Solver) -> Case | None:
    """A confirmed case with whole distances if there is one, of the least diameter and then the least sum."""
    best = query.confirmed(model, outcome)
    distances = list(query.pairs.values())

    def within(denominator: int, diameter: int | None, total: int | None = None) -> Case | None:
        lines = [f"(declare-const w{d} Whole) (assert (= (* {denominator}.0 {d}) (to_real w{d})))" for d in distances]
        if diameter is not None:
            lines += [f"(assert (<= {d} {numeral(Fraction(diameter, denominator))}))" for d in distances]
        if total is not None:
            lines.append(f"(assert (<= (+ 0.0 {' '.join(distances)}) {numeral(Fraction(total, denominator))}))")
        answer = solver.solve(query.script, goal, query.deadline, effort=_SHRINKING_EFFORT, extra="\n".join(lines))
        return None if isinstance(answer, str) else query.confirmed(answer, outcome)

    try:
        for denominator in _DENOMINATORS if distances else ():
            attempts = (within(denominator, diameter) for diameter in (4, 32, None))
            if (whole := next(filter(None, attempts), None)) is None:
                continue
            best = whole
            for by_sum in (False, True):
                low = 0
                while low + 1 < (high := _measures(best, denominator)[by_sum]):
                    middle = min((low + high) // 2, 4 * low + 4) if not by_sum else (low + high) // 2
                    limits = (_measures(best, denominator)[0], middle) if by_sum else (middle, None)
                    smaller = within(denominator, *limits)
                    best, low = (best, middle) if smaller is None else (smaller, low)
            break
    except OutOfTime:
        if best is None:
            raise
    return best


def _measures(case: Case, denominator: int) -> tuple[int, int]:
    """The diameter and the sum of the distances, in units of 1/denominator."""
    return int(max(map(max, case.distances)) * denominator), int(sum(map(sum, case.distances)) * denominator) // 2
