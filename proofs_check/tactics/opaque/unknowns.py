"""Sums, sequences and unknown functions become variables, once everything to hand has been said about them.

For example, N(g/6)·ln(18/g) <= N(g/12)·ln(36/g) for a decreasing N, which needs N(g/6) <= N(g/12).
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations

from proofs_check.kernel.functions import RANGED, UNKNOWN, is_whole, rebuild
from proofs_check.kernel.polynomials import Atom, Poly, lift
from proofs_check.kernel.rules import Checker
from proofs_check.kernel.scopes import Missing
from proofs_check.kernel.signs import ANY, NEGATIVE, NONNEGATIVE, NONPOSITIVE, NULL, POSITIVE
from proofs_check.kernel.translation import Undecided
from proofs_check.search import oracle
from proofs_check.search.facts import Fact, Hypothesis
from proofs_check.search.goals import Goal, Step, Task
from proofs_check.search.normal_form import normalise
from proofs_check.search.regions import Region
from proofs_check.search.shapes import atoms_of_kind, fresh, is_opaque, replace_atoms
from proofs_check.search.writer import Writer
from proofs_check.tactics.cases import split

_FOLDS = ("sum", "prod", "greatest")
_MOST_PEELED = 60


@dataclass
class Unfolding:
    """Kernel steps tried out on a region: the facts that they add, and a sign that would let them say more."""

    hypotheses: list[Hypothesis]
    region: Region
    moves: list[tuple[list[Fact], tuple[object, ...]]] = field(default_factory=list)
    doubt: Undecided | None = None

    @property
    def terms(self) -> list[Poly]:
        return [h for h, _ in self.hypotheses]

    def attempt(self, *step: object) -> object:
        """The step's result, or None if the oracle cannot supply what it needs."""
        scope, premises = self.region.scope.copy(), list[Fact]()
        for h in self.hypotheses:
            scope.learn(*h)
        while not scope.closed:
            checker = Checker(self.region.world.claim, [], scope.copy())
            try:
                result = checker.apply(step)
                if result and isinstance(result, list):
                    raise result[0]
            except Missing as missing:
                signs = (missing.sign, ANY ^ missing.sign) if isinstance(missing, Undecided) else (missing.sign,)
                if not (fact := next(filter(None, (oracle.proves(self.region, missing.term, s) for s in signs)), None)):
                    self.doubt = self.doubt or (missing if isinstance(missing, Undecided) else None)
                    return None
                premises.append(fact)
                scope.learn(fact.p, fact.sign)
            else:
                self.hypotheses += [
                    (h, s) for h, s in checker.scope.facts.items() if scope.facts.get(h) != s and s != ANY
                ]
                self.hypotheses += [(h, ANY) for h in checker.scope.facts if h not in scope.facts]
                self.moves.append((premises, step))
                return result or True
        return None

    def specialise(self, indices: list[Poly]) -> None:
        for h, sign in list(self.hypotheses):
            if (ranged := h.only_atom) and ranged.kind == "all" and sign == POSITIVE:
                for index in indices:
                    self.attempt("specialise", h, index)
        self.region = normalise(self.region.world, [h for h in self.hypotheses if h[1] != NULL]).region

    def replay(self, w: Writer) -> None:
        for premises, step in self.moves:
            w.show(*premises)
            w.step(*step)


def general_term(goal: Goal, ranged: Atom) -> tuple[Poly, Region, Atom] | None:
    """A term of a sum or a product at a fresh index, and the region in which it lives."""
    i = fresh("integer", "i", goal.terms)
    single = rebuild(ranged, (lift(i), lift(i), *ranged.args[2:]))
    hypotheses = [
        *goal.facts,
        (lift(i) - ranged.args[0], NONNEGATIVE),
        (ranged.args[1] - lift(i), NONNEGATIVE),
        (single, ANY),
    ]
    trial = Unfolding(hypotheses, normalise(goal.region.world, hypotheses).region)
    trial.specialise([lift(i)])
    if not isinstance(value := trial.attempt("peel", single, False), Poly):
        return None
    empty = {a: Poly([((), int(a.kind == "prod"))]) for a in value.atoms if a.body == ranged.body}
    inside = [h for h in trial.hypotheses if not any(a.body == ranged.body for a in h[0].atoms)]
    return replace_atoms(value, empty), normalise(goal.region.world, inside).region, i


def _signs_of_folds(goal: Goal, folds: list[Atom]) -> list[Task]:
    """A sum of terms of one sign has that sign; a product of terms in [0, 1] lies there too."""
    tasks = []
    for ranged in folds:
        if ranged.kind != "greatest" and (found := general_term(goal, ranged)):
            term, region, _ = found
            some = ranged.kind == "prod" or oracle.shows(goal.region, ranged.args[1] - ranged.args[0], NONNEGATIVE)
            signs = [POSITIVE, NONNEGATIVE, NEGATIVE, NONPOSITIVE][: 4 if ranged.kind == "sum" else 2]
            sign = next((s for s in signs if (some or s & NULL) and oracle.proves(region, term, s)), None)
            wanted = [(lift(ranged), sign)] if sign else []
            if sign and ranged.kind == "prod":
                wanted += [
                    (lift(ranged) - 1, s) for s in (NONNEGATIVE, NONPOSITIVE) if oracle.proves(region, term - 1, s)
                ]
            tasks += [goal.task(p, s, [h for h in goal.facts if not atoms_of_kind([h[0]], *_FOLDS)]) for p, s in wanted]
    return [task for task in tasks if task.goal]


def _peel(goal: Goal, trial: Unfolding) -> tuple[list[Poly], set[Atom]]:
    """Take terms out of a fold that is short, or that is a few terms longer than another. Returns their indices."""
    indices: list[Poly] = []
    done: set[Atom] = set()
    while len(done) < _MOST_PEELED:
        folds = atoms_of_kind([goal.p, *trial.terms], *_FOLDS)
        for ranged in [a for a in folds if a not in done]:
            low, high = ranged.args[:2]
            if ranged.kind != "greatest" and oracle.shows(goal.region, low - high, POSITIVE):
                trial.attempt("empty_range", lift(ranged))
                break
            kin = [b for b in folds if (b.kind, b.body, b.args[2:]) == (ranged.kind, ranged.body, ranged.args[2:])]
            at_top = any(0 < ((high - b.args[1]).number or 0) < 5 for b in kin)
            if at_top or (high - low).number is not None or any(0 < ((b.args[0] - low).number or 0) < 5 for b in kin):
                first = not at_top and (high - low).number is None
                trial.specialise([index := low if first else high])
                indices.append(index)
                trial.attempt("peel", lift(ranged), first)
                break
        else:
            break
        done.add(ranged)
    return indices, done


def name_unknowns(goal: Goal) -> Iterator[Step]:
    if not any(map(is_opaque, goal.terms)):
        return
    trial = Unfolding([*goal.facts, (goal.p, ANY)], goal.region)
    indices, peeled = _peel(goal, trial)
    entries = [a.args[0] for a in atoms_of_kind([goal.p, *trial.terms], "entry", "integer entry")]
    near = [index - 1 for index in entries] if len(entries) > 1 else []
    trial.specialise([index for index in dict.fromkeys([*entries, *near]) if index not in indices][:8])
    if trial.doubt:
        yield split(goal, trial.doubt.term, (trial.doubt.sign, ANY ^ trial.doubt.sign), -0.2)
    unordered = []
    for a, b in combinations(atoms_of_kind([goal.p, *trial.terms], "call", "integer call"), 2):
        if a.name == b.name and dict(goal.region.world.claim.functions).get(a.name):
            results = [trial.attempt("declared_monotone", lift(x), lift(y)) for x, y in ((a, b), (b, a))]
            unordered += [] if any(results) else [a.args[0] - b.args[0]]
    yield _named(goal, trial, [])
    folds = [a for a in atoms_of_kind([goal.p, *trial.terms], *_FOLDS) if a not in peeled]
    if len(goal.p.atoms) > 1 and (lemmas := _signs_of_folds(goal, folds)):
        yield _named(goal, trial, lemmas)
    for gap in unordered[:2]:
        yield split(goal, gap)


def name_factorials(goal: Goal) -> Iterator[Step]:
    """Where a hypothesis bounds a factorial, as an induction's does."""
    if shared := set(atoms_of_kind([goal.p], "factorial")) & set(atoms_of_kind(goal.region.terms, "factorial")):
        hypotheses = [*goal.facts, *((lift(a), POSITIVE) for a in sorted(shared))]
        yield _named(goal, Unfolding(hypotheses, goal.region), [], ("factorial",))


def _named(goal: Goal, trial: Unfolding, lemmas: list[Task], kinds: tuple[str, ...] = (*UNKNOWN, *RANGED)) -> Step:
    facts = [*trial.hypotheses, *((task.p, task.sign) for task in lemmas)]
    facts = [(h, s) for h, s in facts if s != ANY and not any(a.kind == "all" for a in h.atoms)]
    terms = [goal.p, *(h for h, _ in facts)]
    names: dict[Atom, Atom] = {}
    for unknown in atoms_of_kind(terms, *kinds):
        stem = unknown.name if unknown.name.isidentifier() else "S"
        names[unknown] = fresh(
            "integer" if is_whole(lift(unknown)) else "real", stem, [*terms, *map(lift, names.values())]
        )
    values = {unknown: lift(name) for unknown, name in names.items()}
    task = goal.task(replace_atoms(goal.p, values), goal.sign, [(replace_atoms(h, values), s) for h, s in facts])
    used = task.p.variables.union(*(h.variables for h, _ in task.hypotheses))

    def justify(w: Writer) -> None:
        trial.replay(w)
        for lemma in lemmas:
            w.use(lemma)
        w.use(task, {name: lift(unknown) for unknown, name in names.items() if name in used})

    shown = [(name, unknown) for unknown, name in names.items() if name in task.p.variables]
    method = "name the unknowns" + (": " if shown else "") + ", ".join(["{} = {}"] * len(shown))
    return Step(method, [lift(x) for pair in shown for x in pair], [*lemmas, task], justify)
