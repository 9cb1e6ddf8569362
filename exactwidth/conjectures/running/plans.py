"""The scope of a search: which family and sizes, whether it can finish, and the shards that make it up."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

from exactwidth.conjectures.backends.predicates import Predicate
from exactwidth.conjectures.backends.real_metrics import Query, patterns
from exactwidth.conjectures.backends.smt import Unsupported
from exactwidth.conjectures.language import costs
from exactwidth.conjectures.language.cases import Tally
from exactwidth.conjectures.language.conjecture import Conjecture
from exactwidth.conjectures.language.costs import SECOND
from exactwidth.conjectures.running.shards import Queries, Shard, Sweep, Walk
from finite_spaces import FiniteSpace
from finite_spaces.api.enumeration import Family, Graphs, IntegerMetrics, Listed, Trees, list_spaces, read_spaces
from proofs_check.deadline import Deadline, OutOfTime
from proofs_check.errors import InputError

Over = str | PathLike[str] | FiniteSpace | Iterable[Any] | None

MOST_POINTS, MOST_GRAPH_POINTS, LARGEST_LIMIT = 62, 9, 1000
_MOST_LABELLINGS = 2**24
_TRIAL_SECONDS = 5
_SHARD, _PREDICATE, _TRY = SECOND // 5, SECOND // 1000, SECOND // 2000
_SPACES_A_SHARD, _ENTRIES_A_SHARD, _TRIES_A_WALK = 4000, 2**21, 250
#: Small integer metrics go before the solver: they give the tightest case, and most witnesses.
_SCOUTS, _SCOUTED_POINTS = IntegerMetrics(3), 4


@dataclass(frozen=True)
class Plan:
    subject: Conjecture | Predicate
    #: None stands for all real metrics.
    family: Family | None
    sizes: tuple[int, ...]
    random_sizes: range = range(0)
    tries: int = 0
    seed: int = 0
    #: Whether the solver was chosen unasked for a claim that it may be unable to decide.
    hopeful: bool = False

    @property
    def family_name(self) -> str:
        return "real metrics" if self.family is None else self.family.name

    def levels(self, sizes: Iterable[int]) -> Iterator[tuple[int, int]]:
        """Each size with each number of classes that it can have."""
        subject = self.subject
        for size in sizes:
            if isinstance(subject, Predicate) or not subject.has_classes:
                yield size, 2
            else:
                yield from ((size, count) for count in subject.class_counts if size >= subject.fewest_points(count))

    def units(self, size: int, class_count: int) -> int:
        """About how many spaces, or queries of the solver, one level has."""
        if self.family is not None:
            return self.family.estimate(size)
        return costs.query_count(self._conjecture, size, class_count)

    def unit_cost(self, size: int, class_count: int) -> int:
        if isinstance(self.subject, Predicate):
            return _PREDICATE
        return (costs.query_cost if self.family is None else costs.space_cost)(self.subject, size, class_count)

    def cost(self) -> int:
        exhaustive = sum(self.units(*level) * self.unit_cost(*level) for level in self.levels(self.sizes))
        if isinstance(self.subject, Conjecture):
            exhaustive += sum(costs.operations(self.subject, *level) for level in self.levels(self.sizes)) * costs.STEP
        return exhaustive + len(list(self.levels(self.random_sizes))) * self.tries * _TRY

    def seconds(self) -> int:
        """A rough time for one process."""
        return self.cost() // SECOND

    def share(self, tally: Tally) -> float:
        """About what share of the cost the first shards make up, if this is their tally."""
        done, left = tally.tried * _TRY, tally.spaces
        for level in self.levels(self.sizes):
            units = min(left, self.units(*level))
            done, left = done + units * self.unit_cost(*level), left - units
        return min(done / max(self.cost(), 1), 1)

    @property
    def _conjecture(self) -> Conjecture:
        if isinstance(self.subject, Predicate):
            raise InputError("a Python predicate cannot go to the solver; search over graphs, trees or integer:K")
        return self.subject

    def shards(self) -> Iterator[Shard]:
        """Smaller spaces first. The shards depend on the claim and the scope, and never on who will run them."""
        for size, class_count in self.levels(self.sizes):
            if self.family is not None:
                yield from self._sweeps(size, class_count, self.family)
                continue
            scouts = replace(self, family=_SCOUTS)
            laborious = self._conjecture.has_variables and costs.operations(self._conjecture, size, class_count) > 200
            if size <= _SCOUTED_POINTS - laborious and scouts.unit_cost(size, class_count) < SECOND // 50:
                yield from (replace(each, scout=True) for each in scouts._sweeps(size, class_count, _SCOUTS))
            orbits = patterns(self._conjecture, size, class_count)
            step = min(max(_SHARD // self.unit_cost(size, class_count), 1), 8)
            while some := tuple(islice(orbits, step)):
                yield Queries(size, class_count, some, self._conjecture)
        family = self.family if isinstance(self.family, Graphs | Trees | IntegerMetrics) else IntegerMetrics(12)
        for size, class_count in self.levels(self.random_sizes):
            for done in range(0, self.tries, _TRIES_A_WALK):
                seed, tries = (self.seed, size, class_count, done), min(_TRIES_A_WALK, self.tries - done)
                yield Walk(size, class_count, family, seed, tries, self.random_sizes.start)

    def _sweeps(self, size: int, class_count: int, family: Family) -> Iterator[Sweep]:
        cost, rows = self.unit_cost(size, class_count), self.labellings(size, class_count)
        spaces = max(1, min(_SHARD // cost, _SPACES_A_SHARD, _ENTRIES_A_SHARD // size**2))
        step = math.ceil(rows / min(max(cost // _SHARD, 1), math.ceil(rows / 256)))
        for block in family.blocks(size, spaces):
            for start in range(0, rows, step):
                yield Sweep(size, class_count, block, range(start, min(start + step, rows)))

    def labellings(self, size: int, class_count: int) -> int:
        return 1 if isinstance(self.subject, Predicate) else costs.labelling_count(self.subject, size, class_count)


def plan_search(
    subject: Conjecture | Predicate,
    *,
    over: Over = None,
    min_points: int = 2,
    max_points: int | None = None,
    random_points: int | None = None,
    tries: int = 1000,
    seed: int = 0,
    timeout: float = 60,
    reach: float = 1,
) -> Plan:
    """Settle the scope, or raise InputError. `reach` is how many processes' worth of `timeout` the search can have."""
    _check_counts(min_points=min_points, max_points=max_points, random_points=random_points, tries=tries, seed=seed)
    if not (isinstance(timeout, int | float) and 0 < timeout < math.inf):
        raise InputError(f"--timeout is {timeout!r}; give a positive number of seconds")
    if max_points is not None and max_points < min_points:
        raise InputError(
            f"--max-points {max_points} is below --min-points {min_points}; raise the one or lower the other"
        )
    family = _family(over, Deadline.after(timeout))
    plan, usual = Plan(subject, family, ()), 5
    if family is None:
        plan, usual = _for_solver(plan, over is not None, timeout)
    if isinstance(plan.family, Listed):
        sizes = tuple(n for n in plan.family.sizes() if min_points <= n and (max_points is None or n <= max_points))
    else:
        usual = 7 if plan.family == Graphs() else 10 if plan.family == Trees() else usual
        least = min(min_points, MOST_POINTS + 1)
        sizes = tuple(range(least, min(max_points or _usual_most(plan, least, usual), MOST_POINTS + 1) + 1))
    plan = replace(plan, sizes=sizes)
    if not list(plan.levels(sizes)):
        raise InputError(_empty_scope(plan))
    _refuse_if_too_large(plan, seconds := max(600, 10 * timeout * reach))
    if random_points is None:
        return plan
    if isinstance(plan.family, Listed) or not sizes[-1] < random_points <= MOST_POINTS:
        raise InputError(
            f"--random-points {random_points} must be above the {sizes[-1]} points that are searched in full and at "
            f"most {MOST_POINTS}, and it needs graphs, trees, integer:K or metrics"
        )
    if not _can_try_subsets(plan, random_points, seconds):
        subsets = about(costs.subset_count(plan._conjecture, random_points))
        raise InputError(
            f"--random-points {random_points}: each space has about {subsets} subsets to try; use fewer points"
        )
    return replace(plan, random_sizes=range(sizes[-1] + 1, random_points + 1), tries=tries, seed=seed)


def _can_try_subsets(plan: Plan, size: int, seconds: float) -> bool:
    """Whether the subsets of even one space of this size leave time to recheck a case."""
    subject = plan.subject
    if isinstance(subject, Predicate) or "subsets" not in subject.vocabulary:
        return True
    return costs.operations(subject, size, subject.class_counts[-1]) * costs.STEP <= seconds * SECOND


def _check_counts(**counts: int | None) -> None:
    for name, count in counts.items():
        least = 0 if name == "seed" else 1
        if count is not None and (isinstance(count, bool) or not isinstance(count, int) or count < least):
            raise InputError(f"--{name.replace('_', '-')} is {count!r}; give a whole number of at least {least}")


def _family(over: Over, deadline: Deadline) -> Family | None:
    if over is None or over == "metrics":
        return None
    if isinstance(over, FiniteSpace) or hasattr(over, "is_directed"):
        return list_spaces([over], deadline.check)
    if not isinstance(over, str | PathLike):
        if not isinstance(over, Iterable):
            raise InputError(f"over is {over!r}; give the name of a family, a file, or a list of spaces or graphs")
        return list_spaces(over, deadline.check)
    if over in ("graphs", "trees"):
        return Graphs() if over == "graphs" else Trees()
    if limit := re.fullmatch(r"integer:([0-9]{1,9})", str(over)):
        if not 1 <= int(limit[1]) <= LARGEST_LIMIT:
            raise InputError(f"--over {over}: K goes from 1 to {LARGEST_LIMIT}; for any distances, use --over metrics")
        return IntegerMetrics(int(limit[1]))
    if over != "-" and not (str(over) and Path(over).exists()):
        raise InputError(
            f"--over {over}: there is no such family or file; use graphs, trees, integer:K (such as integer:3), "
            "metrics, a file of spaces, or - for graph6 on standard input"
        )
    return read_spaces(Path(over), deadline.check)


def _for_solver(plan: Plan, asked: bool, timeout: float) -> tuple[Plan, int]:
    """The plan over all real metrics if the claim compiles, or else over small integers; and its usual size."""
    if isinstance(plan.subject, Predicate) and not asked:
        return replace(plan, family=Graphs()), 7
    conjecture = plan._conjecture
    class_count = conjecture.class_counts[0]
    size = max(3, len(conjecture.points), conjecture.fewest_points(class_count))
    brief = Deadline.after(min(_TRIAL_SECONDS, timeout))
    try:
        if costs.operations(conjecture, size, class_count) > 50_000:
            raise Unsupported("binders with so many members")
        trials = (
            Query(conjecture, size, class_count, pattern, brief)
            for pattern in islice(patterns(conjecture, size, class_count), 40)
        )
        # The first pattern that can meet the hypotheses shows what the solver would be given.
        script = next((query.script for query in trials if query.met and any(query.goals.values())), None)
        if "function_cover" in conjecture.vocabulary:
            raise Unsupported("function_cover")
    except OutOfTime:
        return plan if asked else replace(plan, family=IntegerMetrics(3)), 4
    except Unsupported as error:
        if asked:
            raise InputError(
                f"--over metrics: the solver cannot take {error}; use --over integer:3 or graphs"
            ) from None
        return replace(plan, family=IntegerMetrics(3)), 5
    hard = script is not None and (script.nonlinear or script.has_integers or script.loosened)
    usual = 4 if hard else 5 if conjecture.vocabulary & {"cover", "packing", "subsets", "doubling", "vc_balls"} else 6
    return replace(plan, hopeful=hard and not asked), usual


def _usual_most(plan: Plan, min_points: int, usual: int) -> int:
    """The usual largest size, lowered while that would be slow, but leaving room for the classes and named points."""
    subject, least = plan.subject, min_points
    if isinstance(subject, Conjecture):
        least = max(least, subject.fewest_points(subject.class_counts[-1]))
        usual = max(usual, len(subject.points))
    most = max(usual, least + 1 if least > min_points else least)
    while most > least and replace(plan, sizes=(most,)).seconds() >= 10:
        most -= 1
    return most


def _empty_scope(plan: Plan) -> str:
    if plan.sizes and isinstance(plan.subject, Conjecture):
        count = plan.subject.class_counts[0]
        return (
            f"no space of at most {plan.sizes[-1]} points has {count} classes that are not empty; raise --max-points "
            f"to {count} or more, or allow empty classes with --empty-classes"
        )
    sizes = plan.family.sizes() if isinstance(plan.family, Listed) else []
    if not sizes:
        return f"there are no {plan.family_name}; give at least one space"
    return f"the {plan.family_name} have {sizes[0]} to {sizes[-1]} points; set --min-points and --max-points to fit"


def _refuse_if_too_large(plan: Plan, seconds: float) -> None:
    def fits(most: int) -> bool:
        part = replace(plan, sizes=tuple(size for size in plan.sizes if size <= most))
        if plan.family == Graphs() and most > MOST_GRAPH_POINTS:
            return False
        if most > MOST_POINTS and not isinstance(plan.family, Listed):
            return False
        many = plan.family is not None and any(plan.labellings(*at) > _MOST_LABELLINGS for at in part.levels([most]))
        return not many and part.seconds() <= seconds

    size = next((size for size in plan.sizes if not fits(size)), None)
    if size is None:
        return
    most, class_count = list(plan.levels(plan.sizes))[-1]
    count, rows = plan.units(most, class_count), plan.labellings(most, class_count)
    what = "queries of the solver" if plan.family is None else plan.family_name
    subsets = costs.subset_count(plan.subject, most) if isinstance(plan.subject, Conjecture) else 0
    parts = [f"{about(rows)} labellings"] * (rows > 1 and plan.family is not None)
    parts += [f"about {about(subsets)} subsets to try"] * (subsets > 0)
    each = f", each with {' and '.join(parts)}" if parts else ""
    amount = (
        f"the list has {count:,}"
        if isinstance(plan.family, Listed)
        else f"there are an estimated {about(count)} {what}"
    )
    mends = [f"use --max-points {size - 1}" if size > plan.sizes[0] else "use fewer points or a smaller claim"]
    if plan.family == Graphs() and size > MOST_GRAPH_POINTS:
        mends.append("pipe graphs from geng into --over -")
    elif plan.seconds() < 30 * 86400 and most <= MOST_POINTS and rows <= _MOST_LABELLINGS:
        mends.append(f"allow more time with --timeout {2 * plan.seconds()} and --jobs")
    if not isinstance(plan.family, Listed) and _can_try_subsets(plan, most, seconds):
        mends.append(f"sample the larger sizes with --random-points {min(most, MOST_POINTS)}")
    raise InputError(f"the scope is too large to finish: on {most} points alone {amount}{each}; " + ", or ".join(mends))


def about(count: int) -> str:
    """A count in full while it is short, and otherwise to two figures."""
    if count < 10**13:
        return f"{count:,}"
    digits = int(math.log10(count))
    return f"{count // 10 ** (digits - 1) / 10:.1f}e{digits}"
