"""The words for what a search covered. They claim no more than was done."""

from collections.abc import Sequence

from exactwidth.conjectures.language.cases import SAMPLED, Tally
from exactwidth.conjectures.language.conjecture import Conjecture
from exactwidth.conjectures.running.plans import Plan
from finite_spaces.api.enumeration import Listed
from finite_spaces.api.numbers import counted


def scope(plan: Plan, tally: Tally, unfinished: int | None, refuted: bool) -> str:
    """The scope of a search that stopped among the spaces with `unfinished` points, or ran to its end."""
    sizes = sorted({size for size, _ in plan.levels(plan.sizes)})
    done = [size for size in sizes if unfinished is None or size < unfinished]
    name = f"the {plan.family_name}" if isinstance(plan.family, Listed) else plan.family_name
    parts = [f"all {name} on {_points(done)}"] if done else []
    if len(done) < len(sizes):
        last = _points(sizes[len(done) :][:1])
        extent = "until a witness" if refuted else "in part"
        parts = [f"{parts[0]}, then on {last} {extent}" if done else f"{name} on {last}, {extent}"]
    if tally.undecided:
        what = "undecided pattern" if plan.family is None else "undecided case"
        parts[0] += f", but for {counted(tally.undecided, what)}"
    if isinstance(plan.subject, Conjecture):
        variables = _variables(plan, plan.subject, tally) if done else None
        parts += filter(None, (_classes(plan.subject), variables))
    if tally.tried:
        reached = [size for size in plan.random_sizes if unfinished is None or size <= max(unfinished, sizes[-1] + 1)]
        spaces = "spaces" if plan.family is not None else "integer metrics"
        parts.append(
            f"then a random and local search of {tally.tried:,} {spaces} on {_points(reached)} "
            f"(seed {plan.seed}), which is not exhaustive"
        )
    return "; ".join(parts)


def _points(sizes: Sequence[int]) -> str:
    span = str(sizes[0]) if len(sizes) == 1 else f"{sizes[0]} to {sizes[-1]}"
    return "1 point" if span == "1" else f"{span} points"


def _listed(words: Sequence[str], joiner: str) -> str:
    return words[0] if len(words) == 1 else f"{', '.join(words[:-1])} {joiner} {words[-1]}"


def _classes(conjecture: Conjecture) -> str | None:
    if not conjecture.has_classes:
        return None
    classes = f"{_listed(list(map(str, conjecture.class_counts)), 'or')} classes"
    if not conjecture.has_classifier and "function_cover" not in conjecture.vocabulary:
        return classes
    empty = {
        "forbid": "none empty",
        "infinite": "an empty one infinitely far",
        "diameter": "an empty one at the diameter",
    }
    return f"{classes}, {empty[conjecture.empty_classes]}"


def _variables(plan: Plan, conjecture: Conjecture, tally: Tally) -> str | None:
    names = [*conjecture.variables, *conjecture.sequences]
    if not names:
        return None
    if SAMPLED in tally.methods:
        return f"{_listed(names, 'and')} only sampled, at and between breakpoints and on a grid"
    kinds = [("integer", [name for name in names if conjecture.is_integer(name)])]
    kinds.insert(0, ("real", [name for name in names if not conjecture.is_integer(name)]))
    every = " and ".join(f"every {kind} {', '.join(some)}" for kind, some in kinds if some)
    methods = sorted(tally.methods, key=str.lower)
    return f"{every}, by {_listed(methods, 'and')}" if methods and plan.family is not None else every
