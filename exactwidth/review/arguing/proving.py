"""Choosing the fewest grounds from which a link follows, and having the prover show that it does.

The samples do the choosing, at a few milliseconds a try. Only a choice that passes goes to the prover.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from exactwidth.review.arguing.effort import Effort
from exactwidth.review.arguing.forms import is_equation
from exactwidth.review.arguing.grounds import Argument, Ground, Positive, Property, argument
from exactwidth.review.arguing.matching import names
from exactwidth.review.arguing.naming import Named, named
from exactwidth.review.arguing.side_conditions import may_be_positive, of_either_sign
from exactwidth.review.arguing.unfolding import Rewriting
from exactwidth.review.sampling.fitting import ENOUGH, Samples, Tally
from exactwidth.review.symbols import AVERAGES, ORDERS
from proofs_check.api.searches import Attempt, find_example, find_proof, missing_conditions
from proofs_check.api.terms import SortError, check_sorts, compare, op
from proofs_check.deadline import OutOfTime
from proofs_check.kernel.terms import Bind, Call, Claim, Op, Term, children, rational, subterms

Choice = tuple[Ground, ...]

#: A name with one of these properties may still be taken to be positive.
_OF_ANY_SIGN = ("independent", "generic", "increasing", "decreasing")
_NEAREST = 2
#: After so many choices, no other is tried for a goal that fails with all the grounds.
_PLAINEST = 4
_MOST_SINGLES = 6
#: A proof keeps its other facts once the prover has failed this often to do without one.
_MOST_TRIMMINGS = 2
_CHOOSING_SHARE = 0.08
_ELUSIVE = ("towards", "from_above", "from_below", "along_integers", "lesssim", *ORDERS)
#: A few points stand for a supremum over all the reals, so a true claim may fail in one sample in so many.
_MOSTLY = 4
#: The weights of the last search from a choice that passes, of any other, and of one for side conditions.
_LONG, _BRIEF, _GLANCE = 0.6, 0.25, 0.1


@dataclass(frozen=True)
class Proof:
    grounds: Choice
    argument: Argument
    attempt: Attempt


@dataclass(frozen=True)
class Trial:
    """A choice of grounds, with samples that meet them and what the goal does there."""

    grounds: Choice
    argument: Argument
    samples: Samples
    tally: Tally


class Reasoner:
    """`grounds` come most promising first. No side condition is assumed of the `unsigned` names."""

    def __init__(
        self, goal: Term, grounds: Sequence[Ground], sorts: Claim, effort: Effort, unsigned: Collection[str] = ()
    ) -> None:
        self.goal, self.sorts, self.effort = goal, sorts, effort
        contents = [ground.content for ground in grounds]
        stated = [each for each in contents if not isinstance(each, Rewriting | Positive | Property)]
        terms = stated + [each.new for each in contents if isinstance(each, Rewriting)]
        properties = [each for each in contents if isinstance(each, Property) and each.kind not in _OF_ANY_SIGN]
        barred = {*unsigned, *(name for each in properties for name in each.names)}
        definitions = [each.statement for each in grounds if each.kind == "definition" and each.statement]
        barred |= of_either_sign(definitions, [goal, *stated])
        allowed = [name for name in may_be_positive(goal, terms, stated, sorts) if name not in barred]
        self.grounds = (*grounds, *(Ground(Positive(name), "side condition") for name in allowed))
        self._trials: dict[Choice, Trial] = {}
        self._named: set[Argument] = set()

    def of_kind(self, *kinds: str) -> Choice:
        return tuple(ground for ground in self.grounds if ground.kind in kinds)

    def trial(self, grounds: Choice) -> Trial:
        if (known := self._trials.get(grounds)) is None:
            self.effort.deadline.check()
            made = argument(self.goal, grounds, self.sorts)
            samples = Samples(made.claim, made.claim.given)
            known = self._trials[grounds] = Trial(grounds, made, samples, samples.tally(made.claim.conclusion))
        return known

    @property
    def trials(self) -> list[Trial]:
        """Those made so far that have all the ranges and side conditions."""
        return [trial for grounds, trial in self._trials.items() if grounds == self.choice(grounds)]

    @cached_property
    def whole(self) -> Trial:
        """With all the grounds at once, or with fewer if the goal then has a value in too few samples."""
        native = tuple(line for line in self.of_kind("line") if line.native)
        for chosen in (self.grounds, self.direct + native, self.direct):
            trial = self.trial(self.choice(chosen))
            if trial.tally.holding + trial.tally.failing >= ENOUGH:
                break
        return trial

    @cached_property
    def direct(self) -> Choice:
        return tuple(each for each in self.of_kind("definition") if names(_replaced(each)) <= names(self.goal))

    def choice(self, chosen: Sequence[Ground]) -> Choice:
        """The chosen grounds, with the ranges and side conditions of the names that they and the goal have."""
        main = [ground for ground in self.grounds if ground in chosen and ground.kind in ("definition", "line")]
        present = names(self.goal).union(*map(_names_in, main))
        cheap = [ground for ground in self.of_kind("range", "side condition") if _names_in(ground) & present]
        return tuple(main + cheap)

    def prove(self) -> Proof | None:
        tried = False
        for trial in self._promising():
            lean, tried = self._leanest(trial), True
            for proof in self._tries(lean, trial):
                if proof:
                    return self._trimmed(proof, lean.grounds)
                if self.effort.is_searched_out():
                    return None
        return None if tried else self._blindly()

    def _tries(self, lean: Trial, full: Trial) -> Iterator[Proof | None]:
        """A line that the samples can do without may still be the hint that the prover needs."""
        if lean.argument not in self._named:
            yield self._search(lean, _BRIEF)
            yield self._with_values(lean)
            yield self._search_named(lean)
            hints = [line for line in self.of_kind("line") if line.native and line not in lean.grounds]
            for chosen in dict.fromkeys((tuple(hints[:1]), tuple(hints))) if hints else ():
                yield self._search_named(self.trial(self.choice((*lean.grounds, *chosen))))
            yield self._search(self.trial(self.choice(lean.grounds)), _LONG)
            yield self._search(full, _BRIEF)

    def is_promising(self) -> bool:
        return next(self._promising(), None) is not None

    def _promising(self) -> Iterator[Trial]:
        """Choices in whose samples the goal holds, the smallest first."""
        definitions, lines = self.of_kind("definition"), self.of_kind("line")
        direct = self.direct
        native, nearest = tuple(line for line in lines if line.native), lines[:_NEAREST]
        spoken = set[str]().union(*map(_names_in, nearest))  # What a line speaks of by name is best left folded.
        rest = tuple(each for each in direct if getattr(_replaced(each), "name", "") not in spoken)
        few = ((), direct, nearest, rest + nearest, native, direct + native)
        replaces = any(isinstance(line.content, Rewriting) for line in lines)
        for count, chosen in enumerate((*few, definitions, definitions + nearest, lines, definitions + lines)):
            if count == _PLAINEST and not replaces and self.whole.tally.fails:
                return
            if (trial := self.trial(self.choice(chosen))).tally.holds:
                yield trial
        # The grounds could not all be met at once, or one equation hid what another would show.
        for line in lines[:_MOST_SINGLES]:
            if self.effort.is_spent(_CHOOSING_SHARE):
                return
            for chosen in dict.fromkeys(((line,), self._around((line,)), (*definitions, line))):
                if (trial := self.trial(self.choice(chosen))).tally.holds:
                    yield trial
                    break

    def _around(self, chosen: Choice) -> Choice:
        """With the other lines that bring in no further unknown."""
        present = names(self.goal).union(*map(_names_in, chosen))
        return tuple(line for line in self.of_kind("line") if _names_in(line) <= present)

    def _leanest(self, trial: Trial) -> Trial:
        """Drop each ground that the samples can do without: whole kinds first, then one at a time from the last."""
        groups = [[g for g in trial.grounds if g.kind == kind] for kind in ("line", "side condition", "range")]
        order = sorted(trial.grounds, key=lambda g: ("range", "side condition", "definition", "line").index(g.kind))[
            ::-1
        ]
        for dropped in [group for group in groups if len(group) > 1] + [[ground] for ground in order]:
            rest = tuple(ground for ground in trial.grounds if ground not in dropped)
            if len(rest) == len(trial.grounds):
                continue
            made = argument(self.goal, rest, self.sorts)
            if made == trial.argument:
                trial = Trial(rest, made, trial.samples, trial.tally)
            elif (other := self.trial(rest)).tally.holds and _is_as_plain(other, trial, dropped):
                trial = other
        return trial

    def _blindly(self) -> Proof | None:
        """Where a small model cannot stand for the claim, try the prover on the plainest choices."""
        definitions, lines = self.of_kind("definition"), self.of_kind("line")
        cited = [line for line in lines[:2] if line.cited]
        for chosen in dict.fromkeys(((), lines[:1], (*definitions[:4], *cited))):
            trial = self.trial(self.choice(chosen))
            tally = trial.tally
            worth = not tally.failing or _misses_line(trial) or _is_elusive(trial.argument.claim, tally)
            if worth and not self.effort.is_searched_out() and (proof := self._search(trial, _BRIEF)):
                return self._trimmed(proof, ())
        # Samples seldom meet an equation that holds for every index, and as a rewriting it is used only once.
        equations = [replace(line, content=line.statement) for line in cited if line.statement and line.native]
        if any(is_equation(_innermost(line.content)) for line in equations) and not self.effort.is_searched_out():
            return self._search(self.trial((*dict.fromkeys(equations), *self.choice(()))), _BRIEF)
        return None

    def _trimmed(self, proof: Proof, needed: Choice) -> Proof:
        """Ask the prover to do without each fact that the samples did not show to be needed."""
        spare, failures = [ground for ground in reversed(proof.grounds) if ground not in needed], 0
        was_named, weight = proof.argument in self._named, min(_BRIEF, _GLANCE + 2 * self.effort.last_weight)
        try:
            for dropped in [spare] * (len(spare) > 1) + [[each] for each in spare if each.source is not None]:
                rest = tuple(ground for ground in proof.grounds if ground not in dropped)
                if (made := argument(self.goal, rest, self.sorts)) == proof.argument:
                    proof = Proof(rest, made, proof.attempt)
                elif failures < _MOST_TRIMMINGS and not (trial := self.trial(rest)).tally.fails:
                    fewer = self._search_named(trial, weight) if was_named else self._search(trial, weight)
                    proof, failures = fewer or proof, failures + (fewer is None)
        except OutOfTime:
            pass
        return proof

    def _is_degenerate(self, trial: Trial) -> bool:
        """Whether several equations, none of them about zero, leave both sides nothing but zero. They then clash."""
        equations = [each.statement for each in trial.grounds if each.statement and is_equation(each.statement)]
        sides = [side for each in (self.goal, *equations) for side in children(each)]
        if len(equations) < 2 or not is_equation(self.goal) or not all(map(names, sides)):
            return False
        vanishing = compare(op("*", rational(2), left := children(trial.argument.claim.conclusion)[0]), "==", left)
        return trial.samples.tally(vanishing).holds

    def _with_values(self, trial: Trial) -> Proof | None:
        """With the further side conditions under which the kernel sees that the goal has a value."""
        missing = self.effort.search(missing_conditions, trial.argument.claim, _GLANCE)
        ranged = set[str]().union(*map(_names_in, self.of_kind("range")))
        if any(
            isinstance(x, Op) and x.name == "floor" and names(x) & ranged
            for each in missing or ()
            for x in subterms(each)
        ):
            return None  # A name that the text gives a range is not made whole.
        asked = tuple(Ground(each, "side condition") for each in missing or ())
        return self._search(self.trial((*trial.grounds, *asked)), _BRIEF) if asked else None

    def _search_named(self, trial: Trial, weight: float = _BRIEF) -> Proof | None:
        if trial.tally.fails or trial.argument in self._named:
            return None
        self._named.add(trial.argument)
        return self._search(trial, weight, named(trial.argument.claim, trial.argument.side_conditions, trial.samples))

    def _search(self, trial: Trial, weight: float, general: Named | None = None) -> Proof | None:
        """The prover works on the `general` form of the trial's claim, if there is one."""
        claim = trial.argument.claim
        general = general or Named(claim)
        if self.effort.failed.get(general.claim, 0) >= weight or self._is_degenerate(trial):
            return None
        attempt = self._proof_of(general.claim, weight)
        if attempt is None or not all(self._proof_of(replace(claim, conclusion=x), _BRIEF) for x in general.signs):
            return None
        sampled = not trial.samples.unmet and trial.tally.holding >= ENOUGH
        if claim.given and not sampled and self.effort.search(find_example, claim, _LONG) is None:
            # The grounds may contradict each other, or only be too many for the search for an example.
            fewer = tuple(ground for ground in trial.grounds if ground.kind in ("definition", "line"))
            return self._search(self.trial(fewer), _BRIEF) if fewer != trial.grounds else None
        return Proof(trial.grounds, trial.argument, attempt)

    def _proof_of(self, claim: Claim, weight: float) -> Attempt | None:
        try:
            check_sorts(claim)
        except SortError:
            return None
        attempt = self.effort.search(find_proof, claim, weight)
        if attempt is None or attempt.verdict != "proved" or attempt.certificate is None:
            self.effort.failed[claim] = weight
            return None
        return attempt


def _innermost(statement: object) -> Term:
    assert isinstance(statement, Term)
    return _innermost(statement.body) if isinstance(statement, Bind) else statement


def _misses_line(trial: Trial) -> bool:
    """Whether the samples could not meet a line that has all the unknowns of the goal."""
    return any(names(each) >= names(trial.argument.claim.conclusion) for each in trial.samples.unmet)


def _is_elusive(claim: Claim, tally: Tally) -> bool:
    """Whether the claim could well be true although it fails in the samples."""
    heads = {part.name for part in subterms(claim.conclusion) if isinstance(part, Op)}
    lawful = claim.independent or any(
        isinstance(x, Op) and x.name == "distributed" for each in claim.given for x in subterms(each)
    )
    if not heads.isdisjoint(_ELUSIVE) or (lawful and not heads.isdisjoint(AVERAGES)):
        return True
    explicit = not any(isinstance(part, Call) for part in subterms(claim.conclusion))
    return not tally.faithful and (explicit or tally.holding > _MOSTLY * tally.failing)


def _is_as_plain(lean: Trial, full: Trial, dropped: Sequence[Ground]) -> bool:
    """A range is worth keeping where without it the claim needs further conditions to have a value."""
    if dropped[0].kind not in ("range", "side condition"):
        return True
    added = set(lean.argument.side_conditions) - set(full.argument.side_conditions)
    return not added and 4 * lean.tally.holding >= 3 * full.tally.holding


def _replaced(ground: Ground) -> Term:
    assert isinstance(ground.content, Rewriting)
    return ground.content.old


def _names_in(ground: Ground) -> set[str]:
    match content := ground.content:
        case Rewriting():
            return names(content.old, content.new)
        case Positive():
            return {content.name}
        case Property():
            return set(content.names)
    return names(content)
