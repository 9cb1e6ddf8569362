"""What a proof may rest on, and the claim that a choice of such grounds makes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from exactwidth.review.arguing.matching import names, same, same_statement
from exactwidth.review.arguing.side_conditions import definedness, existence, positivity, stated_positive
from exactwidth.review.arguing.unfolding import Rewriting, Unfolding
from exactwidth.review.tasks import FUNCTION_KINDS
from proofs_check.api.terms import negation
from proofs_check.kernel.terms import Bind, Claim, Compare, Op, Term, subterms

DECLARED = ("integers", "random", "events", "vectors", "matrices", "sets", "large", "standard")


@dataclass(frozen=True)
class Positive:
    """The side condition that a name is positive, wherever the claim has it."""

    name: str


@dataclass(frozen=True)
class Property:
    """That a function is convex, a metric and so on, or with the `kind` "independent" that variables are."""

    kind: str
    names: tuple[str, ...]


@dataclass(frozen=True)
class Ground:
    """`source` is the position of the fact that it comes from. `assumes` is what its use takes for granted.

    A "range" bounds one unknown or gives it a property, and is cheap to carry. A "line" is any other statement.
    """

    content: Term | Rewriting | Positive | Property
    kind: Literal["range", "definition", "line", "side condition"]
    source: int | None = None
    assumes: tuple[str, ...] = ()
    cited: bool = False
    #: Whether it is a line with only the link's own unknowns.
    native: bool = False

    @property
    def statement(self) -> Term | None:
        content = self.content
        if isinstance(content, Rewriting):
            return content.equation
        return None if isinstance(content, Positive | Property) else content


@dataclass(frozen=True)
class Argument:
    """A claim, and those of its hypotheses that the text does not state. `unfolded` applies its equations."""

    claim: Claim
    side_conditions: tuple[Term, ...]
    unfolded: Unfolding = field(compare=False)


def _apart(rules: Sequence[Rewriting]) -> tuple[list[Rewriting], list[Term]]:
    """The rules that can be applied together. One that replaces what another does, or undoes it, stays an equation."""
    kept: list[Rewriting] = []
    equations = []
    for rule in rules:
        brought = Unfolding(kept)(rule.new)
        if any(same(rule.old, part) for part in (*subterms(brought), *(other.old for other in kept))):
            equations.append(rule.equation)
        else:
            kept.append(rule)
    return kept, equations


def _says_nothing(statement: Term) -> bool:
    match statement:
        case Bind("all", _, _, body, _) | Op("or", (*_, body)):
            return _says_nothing(body)
        case Compare((left, right), ("==" | "<=" | ">=",)):
            return same(left, right)
    return isinstance(statement, Op) and statement.name == "in" and statement.args[1] in (Op("reals"), Op("vectors"))


def _unguarded(statement: Term, known: Sequence[Term]) -> Term:
    """Without those of its conditions that are known to hold."""
    if not (isinstance(statement, Op) and statement.name == "or"):
        return statement
    cases = [case for case in statement.args[:-1] if not any(same_statement(negation(case), each) for each in known)]
    return Op("or", (*cases, statement.args[-1])) if cases else statement.args[-1]


def argument(goal: Term, grounds: Sequence[Ground], sorts: Claim) -> Argument:
    """The claim that the goal follows from the grounds. `sorts.given` is what the reading itself supposes."""
    contents = [ground.content for ground in grounds]
    rules, equations = _apart([content for content in contents if isinstance(content, Rewriting)])
    unfolded = Unfolding(rules)
    goal = unfolded(goal)
    asked = [each.statement for each in grounds if each.kind == "side condition" and each.statement]
    stated = [each for each in contents if not isinstance(each, Rewriting | Positive | Property) and each not in asked]
    stated += equations
    stated = [each for each in map(unfolded, stated) if not _says_nothing(each)]
    needs = [unfolded(need) for each in contents if isinstance(each, Rewriting) for need in each.needs]
    present = names(goal, *stated, *needs)
    stated += [each for each in sorts.given if names(each) <= present]
    properties = [each for each in contents if isinstance(each, Property)]
    positive = {each.name for each in contents if isinstance(each, Positive)} & present
    side = positivity(positive, [goal, *stated], sorts)
    side += needs + asked + definedness(goal, positive | stated_positive(stated), sorts) + existence(goal, sorts)
    side = [each for each in dict.fromkeys(side) if not any(same_statement(each, other) for other in stated)]
    stated = [_unguarded(each, (*side, *stated)) for each in stated]
    kinds = {name: each.kind for each in properties if each.kind in FUNCTION_KINDS for name in each.names}
    functions = tuple((name, kinds.get(name, kind)) for name, kind in sorts.functions)
    groups = (*sorts.independent, *(each.names for each in properties if each.kind == "independent"))
    claim = about(goal, (*side, *stated), replace(sorts, functions=functions, independent=groups))
    return Argument(claim, tuple(side), unfolded)


def about(goal: Term, given: Sequence[Term], sorts: Claim) -> Claim:
    """The claim, with the sorts of its own names only."""
    present = names(goal, *given)

    def kept(declared: Iterable[str]) -> tuple[str, ...]:
        return tuple(name for name in declared if name in present)

    groups = (kept(name for name in group if name in sorts.random) for group in sorts.independent)
    return Claim(
        goal,
        tuple(dict.fromkeys(given)),
        functions=tuple(pair for pair in sorts.functions if pair[0] in present),
        independent=tuple(dict.fromkeys(filter(None, groups))),
        spellings=sorts.spellings,
        **{key: kept(getattr(sorts, key)) for key in DECLARED},  # type: ignore[arg-type]
    )
