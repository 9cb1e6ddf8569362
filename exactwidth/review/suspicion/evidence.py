"""Whether a link that fails is a slip. A missed fact also makes a link fail, so a counterexample is not enough.

The question is always what a missed fact would have to say. If the link were true beside its repair, a sign or a
constant would make no difference, which is absurd; but two names could well be equal, or a term could well vanish.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from exactwidth.review.arguing.grounds import Rewriting, unfolding
from exactwidth.review.arguing.instances import is_range
from exactwidth.review.arguing.matching import atoms, names
from exactwidth.review.arguing.proving import Proof, Reasoner
from exactwidth.review.suspicion.edits import Edit, edits
from proofs_check.api.terms import ONE, ZERO, as_fraction, compare, is_opaque
from proofs_check.kernel.terms import Call, Compare, Op, Term, Var, children, rational

_MOST_EDITS = 500
_MOST_STRANGERS = 2
_NEAREST = 4
_EDITING_SHARE = 0.25
_MOST_REPAIRS = 2
#: From this weight on, no earlier line could save the link without making its repair pointless.
SURE = 80
#: The share of samples in which a link must fail to be false "almost everywhere".
_NEARLY_ALL = 0.85
#: Kinds of edit that no missed fact could stand in for.
_TELLING = ("sign", "constant", "exponent", "relation")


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


def evidence(reasoner: Reasoner, around: Surroundings, reason_about: Callable[[Term], Reasoner]) -> Evidence | None:
    link, tally = reasoner.goal, reasoner.whole.tally
    if not isinstance(link, Compare) or not tally.failing or link.relations == ("!=",) or _is_rounding(link, reasoner):
        return None
    case = _Case(link, reasoner, around, reason_about)
    for count, (weight, edit) in enumerate(case.repairs()):
        if count < _MOST_REPAIRS and (proof := reason_about(edit.link).prove()):
            what = "the other direction" if edit.kind == "relation" else f"a change of one {edit.kind}"
            return Evidence(weight, f"it fails, and {what} makes it provable", edit, proof)
    if not names(link) and tally.fails:
        return Evidence(90, "it is false as a matter of arithmetic")
    if case.everywhere and case.is_mirrored():
        return Evidence(60, "it fails, and so does the link beside it, while the step over both is provable")
    if (
        case.everywhere
        and case.is_equation
        and case.is_closed
        and not is_opaque(link)
        and around.neighbours
        and not around.doubtful
        and tally.fails
    ):
        return Evidence(30, "its sides have the same symbols, and differ almost everywhere")
    return None


class _Case:
    def __init__(
        self, link: Compare, reasoner: Reasoner, around: Surroundings, reason_about: Callable[[Term], Reasoner]
    ) -> None:
        self.link, self.whole, self.around, self.reason_about = link, reasoner.whole, around, reason_about
        self.unfolded = unfolding([each.content for each in self.whole.grounds if isinstance(each.content, Rewriting)])
        tally = self.whole.tally
        self.everywhere = tally.failing >= _NEARLY_ALL * (tally.failing + tally.holding)
        self.is_equation = link.relations == ("==",)
        self.is_closed = any(
            _unknowns(left) == _unknowns(right) for left, right in (link.sides, children(self.unfolded(link)))
        )
        self.effort = reasoner.effort

    def holds(self, statement: Term) -> bool:
        return self.whole.samples.tally(self.unfolded(statement)).holds

    def repairs(self) -> Iterator[tuple[int, Edit]]:
        """The edits that mend the link in the samples and would be evidence, with their weights, the best first."""
        found = []
        # No small edit makes up for several symbols that one side lacks and no fact accounts for.
        sides = children(self.unfolded(self.link))
        stated = names(*(each for each in self.whole.argument.claim.given if not is_range(each)))
        strangers = len((names(sides[0]) ^ names(sides[1])) - stated)
        for edit in edits(self.link)[: _MOST_EDITS if strangers <= _MOST_STRANGERS else 1]:
            if self.effort.is_spent(_EDITING_SHARE):
                break
            holds = self.reason_about(edit.link).is_promising() if edit.kind == "relation" else self.holds(edit.link)
            if holds and (weight := self.weight(edit)):
                found.append((weight, edit))
                if self.is_equation or weight >= 60 or len(found) > _MOST_REPAIRS:
                    break
        yield from sorted(found, key=lambda pair: -pair[0])

    def weight(self, edit: Edit) -> int:
        doubt = 10 * self.around.doubtful
        if self.is_equation:
            if edit.kind in _TELLING and (self.everywhere or not doubt):
                return 90 - doubt
            if self.mends_neighbour(edit):
                return 80 - doubt
            if self.everywhere and not doubt and (self.is_closed or self.drops_plain_term(edit)):
                return 50
            return 40 if edit.kind in ("range", "index") and self.everywhere and not doubt else 0
        if edit.kind == "relation":
            return 70 - doubt
        if not self.is_tight(edit.link):
            return 0
        if self.around.follows and self.restates_fact(edit.link):
            return 75
        if edit.kind in _TELLING and self.everywhere:
            return 75 - doubt
        if edit.kind in _TELLING and self.restates_fact(edit.link) and (self.around.neighbours or not doubt):
            return 55 - doubt
        return 45 if self.mends_neighbour(edit) else 0

    def restates_fact(self, link: Compare) -> bool:
        """Whether the mended inequality holds exactly where one fact does, so that it uses that fact in full."""
        reasoner = self.reason_about(link)
        definitions = reasoner.of_kind("definition")
        for chosen in ((), definitions)[: 1 + bool(definitions)]:
            free = reasoner.trial(reasoner.choice(chosen))
            unfolded = unfolding([each.content for each in chosen if isinstance(each.content, Rewriting)])
            for line in reasoner.of_kind("line")[:_NEAREST] if free.tally.failing and free.tally.holding else ():
                if isinstance(fact := line.content, Compare):
                    same_truth = compare(Op("if", (link, ONE, ZERO)), "==", Op("if", (fact, ONE, ZERO)))
                    if free.samples.tally(unfolded(same_truth)).holds:
                        return True
        return False

    def is_tight(self, link: Compare) -> bool:
        """Whether the mended inequality is an equation in some samples. A loose one is mended by any large constant."""
        return self.whole.samples.tally(self.unfolded(compare(link.sides[0], "==", link.sides[1]))).holding > 0

    def mends_neighbour(self, edit: Edit) -> bool:
        for neighbour, side in self.around.neighbours:
            if side == edit.side:
                sides = (edit.link.sides[1], neighbour.sides[1]) if side else (neighbour.sides[0], edit.link.sides[0])
                mended = self.reason_about(Compare(sides, neighbour.relations))
                if (
                    sides[0] != sides[1]
                    and mended.whole.tally.holds
                    and not self.reason_about(neighbour).whole.tally.holds
                ):
                    return True
        return False

    def is_mirrored(self) -> bool:
        """Whether the side that two failing equations share is the odd one out, and has no symbol of its own."""
        for neighbour, side in self.around.neighbours:
            outer = (self.link.sides[0], neighbour.sides[1]) if side else (neighbour.sides[0], self.link.sides[1])
            if self.is_equation and neighbour.relations == ("==",) and names(self.link.sides[side]) <= names(*outer):
                over = self.reason_about(compare(outer[0], "==", outer[1]))
                if outer[0] != outer[1] and over.whole.tally.holds and over.prove():
                    return True
        return False

    def drops_plain_term(self, edit: Edit) -> bool:
        """Whether the sides differ by a term that has no cause to vanish, such as `d(x, y)`, in a chain that had it."""
        changed = _unknowns(self.link.sides[0]) ^ _unknowns(self.link.sides[1])
        plain = all(isinstance(argument, Var) for atom in changed for argument in children(atom))
        carried = any(changed <= _unknowns(neighbour.sides[side]) for neighbour, side in self.around.neighbours)
        return edit.kind == "term" and plain and carried and any(isinstance(atom, Call) for atom in changed)


def _unknowns(term: Term) -> set[Term]:
    """The unknowns, told apart by their arguments unless a binder governs those."""
    return {Var(atom.name) if binders and not isinstance(atom, Var) else atom for atom, binders in atoms(term)}


def _is_rounding(link: Compare, reasoner: Reasoner) -> bool:
    """Whether a decimal on one side of an equation is the other side to its last digit."""
    for side, other in (link.sides, link.sides[::-1]):
        value = as_fraction(side)
        if (
            link.relations == ("==",)
            and value is not None
            and value.denominator > 1
            and not (isinstance(side, Op) and side.name == "/")
        ):
            unit = next(
                (
                    rational(value / value / 10**digits)
                    for digits in range(1, 30)
                    if (value * 10**digits).denominator == 1
                ),
                rational(0),
            )
            close = compare(Op("abs", (Op("-", (side, other)),)), "<", unit)
            rules = [each.content for each in reasoner.whole.grounds if isinstance(each.content, Rewriting)]
            return reasoner.whole.samples.tally(unfolding(rules)(close)).holds
    return False
