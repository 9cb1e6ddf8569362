"""Whether a link that fails is a slip. A missed fact also makes a link fail, so a counterexample is not enough.

The question is always what a missed fact would have to say. If the link were true beside its repair, a sign or a
constant would make no difference, which is absurd; but two names could well be equal, or a term could well vanish.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from functools import cached_property
from itertools import islice

from exactwidth.review.arguing.forms import is_range
from exactwidth.review.arguing.matching import Atom, atoms, names
from exactwidth.review.arguing.proving import Proof, Reasoner, Trial
from exactwidth.review.sampling.fitting import ENOUGH, Samples, Tally
from exactwidth.review.suspicion.edits import Edit, edits
from exactwidth.review.symbols import AVERAGES
from proofs_check.api.terms import ONE, ZERO, as_fraction, compare, is_opaque, op, size
from proofs_check.kernel.terms import Bind, Compare, Op, Term, Var, children, rational, subterms

#: Edits are tried until they number this many, or their sizes add up to that.
_MOST_EDITS, _EDITING_WORK = 900, 60_000
_MOST_STRANGERS = 2
_NEAREST = 4
_MOST_REPAIRS, _MOST_TRIALS = 3, 2
#: The share of samples in which a link must fail to be false "almost everywhere"; less if it is constant in pieces.
_NEARLY_ALL, _OFTEN = 0.85, 0.25
_FLAT = ("prob", "if", "max", "min", "floor", "ceil", "sup", "inf", "sign")
#: A mended inequality is nearly tight if somewhere its slack is at most this share of what the edit changed.
_NEARLY_TIGHT = Fraction(1, 5)
#: Kinds of edit that no missed fact could stand in for.
_TELLING = ("sign", "constant", "exponent", "relation")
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
class Evidence:
    """`weight` ranks suspects. `proof` is that of the edited link."""

    weight: int
    reason: str
    edit: Edit | None = None
    proof: Proof | None = None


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


def evidence(reasoner: Reasoner, around: Surroundings, reason_about: Callable[[Term], Reasoner]) -> Evidence | None:
    link, tally = reasoner.goal, reasoner.whole.tally
    if not isinstance(link, Compare) or not tally.failing or link.relations == ("!=",) or _is_rounding(link, reasoner):
        return None
    case = _Case(link, reasoner, around, reason_about)
    repairs = sorted(case.repairs(), key=lambda pair: -pair[0])[:_MOST_REPAIRS]
    for weight, edit in repairs:
        if proof := reason_about(edit.link).prove():
            what = "the other direction" if edit.kind == "relation" else f"a change of one {edit.kind}"
            return Evidence(weight, f"it fails, and {what} makes it provable", edit, proof)
    if not names(link) and tally.fails:
        return Evidence(Weight.SURE, "it is false as a matter of arithmetic")
    if around.oddity:
        return Evidence(Weight.FAIR, f"it fails, and {around.oddity}")
    if not case.everywhere:
        return None
    if not case.is_equation:
        turned = any(edit.side is None for _, edit in repairs) and tally.fails and case.is_closed
        reason = "it fails at every scale, and the other direction holds in every sample"
        return Evidence(Weight.FAIR, reason) if turned and case.fails_at_all_scales else None
    if case.is_mirrored():
        return Evidence(Weight.GOOD, "it fails, and so does the link beside it, while the step over both is provable")
    if repairs and repairs[0][0] >= Weight.GOOD:
        return Evidence(Weight.FAIR, f"it fails, and with one {repairs[0][1].kind} changed it holds in every sample")
    plain = not is_opaque(link) and not any(_head(part) in AVERAGES for part in subterms(link))
    if case.is_closed and plain and around.neighbours and not around.doubtful and tally.fails:
        return Evidence(Weight.WEAK, "its sides have the same symbols, and differ almost everywhere")
    return None


class _Case:
    def __init__(
        self, link: Compare, reasoner: Reasoner, around: Surroundings, reason_about: Callable[[Term], Reasoner]
    ) -> None:
        self.link, self.whole, self.around, self.reason_about = link, reasoner.whole, around, reason_about
        self.unfolded, self.effort = self.whole.argument.unfolded, reasoner.effort
        # A fact that does not belong may hide what the others show, so the edits are tried where least is left over.
        failing = {each.argument.claim: each for each in reasoner.trials if each.tally.failing >= ENOUGH}
        best = sorted(
            failing.values(),
            key=lambda each: (
                _strangers(each),
                -len(each.grounds) * (each is self.whole),
                size(each.argument.claim.conclusion),
            ),
        )
        best = [each for each in best if _strangers(each) <= _MOST_STRANGERS][:_MOST_TRIALS]
        self.trial, self.trials = (
            self.whole,
            best or ([self.whole] if _strangers(self.whole) <= _MOST_STRANGERS else []),
        )
        self.is_equation = link.relations == ("==",)
        flat = any(_head(part) in _FLAT for part in subterms(link))
        self.everywhere = _failing(self.whole.tally) >= (_OFTEN if flat and self.is_equation else _NEARLY_ALL)
        self.is_closed = any(
            _unknowns(left) == _unknowns(right) for left, right in (link.sides, children(self.unfolded(link)))
        )

    def tally(self, statement: Term) -> Tally:
        return self.trial.samples.tally(self.trial.argument.unfolded(statement))

    def repairs(self) -> Iterator[tuple[int, Edit]]:
        """The edits that mend the link in the samples and would be evidence, with their weights."""
        work, found = sum(size(each.argument.claim.conclusion) for each in self.trials), 0
        for edit in islice(edits(self.link, self.others), min(_MOST_EDITS, _EDITING_WORK // work) if work else 1):
            self.effort.deadline.check()
            if self.mends(edit) and (
                weight := self.of_equation(edit) if self.is_equation else self.of_inequality(edit)
            ):
                yield weight - Weight.DOUBT * self.around.doubtful, edit
                if weight >= Weight.STRONG or (found := found + 1) > _MOST_REPAIRS:
                    return

    def mends(self, edit: Edit) -> bool:
        """If it does, `trial` is one in which it does."""
        if edit.side is None:
            return self.reason_about(edit.link).is_promising()
        for trial in self.trials:
            if trial.samples.tally(trial.argument.unfolded(edit.link)).holds:
                self.trial = trial
                return not self.whole.samples.tally(self.unfolded(edit.link)).fails
        return False

    @property
    def others(self) -> list[Term]:
        """The formulas nearby, from which a term may have been miscopied."""
        lines = [each.statement for each in self.whole.grounds if each.kind == "line" and each.statement]
        return [*(neighbour for neighbour, _ in self.around.neighbours), *lines[:1]]

    def of_equation(self, edit: Edit) -> Weight:
        if edit.kind in _TELLING and (self.everywhere or not self.around.doubtful):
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

    def of_inequality(self, edit: Edit) -> Weight:
        if edit.side is None:
            return Weight.STRONG
        if self.around.follows and edit.kind in ("variable", "term") and self.needs_no_line(edit.link):
            return Weight.NONE  # The edit has emptied the link, which was to follow from the statement before it.
        slack = op("abs", op("-", *edit.link.sides))
        change = op("abs", op("-", edit.link.sides[edit.side], self.link.sides[edit.side]))
        near = compare(slack, "<", op("*", rational(_NEARLY_TIGHT), change))
        equal = self.tally(compare(edit.link.sides[0], "==", edit.link.sides[1]))
        if not self.tally(near).holding:  # A loose inequality is mended by any large constant.
            return Weight.WEAK if self.around.follows and equal.holding and edit.kind == "variable" else Weight.NONE
        telling = edit.kind in _TELLING
        if self.around.follows and self.restates_fact(edit.link):
            return Weight.STRONG
        if telling and self.everywhere and self.fails_at_all_scales:
            return Weight.STRONG if equal.holding else Weight.GOOD
        if telling and self.restates_fact(edit.link):
            return Weight.GOOD
        if self.around.follows or (edit.kind != "term" and self.mends_neighbour(edit)):
            return Weight.FAIR
        # An inequality that is an identity once mended may just bound one factor, under a range that was missed.
        return Weight.WEAK if telling and equal.failing and self.is_closed else Weight.NONE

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
        reasoner = self.reason_about(link)
        return reasoner.trial(reasoner.choice(())).tally.holds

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
                if free.samples.tally(free.argument.unfolded(same_truth)).holds:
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


def _head(term: Term) -> str:
    return term.name if isinstance(term, Op) else term.kind if isinstance(term, Bind) else ""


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
        _head(part) in (*_VANISHING, "derivative")
        or (isinstance(part, Atom) and any(not names(each) for each in children(part)))
        for part in old ^ new
    )


def _unknowns(*terms: Term) -> set[Term]:
    """The unknowns, told apart by their arguments unless a binder governs those."""
    return {Var(atom.name) if binders and not isinstance(atom, Var) else atom for atom, binders in atoms(*terms)}


def _is_rounding(link: Compare, reasoner: Reasoner) -> bool:
    """Whether a decimal on one side of an equation is the other side to its last digit."""
    for side, other in (link.sides, link.sides[::-1]) if link.relations == ("==",) else ():
        value = as_fraction(side)
        if value is not None and value.denominator > 1 and _head(side) != "/":
            units = (Fraction(1, 10**digits) for digits in range(1, 30))
            unit = next((unit for unit in units if (value / unit).denominator == 1), Fraction(0))
            close = compare(op("abs", op("-", side, other)), "<", rational(unit))
            return reasoner.whole.samples.tally(reasoner.whole.argument.unfolded(close)).holds
    return False
