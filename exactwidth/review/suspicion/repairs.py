"""The edits that mend a failing link in the samples, and how surely each shows a slip.

The question is always what a missed fact would have to say. If the link were true beside its repair, a sign or a
constant would make no difference, which is absurd; but two names could well be equal, or a term could well vanish.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from functools import cached_property
from itertools import islice

from exactwidth.review.arguing.forms import is_range
from exactwidth.review.arguing.matching import Atom, atoms, names
from exactwidth.review.arguing.proving import Reasoner, Trial
from exactwidth.review.sampling.fitting import ENOUGH, Samples, Tally
from exactwidth.review.suspicion.edits import KINDS, Edit, Kind, edits
from proofs_check.api.terms import ONE, ZERO, compare, op, size, summands
from proofs_check.kernel.terms import Bind, Compare, Op, Term, Var, children, rational, subterms

#: Edits are tried until they number this many, or their sizes add up to that.
_MOST_EDITS, _EDITING_WORK = 900, 60_000
_MOST_STRANGERS = 2
_NEAREST = 4
_MOST_MENDS, _MOST_TRIALS = 3, 2
#: The share of samples in which a link must fail to be false "almost everywhere". An equation holds only by chance,
#: as where a fact was made tight, unless it is constant in pieces.
_NEARLY_ALL, _MOSTLY, _OFTEN = 0.85, 0.55, 0.25
_FLAT = ("prob", "if", "max", "min", "floor", "ceil", "sup", "inf", "sign")
#: A mended inequality is nearly tight if somewhere its slack is at most this share of what the edit changed.
_NEARLY_TIGHT = Fraction(1, 5)
#: Kinds of edit that no missed fact could stand in for.
_TELLING: tuple[Kind, ...] = ("sign", "constant", "exponent", "relation")
#: What may well be zero for a reason that the text leaves unsaid.
_VANISHING = ("expect", "covariance", "inner", "trace")


class Weight(IntEnum):
    """How surely the evidence shows a slip. A link that the text gives a reason for loses `DOUBT`."""

    NONE = 0
    DOUBT = 10
    WEAK = 40
    FAIR = 50
    GOOD = 60
    STRONG = 75
    SURE = 90


@dataclass(frozen=True)
class Surroundings:
    """`neighbours` are the links before and after in the chain, each with the side of this link that it shares.

    The link is `doubtful` if the text gives a reason for it, or has a related fact that could not be read. It
    `follows` if an arrow leads to it from another statement.
    """

    neighbours: Sequence[tuple[Compare, int]]
    doubtful: bool
    follows: bool = False
    oddity: str = ""

    @property
    def stands_alone(self) -> bool:
        """Such a formula is often no step at all, but a condition, an event or a quotation."""
        return not self.neighbours and not self.follows


@dataclass(frozen=True)
class Mend:
    """The edited link holds in the samples of the `trial`."""

    weight: int
    edit: Edit
    trial: Trial


class FailingLink:
    """It fails `everywhere` if it does in nearly all samples, and `is_closed` if its sides have the same unknowns."""

    def __init__(
        self, link: Compare, reasoner: Reasoner, around: Surroundings, reason_about: Callable[[Term], Reasoner]
    ) -> None:
        self.link, self.whole, self.around, self.reason_about = link, reasoner.whole, around, reason_about
        self.unfolded, self.effort = self.whole.argument.unfolded, reasoner.effort
        # A function's formula is written out for the link's arguments only, and is lost to an edit of those.
        plain = [each for each in reasoner.direct if each.statement and isinstance(children(each.statement)[0], Var)]
        choices = ((), reasoner.of_kind("line")[:1], plain, reasoner.direct)
        self.bare, *_, self.defined = (reasoner.trial(reasoner.choice(each)) for each in choices)
        self.trials = _plainest(reasoner)
        self.is_equation = link.relations == ("==",)
        flat = any(operator_of(part) in _FLAT for part in subterms(link))
        least = _NEARLY_ALL if not self.is_equation else _OFTEN if flat else _MOSTLY
        self.everywhere = _failing(self.whole.tally) >= least
        self.has_cases = any(operator_of(part) in (*_FLAT, "abs") for part in subterms(self.unfolded(link)))
        self.is_closed = any(
            _unknowns(left) == _unknowns(right) for left, right in (link.sides, children(self.unfolded(link)))
        )

    def mends(self) -> list[Mend]:
        """The few best edits that mend the link in the samples and would be evidence."""
        work = sum(size(each.argument.claim.conclusion) for each in self.trials)
        most = min(_MOST_EDITS, _EDITING_WORK // work) if work else 1
        found: list[Mend] = []
        for edit in islice(edits(self.link, self.others, self.kinds, self.factors), most):
            self.effort.deadline.check()
            if (trial := self.mended_in(edit)) and (weight := self.weight(edit, trial)):
                found.append(Mend(weight - Weight.DOUBT * self.around.doubtful, edit, trial))
                if weight >= Weight.STRONG or len(found) > _MOST_MENDS:
                    break
        return sorted(found, key=lambda each: -each.weight)[:_MOST_MENDS]

    @property
    def factors(self) -> list[Fraction]:
        """The numbers by which one term of an equation falls short, in all the samples alike."""
        found = []
        for trial in self.trials if self.is_equation else ():
            for side, other in (self.link.sides, self.link.sides[::-1]):
                for sign, term in summands(side):
                    excess = trial.samples.constant(trial.argument.unfolded(op("/", op("-", other, side), term)))
                    found += [1 + sign * excess] if excess else []
        return [each for each in dict.fromkeys(found) if each > 0]

    @property
    def kinds(self) -> Sequence[Kind]:
        """The kinds of edit that could get any weight. Most edits add or drop a term."""
        if self.around.follows or (self.is_equation and self.everywhere):
            return KINDS
        if self.around.neighbours:
            return [kind for kind in KINDS if kind != "term" or self.is_equation]
        return _TELLING

    def mended_in(self, edit: Edit) -> Trial | None:
        trial = next((each for each in self.trials if _holds(edit.link, each)), None)
        if edit.side is not None:
            return trial if trial and not tally_of(edit.link, self.whole).fails else None
        if _failing(tally_of(edit.link, self.whole)) > 1 - _NEARLY_ALL:
            return None
        return self.whole if trial or self.reason_about(edit.link).is_promising() else None

    @property
    def others(self) -> list[Term]:
        """The formulas nearby, from which a term may have been miscopied."""
        lines = [each.statement for each in self.whole.grounds if each.kind == "line" and each.statement]
        defining = [each.statement for each in self.defined.grounds if each.kind == "definition" and each.statement]
        return [*(neighbour for neighbour, _ in self.around.neighbours), *lines[:1], *defining[:_NEAREST]]

    def weight(self, edit: Edit, trial: Trial) -> Weight:
        if self.is_emptied_by(edit):
            return Weight.NONE
        if self.is_equation:
            return self.of_equation(edit)
        weight = self.of_inequality(edit, trial)
        if weight and self.around.stands_alone and not (self.needs_no_line(edit.link) or self.restates_fact(edit.link)):
            return Weight.NONE  # A formula that merely clashes with an earlier one belongs to another case.
        return weight

    def is_emptied_by(self, edit: Edit) -> bool:
        """Whether the link was to follow from the statement before it, and the edit makes it hold without that."""
        if not self.around.follows or edit.side is None:
            return False
        is_whole_statement = not self.around.neighbours
        is_rewritten = not self.is_equation and edit.kind in ("variable", "term")
        return (is_whole_statement or is_rewritten) and _holds(edit.link, self.bare)

    def of_equation(self, edit: Edit) -> Weight:
        if self.around.stands_alone and ZERO in self.link.sides and _holds(edit.link, self.bare):
            return Weight.NONE  # Such a formula states a fact about its unknowns, and the edit has emptied it.
        if edit.kind in _TELLING and (self.everywhere or not self.around.doubtful or not self.has_cases):
            return Weight.SURE
        if self.mends_neighbour(edit) or (self.around.follows and self.restates_fact(edit.link)):
            return Weight.STRONG
        if not self.everywhere:
            return Weight.NONE
        if edit.kind in ("range", "index"):
            return Weight.GOOD
        if edit.kind == "variable":
            return Weight.FAIR if self.is_closed or self.is_mix_up(edit) else Weight.NONE
        if not names(*edit.parts).isdisjoint(self.whole.argument.claim.matrices):
            return Weight.NONE  # A product of matrices may cancel in many ways.
        return Weight.FAIR if not _may_vanish(edit) and (self.is_closed or self.is_carried(edit)) else Weight.NONE

    def of_inequality(self, edit: Edit, trial: Trial) -> Weight:
        if edit.side is None:
            return Weight.NONE if self.is_one_case(edit.link) else Weight.STRONG
        slack = op("abs", op("-", *edit.link.sides))
        change = op("abs", op("-", edit.link.sides[edit.side], self.link.sides[edit.side]))
        near = compare(slack, "<", op("*", rational(_NEARLY_TIGHT), change))
        equal = tally_of(compare(edit.link.sides[0], "==", edit.link.sides[1]), trial)
        if not tally_of(near, trial).holding:  # A loose inequality is mended by any large constant.
            return Weight.WEAK if self.around.follows and equal.holding and edit.kind == "variable" else Weight.NONE
        telling = edit.kind in _TELLING
        if self.around.follows and self.restates_fact(edit.link):
            return Weight.STRONG
        if telling and self.everywhere and self.fails_at_all_scales:
            return Weight.STRONG if equal.holding else Weight.GOOD
        if telling and self.restates_fact(edit.link):
            return Weight.GOOD
        if (self.around.follows and (telling or not self.around.doubtful)) or (
            edit.kind != "term" and self.mends_neighbour(edit)
        ):
            return Weight.FAIR
        # An inequality that is an identity once mended may just bound one factor, under a range that was missed.
        return Weight.WEAK if (telling or edit.kind == "range") and equal.failing and self.is_closed else Weight.NONE

    def is_one_case(self, turned: Compare) -> bool:
        """Whether a definition has cases, and the link is an equation in one of them: the text may be treating that."""
        written, meant = ({*map(operator_of, subterms(each))} for each in (self.link, self.unfolded(self.link)))
        by_cases = not (meant - written).isdisjoint(("abs", "max", "min", "if"))
        return by_cases and _failing(self.defined.tally) < _NEARLY_ALL and self.needs_no_line(turned)

    @cached_property
    def fails_at_all_scales(self) -> bool:
        """Whether it fails for very small and very large values too, so that no "small enough" would save it."""
        claim = self.whole.argument.claim
        strict = claim.conclusion
        if isinstance(strict, Compare):  # Where a common term swamps the rest, the sides only seem equal.
            strict = Compare(strict.sides, (strict.relations[0][0],))
        tally = Samples(claim, claim.given, wide=True).tally(strict)
        return tally.failing >= ENOUGH and not tally.holding

    def needs_no_line(self, link: Compare) -> bool:
        return _holds(link, self.bare) or _holds(link, self.defined)

    def restates_fact(self, link: Compare) -> bool:
        """Whether the mended link holds just where one fact does, so that it uses that fact in full."""
        reasoner = self.reason_about(link)
        lines = [line for line in reasoner.of_kind("line") if isinstance(line.statement, Compare)][:_NEAREST]
        if self.is_equation:
            return any(reasoner.trial(reasoner.choice([line])).tally.holds for line in lines[:1])
        definitions = reasoner.of_kind("definition")
        for chosen in ((), definitions)[: 1 + bool(definitions)]:
            free = reasoner.trial(reasoner.choice(chosen))
            for fact in (line.statement for line in lines if line.statement and free.tally.failing):
                same_truth = compare(Op("if", (link, ONE, ZERO)), "==", Op("if", (fact, ONE, ZERO)))
                if _holds(same_truth, free):
                    return True
        return False

    def mends_neighbour(self, edit: Edit) -> bool:
        for neighbour, side in self.around.neighbours:
            if side == edit.side:
                sides = (edit.link.sides[1], neighbour.sides[1]) if side else (neighbour.sides[0], edit.link.sides[0])
                mended = Compare(sides, neighbour.relations)
                if sides[0] != sides[1] and self.reason_about(mended).whole.tally.holds:
                    return not self.reason_about(neighbour).whole.tally.holds
        return False

    def is_mirrored(self) -> bool:
        """Whether the side that two failing equations share is the odd one out, and has no symbol of its own."""
        for neighbour, side in self.around.neighbours:
            outer = (self.link.sides[0], neighbour.sides[1]) if side else (neighbour.sides[0], self.link.sides[1])
            if neighbour.relations == ("==",) and names(self.link.sides[side]) <= names(*outer):
                over = self.reason_about(compare(outer[0], "==", outer[1]))
                if outer[0] != outer[1] and over.whole.tally.holds and over.prove():
                    return True
        return False

    def is_mix_up(self, edit: Edit) -> bool:
        """Whether the two names both stay in use, which they would not if the step had put one for the other."""
        old, new = edit.parts
        later = [neighbour.sides[1] for neighbour, side in self.around.neighbours if side]
        assert edit.side is not None
        kept = _unknowns(*later, edit.link.sides[edit.side])
        return _unknowns(old) <= kept and (edit.side == 0 or _unknowns(new) <= _unknowns(*later, self.link.sides[1]))

    def is_carried(self, edit: Edit) -> bool:
        """Whether what one side lacks is plain variables, or is still there in the rest of the chain."""
        changed = _unknowns(self.link.sides[0]) ^ _unknowns(self.link.sides[1])
        carried = any(changed <= _unknowns(neighbour.sides[side]) for neighbour, side in self.around.neighbours)
        return carried or all(isinstance(each, Var) and each in self.positive for each in changed)

    @cached_property
    def positive(self) -> set[Term]:
        """The variables that the text itself puts above zero."""
        return {
            each.statement.sides[each.statement.relations == ("<",)]
            for each in self.whole.grounds
            if isinstance(each.statement, Compare) and each.statement.relations in (("<",), (">",))
            if each.statement.sides[each.statement.relations == (">",)] == ZERO
        }


def operator_of(term: Term) -> str:
    return term.name if isinstance(term, Op) else term.kind if isinstance(term, Bind) else ""


def tally_of(statement: Term, trial: Trial) -> Tally:
    return trial.samples.tally(trial.argument.unfolded(statement))


def _holds(statement: Term, trial: Trial) -> bool:
    return tally_of(statement, trial).holds


def _plainest(reasoner: Reasoner) -> list[Trial]:
    """The failing trials in which least is left over. A fact that does not belong may hide what the others show."""

    def order(trial: Trial) -> tuple[int, bool, int]:
        return _strangers(trial), not (trial is reasoner.whole and trial.grounds), size(trial.argument.claim.conclusion)

    failing = {each.argument.claim: each for each in reasoner.trials if each.tally.failing >= ENOUGH}
    best = [each for each in sorted(failing.values(), key=order) if _strangers(each) <= _MOST_STRANGERS]
    return best[:_MOST_TRIALS] or [each for each in [reasoner.whole] if _strangers(each) <= _MOST_STRANGERS]


def _strangers(trial: Trial) -> int:
    """How many symbols one side lacks that no fact accounts for. No small edit makes up for several."""
    claim = trial.argument.claim
    left, right = map(names, children(claim.conclusion))
    return len((left ^ right) - names(*(each for each in claim.given if not is_range(each) and not _is_nonzero(each))))


def _is_nonzero(statement: Term) -> bool:
    return isinstance(statement, Compare) and statement.relations == ("!=",)


def _failing(tally: Tally) -> float:
    return tally.failing / max(1, tally.failing + tally.holding)


def _may_vanish(edit: Edit) -> bool:
    """Whether the edit adds or drops what is often zero or one: a mean, a product of vectors, a first member."""
    old, new = (set(subterms(part)) for part in edit.parts)
    return any(
        operator_of(part) in (*_VANISHING, "derivative")
        or (isinstance(part, Atom) and any(not names(each) for each in children(part)))
        for part in old ^ new
    )


def _unknowns(*terms: Term) -> set[Term]:
    """The unknowns, told apart by their arguments unless a binder governs those."""
    return {Var(atom.name) if binders and not isinstance(atom, Var) else atom for atom, binders in atoms(*terms)}
