"""What a theorem rests on, found by following `uses` and putting each repair in the place of the step that it mends."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter

from exactwidth.audits.steps import HOLDING, TRUSTED, Step


@dataclass(frozen=True)
class Support:
    """The ids of the steps under a theorem, itself included, by what became of them.

    `repaired` pairs a step with its repair, which is also among those that hold or are trusted. `edges` runs from a
    step to each one that it uses, and from a repaired step to its repair.
    """

    theorem: str
    holding: tuple[str, ...]
    trusted: tuple[str, ...]
    repaired: tuple[tuple[str, str], ...]
    open: tuple[str, ...]
    edges: tuple[tuple[str, str], ...]

    @property
    def status(self) -> str:
        return "open" if self.open else "repaired" if self.repaired else "relies" if self.trusted else "holds"

    def to_json(self) -> dict[str, object]:
        return {
            "id": self.theorem,
            "status": self.status,
            "holding": list(self.holding),
            "trusted": list(self.trusted),
            "repaired": dict(self.repaired),
            "open": list(self.open),
        }


def dependencies(steps: Iterable[Step]) -> dict[str, list[str]]:
    """For each id, the steps that it uses and those that repair it."""
    graph: dict[str, list[str]] = {}
    for step in steps:
        graph.setdefault(step.id, []).extend(step.uses)
        if step.repairs is not None:
            graph.setdefault(step.repairs, []).append(step.id)
    return graph


def find_supports(steps: Sequence[Step], verdicts: Mapping[str, str]) -> tuple[Support, ...]:
    """The support of each theorem that was run. A step with no verdict counts as unknown."""
    by_id = {step.id: step for step in steps}
    theorems = [step for step in steps if step.kind == "theorem" and step.id in verdicts]
    verdicts = {name: verdicts.get(name, "unknown") for name in by_id}
    repairs = _best_repairs(by_id, verdicts)
    position = {step.id: index for index, step in enumerate(steps)}
    return tuple(_follow(theorem, by_id, verdicts, repairs, position) for theorem in theorems)


def _best_repairs(by_id: Mapping[str, Step], verdicts: Mapping[str, str]) -> dict[str, str]:
    """For each step that no machine confirmed, a repair that holds, or failing that one that is cited or argued."""
    chosen: dict[str, str] = {}
    strength: dict[str, int] = {}
    graph = dependencies(by_id.values())
    for name in TopologicalSorter(graph).static_order():
        strength[name] = 2 if verdicts[name] in HOLDING else 1 if verdicts[name] in TRUSTED else 0
        offers = [other for other in graph[name] if by_id[other].repairs == name and strength[other]]
        if offers and verdicts[name] not in HOLDING:
            chosen[name] = max(offers, key=strength.__getitem__)
            strength[name] = strength[chosen[name]]
    return chosen


def _follow(
    theorem: Step,
    by_id: Mapping[str, Step],
    verdicts: Mapping[str, str],
    repairs: Mapping[str, str],
    position: Mapping[str, int],
) -> Support:
    below: dict[str, tuple[str, ...]] = {}
    waiting = [theorem.id]
    while waiting:
        if (name := waiting.pop()) not in below:
            below[name] = (repairs[name],) if name in repairs else _uses(by_id[name], by_id)
            waiting.extend(below[name])
    names = sorted(below, key=position.__getitem__)
    # A theorem with no claim of its own is nothing but the steps that it lists.
    standing = [name for name in names if name not in repairs and not by_id[name].is_assembly]
    return Support(
        theorem.id,
        holding=tuple(name for name in standing if verdicts[name] in HOLDING),
        trusted=tuple(name for name in standing if verdicts[name] in TRUSTED),
        repaired=tuple((name, repairs[name]) for name in names if name in repairs),
        open=tuple(name for name in standing if verdicts[name] not in HOLDING + TRUSTED),
        edges=tuple((name, other) for name in names for other in below[name]),
    )


def _uses(step: Step, by_id: Mapping[str, Step]) -> tuple[str, ...]:
    """A repair that lists no steps of its own rests on those of the step that it replaces."""
    while not step.uses and step.repairs is not None:
        step = by_id[step.repairs]
    return step.uses
