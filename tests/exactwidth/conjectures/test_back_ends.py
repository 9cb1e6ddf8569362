"""Both back ends, and the deciding of variables, against the reference evaluator on random claims."""

import random
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from exactwidth.conjectures.backends import batches
from exactwidth.conjectures.backends.real_metrics import Pattern, Query, patterns
from exactwidth.conjectures.backends.reference import Reference
from exactwidth.conjectures.backends.smt import Solver, Unsupported, numeral
from exactwidth.conjectures.backends.sweeps import sweep
from exactwidth.conjectures.backends.variables import Decider
from exactwidth.conjectures.language.cases import BREAKPOINTS, Case
from exactwidth.conjectures.language.conjecture import read_conjecture
from exactwidth.conjectures.language.general import Untranslatable, in_general
from exactwidth.conjectures.values import enclosure
from finite_spaces.enumeration.labellings import labellings
from finite_spaces.enumeration.stacks import Stack, shortest_paths
from proofs_check.deadline import Deadline

NEVER = Deadline(float("inf"))


class Claims:
    """Random well-sorted claims in the whole vocabulary."""

    def __init__(self, seed, variables=(), linear=False):
        self.rng, self.variables, self.linear = random.Random(seed), variables, linear
        self.names = {"point": ["x", "y"], "class": ["k"], "number": []}
        self.count = 0

    def pick(self, depth, leaves, branches):
        return self.rng.choice(leaves if depth <= 0 or self.rng.random() < 0.15 else branches)()

    def point(self, depth):
        if depth > 0 and self.rng.random() < 0.1:
            return f"if({self.statement(depth - 1)}, {self.point(0)}, {self.point(0)})"
        return self.rng.choice(self.names["point"])

    def label(self, depth):
        roll = self.rng.random()
        if roll < 0.05:
            return self.rng.choice(["1", "2", "(k + 1)"])
        return f"h({self.point(depth)})" if roll < 0.3 else self.rng.choice(self.names["class"])

    def binder(self, kinds, body, depth):
        self.count += 1
        name, sort = f"v{self.count}", self.rng.choice(["point", "point", "class", "number", "tuple"])
        ends = ["0..2", "1..class_count", "1..size"] + ["1..diam", "h(x)..2", "0..cover(1)"] * (not self.linear)
        domain = {"point": "points", "class": "classes", "tuple": "tuples(points, 1)"}.get(sort, self.rng.choice(ends))
        names = self.names["point" if sort == "tuple" else sort]
        names.append(f"{name}[1]" if sort == "tuple" else name)
        condition = f" if {self.statement(depth - 2)}" if self.rng.random() < 0.5 else ""
        text = f"{self.rng.choice(kinds)}({body(depth - 1)} for {name} in {domain}{condition})"
        names.pop()
        return text

    def number(self, depth):
        rng, sub = self.rng, lambda: self.number(depth - 1)
        leaves = [
            lambda: rng.choice(["0", "1", "2", "(1/2)", "(-3)", "100", "diam", "size", *self.names["number"]]),
            lambda: f"d({self.point(depth)}, {self.point(depth)})",
            lambda: f"f({self.label(depth)}, {self.point(depth)})",
            lambda: f"dist({self.point(depth)}, {self.label(depth)})",
            lambda: f"width({self.point(depth)})",
            *[lambda: rng.choice(self.variables)] * (3 * bool(self.variables)),
        ]
        branches = [
            lambda: f"({sub()} {rng.choice('+-')} {sub()})",
            lambda: f"({sub()} {rng.choice('*/')} {rng.choice(['3', '(-2/7)', '10^12', '0', 'size'])})",
            lambda: f"{rng.choice(['abs', '-', 'cover', 'packing'])}({sub()})",
            lambda: f"{rng.choice(['min', 'max'])}({sub()}, {sub()})",
            lambda: f"if({self.statement(depth - 1)}, {sub()}, {sub()})",
            lambda: self.binder(["sum", "min", "max"], self.number, depth),
        ]
        curved = [
            lambda: f"({sub()} {rng.choice('*/')} {sub()})",
            lambda: f"({sub()})^{rng.choice(['2', '3', '0', '(-1)', 'packing(1)'])}",
            lambda: f"{rng.choice(['floor', 'ceil', 'floor', 'ceil', 'sqrt'])}({sub()} / 3)",
            lambda: self.binder(["prod"], self.number, 1),
        ]
        return self.pick(depth, leaves, branches + ([] if self.linear else curved))

    def statement(self, depth):
        rng, sub = self.rng, lambda: self.statement(depth - 1)

        def relation():
            return rng.choice(["<", "<=", "<=", ">", ">=", "==", "!="])

        def comparison():
            return f"{self.number(depth)} {relation()} {self.number(depth - 1)}"

        leaves = [
            comparison,
            comparison,
            lambda: f"{self.point(0)} {rng.choice(['==', '!='])} {self.point(0)}",
            lambda: f"{self.label(0)} {rng.choice(['==', '!='])} {self.label(0)}",
        ]
        branches = [
            *[comparison] * 3,
            lambda: f"{self.number(depth - 1)} <= {self.number(depth - 1)} < {self.number(0)}",
            lambda: f"(({sub()}) {rng.choice(['and', 'or'])} ({sub()}))",
            lambda: f"(not ({sub()}))",
            lambda: self.binder(["all", "any"], self.statement, depth),
        ]
        return self.pick(depth, leaves, branches)

    def conjecture(self):
        rng = self.rng
        return read_conjecture(
            self.statement(3),
            given=[self.statement(1) for _ in range(rng.randrange(2))],
            points="x,y",
            classes="k",
            class_count=rng.choice([2, 2, 3]),
            empty_classes=rng.choice(["forbid", "forbid", "infinite", "diameter"]),
        )

    def spaces(self, count, size):
        scale, denominator = self.rng.choice([(1, 1), (1, 1), (1, 2), (42, 40), (10**18, 10**18 + 1), (10**30, 7)])
        weights = np.zeros((count, size, size), object)
        for matrix, i, j in product(weights, range(size), range(size)):
            matrix[i, j] = matrix[j, i] = self.rng.randint(1, 3) * scale * (i != j)
        matrices = shortest_paths(weights)
        return Stack(matrices if scale > 10**18 else matrices.astype(np.int64), denominator)


class ClaimsWithSets(Claims):
    """The same, with sets of points at about every other step."""

    def __init__(self, *args, **options):
        super().__init__(*args, **options)
        self.sets = []

    def point_set(self, depth):
        roll = self.rng.random()
        if self.sets and roll < 0.6:
            return self.rng.choice(self.sets)
        return "points" if roll > 0.9 else f"ball({self.point(depth)}, {self.number(depth - 1)})"

    def over_sets(self, kinds, body, depth):
        self.count += 1
        name, of_subsets = f"v{self.count}", len(self.sets) < 2 and self.rng.random() < 0.6
        whole = "points" if of_subsets and self.rng.random() < 0.6 else self.point_set(depth - 2)
        names = self.sets if of_subsets else self.names["point"]
        names.append(name)
        condition = f" if {self.statement(depth - 2)}" if self.rng.random() < 0.5 else ""
        inside = body(depth - 1)
        names.pop()
        domain = f"subsets({whole})" if of_subsets else whole
        return f"{self.rng.choice(kinds)}({inside} for {name} in {domain}{condition})"

    def number(self, depth):
        if depth < -1 or self.rng.random() < 0.5:
            return super().number(depth)
        leaves = [
            lambda: f"size({self.point_set(depth)})",
            lambda: f"dist({self.point(depth)}, {self.point_set(depth)})",
            lambda: self.rng.choice(["doubling()", "vc_balls()"]),
        ]
        return self.pick(depth, leaves, [lambda: self.over_sets(["sum", "min", "max"], self.number, depth)])

    def statement(self, depth):
        if depth < -1 or self.rng.random() < 0.5:
            return super().statement(depth)
        leaves = [
            lambda: f"({self.point(0)} in {self.point_set(depth)})",
            lambda: f"{self.point_set(depth)} {self.rng.choice(['==', '!='])} {self.point_set(depth)}",
        ]
        return self.pick(depth, leaves, [lambda: self.over_sets(["all", "any"], self.statement, depth)])


def every_case(conjecture, stack):
    """With no use of symmetry."""
    (class_count,), points = conjecture.class_counts, range(stack.size)
    classes = range(1, class_count + 1)
    maps = [
        each for each in product(classes, repeat=stack.size) if len(set(each)) >= conjecture.fewest_points(class_count)
    ]
    for place, labels in product(range(len(stack)), maps if conjecture.has_classifier else [None]):
        for named in product(points, points, classes):
            yield Case(stack.distances(place), class_count, labels, dict(zip("xyk", map(Fraction, named), strict=True)))


def outcome(conjecture, case):
    return Reference(case, NEVER, conjecture.empty_classes).outcome(conjecture.claim.given, conjecture.claim.conclusion)


def swept(conjecture, stack, patience=0):
    (class_count,), onto = conjecture.class_counts, conjecture.empty_classes == "forbid"
    rows = labellings(stack.size, class_count, onto=onto, up_to_renaming=conjecture.symmetric)
    return sweep(
        Decider(conjecture, patience), stack, class_count, rows if conjecture.has_classifier else rows[:1], NEVER
    )


@pytest.mark.parametrize("seed", [*range(33), *range(34, 43)])
def test_batches_agree_with_the_reference(seed, monkeypatch):
    claims = Claims(seed) if seed < 30 else ClaimsWithSets(seed)
    monkeypatch.setattr(batches, "_MOST_AXES", (4, 5, 32)[seed % 3])  # None, some or all of a subset's points get axes.
    conjecture = claims.conjecture()
    stack = claims.spaces(2 if conjecture.class_counts == (2,) else 1, 3)
    cases = [(case, outcome(conjecture, case)) for case in every_case(conjecture, stack)]
    outcomes = [each for _, each in cases]
    tally = swept(conjecture, stack)
    assert tally.undecided == outcomes.count("undecided")
    assert tally.cases == len(outcomes) - outcomes.count("inadmissible") - tally.undecided
    for finding, wanted in ((tally.refutation, "fails"), (tally.undefined, "undefined")):
        simplest = min((case.simplicity()[2:] for case, each in cases if each == wanted), default=None)
        assert (finding and finding.rank[2:]) == simplest
        assert finding is None or outcome(conjecture, finding.case) == wanted
    if conjecture.slack is not None and set(outcomes) <= {"holds", "inadmissible"}:
        at = [Reference(case, NEVER, conjecture.empty_classes) for case, each in cases if each == "holds"]
        slacks = [bounds[0] for each in at if (bounds := enclosure(each.value(conjecture.slack, {})))]
        assert (tally.tightest and float(tally.tightest.rank[0])) == (pytest.approx(min(slacks)) if slacks else None)


@pytest.mark.parametrize("first", [0, 10, 20, 30])
def test_the_solver_agrees_with_the_reference_at_a_pinned_case(first):
    compared = [possible for seed in range(first, first + 10) for possible in agreements(seed)]
    assert min(compared.count(True), compared.count(False)) >= 10


def agreements(seed):
    """Compare the two on one random claim, and yield the outcome of each question that the solver could answer."""
    claims = (Claims if seed < 30 else ClaimsWithSets)(seed, variables=["r"], linear=seed % 3 > 0)
    conjecture, solver = claims.conjecture(), Solver()
    for case in claims.rng.sample(list(every_case(conjecture, claims.spaces(2, 3))), 3):
        pattern = Pattern(case.labels, tuple(map(int, case.values.values())))
        try:
            query = Query(conjecture, 3, case.class_count, pattern, NEVER)
        except Unsupported:
            continue
        r = Fraction(claims.rng.randint(-2, 6), 2)
        pins = [(symbol, case.distances[i][j]) for (i, j), symbol in query.pairs.items()]
        pins.append((query.script.unknown("r"), r))
        extra = " ".join(f"(assert (= {symbol} {numeral(value)}))" for symbol, value in pins)
        expected = outcome(conjecture, Case(case.distances, case.class_count, case.labels, {**case.values, "r": r}))
        wanted = [
            (query.met, expected != "inadmissible"),
            *((goal, expected == name) for name, goal in query.goals.items()),
        ]
        for goal, possible in wanted:
            answer = solver.solve(query.script, goal, NEVER, extra=extra, effort=10**6)
            if answer != "unknown" and (possible or not query.script.loosened):
                assert (answer != "unsat") == possible, seed
                yield possible


@pytest.mark.parametrize("seed", range(26))
def test_breakpoints_miss_nothing_that_a_grid_finds(seed):
    claims = (Claims if seed < 20 else ClaimsWithSets)(seed, variables=["r"], linear=True)
    conjecture = claims.conjecture()
    stack = claims.spaces(1, conjecture.fewest_points(conjecture.class_counts[0]) if seed % 2 else 3)
    if stack.size < conjecture.class_counts[0]:
        stack = claims.spaces(1, 3)
    tally = swept(conjecture, stack)
    assert tally.methods <= {BREAKPOINTS}
    cases = list(every_case(conjecture, stack))
    seen = {
        outcome(conjecture, Case(case.distances, case.class_count, case.labels, {**case.values, "r": r}))
        for case in claims.rng.sample(cases, 6)
        for r in (Fraction(top, 3) for top in range(-4, 11))
    }
    assert tally.cases or seen == {"inadmissible"}
    for finding, wanted in ((tally.refutation, "fails"), (tally.undefined, "undefined")):
        if finding is not None:
            assert outcome(conjecture, finding.case) == wanted
        elif tally.refutation is None:
            assert wanted not in seen


@pytest.mark.parametrize("claim", ["f(k,x) <= d(x,y)", "f(k,x) <= h(y)", "d(x,y) <= size"])
@pytest.mark.parametrize("empty_classes", ["forbid", "infinite"])
def test_there_is_one_pattern_for_each_orbit(claim, empty_classes):
    conjecture = read_conjecture(claim, points="x,y", classes="k", class_count=3, empty_classes=empty_classes)
    renamings = [(0, *each) for each in product((1, 2, 3), repeat=3) if len(set(each)) == 3]

    def orbit(labels, x, y, k):
        return min(
            (x == y, new[k], labels and (new[labels[x]], new[labels[y]], sorted(new[label] for label in labels)))
            for new in renamings[: 6 if conjecture.symmetric else 1]
        )

    stack = Stack(1 - np.eye(5, dtype=int)[None])
    expected = {repr(orbit(case.labels, *map(int, case.values.values()))) for case in every_case(conjecture, stack)}
    assert sorted(repr(orbit(each.labels, *each.named)) for each in patterns(conjecture, 5, 3)) == sorted(expected)


def test_the_translation_for_the_prover_means_the_same_in_every_case():
    """The reference evaluator reads it by `d` and `h` alone, so it shares no definition with the claim as written."""
    compared = []
    for seed in range(150):
        claims = (Claims, ClaimsWithSets)[seed % 2](seed)
        conjecture = claims.conjecture()
        try:
            general = in_general(conjecture)
        except Untranslatable:
            continue
        translations = [
            read_conjecture(each.conclusion, given=each.given, points="x,y", classes="k") for each in general.claims
        ]
        cases = list(every_case(conjecture, claims.spaces(1, 3)))
        for case in claims.rng.sample(cases, 3):
            *met, translated = (outcome(each, case) for each in translations)
            if set(met) <= {"holds"}:
                assert translated == outcome(conjecture, case), seed
                compared.append(translated)
    assert min(map(compared.count, ("holds", "fails", "undefined", "inadmissible"))) >= 3
