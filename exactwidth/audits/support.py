"""What a theorem rests on, found by following `uses`. A repair or a general proof takes the place of its step."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter

from exactwidth.audits.steps import HOLDING, TRUSTED, Step

_STRENGTHS = {"proved": 3, "checked": 2, **dict.fromkeys(TRUSTED, 1)}


@dataclass(frozen=True)
class Support:
    """The ids of the steps under a theorem, itself included, by what became of them.

    `repaired` pairs a step with its repair, and `generalised` with its general proof. Those are also among the steps
    that hold or are trusted. `edges` runs from a step to each one that it uses, or to the one that takes its place.
    `unproved` has the checked and argued steps that no proof or citation covers. A theorem that lists steps is not
    among them: that it follows from its steps is never checked.
    """

    theorem: str
    holding: tuple[str, ...]
    trusted: tuple[str, ...]
    repaired: tuple[tuple[str, str], ...]
    open: tuple[str, ...]
    edges: tuple[tuple[str, str], ...]
    generalised: tuple[tuple[str, str], ...] = ()
    unproved: tuple[str, ...] = ()
    #: Whether it rests on proved steps, and on nothing else but citations.
    rests_on_proofs: bool = False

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

    def basis_to_json(self) -> dict[str, object]:
        return {
            "generalised": dict(self.generalised),
            "unproved": list(self.unproved),
            "rests_on_proofs": self.rests_on_proofs,
        }


def dependencies(steps: Iterable[Step]) -> dict[str, list[str]]:
    """For each id, the steps that it uses and those that repair or generalise it."""
    graph: dict[str, list[str]] = {}
    for step in steps:
        graph.setdefault(step.id, []).extend(step.uses)
        for other in filter(None, (step.repairs, step.generalises)):
            graph.setdefault(other, []).append(step.id)
    return graph


def reached(graph: Mapping[str, Iterable[str]], starts: Iterable[str]) -> set[str]:
    """The starts and all that the graph leads to from them."""
    found, waiting = set[str](), list(starts)
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            waiting += graph[name]
    return found


def find_supports(steps: Sequence[Step], verdicts: Mapping[str, str]) -> tuple[Support, ...]:
    """The support of each theorem that was run. A step with no verdict counts as unknown."""
    by_id = {step.id: step for step in steps}
    theorems = [step for step in steps if step.kind == "theorem" and step.id in verdicts]
    verdicts = {name: verdicts.get(name, "unknown") for name in by_id}
    proofs = {
        step.generalises: step.id
        for step in reversed(steps)
        if step.generalises and verdicts[step.id] == "proved" and verdicts[step.generalises] in HOLDING + TRUSTED
    }
    repairs = _best_repairs(by_id, verdicts | dict.fromkeys(proofs, "proved"))
    position = {step.id: index for index, step in enumerate(steps)}
    return tuple(_follow(theorem, by_id, verdicts, repairs, proofs, position) for theorem in theorems)


def _best_repairs(by_id: Mapping[str, Step], verdicts: Mapping[str, str]) -> dict[str, str]:
    """For each step that no machine confirmed, its best repair: proved, or else checked, or else cited or argued."""
    chosen: dict[str, str] = {}
    strength: dict[str, int] = {}
    graph = dependencies(by_id.values())
    for name in TopologicalSorter(graph).static_order():
        strength[name] = _STRENGTHS.get(verdicts[name], 0)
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
    proofs: Mapping[str, str],
    position: Mapping[str, int],
) -> Support:
    below: dict[str, tuple[str, ...]] = {}
    waiting, replaced = [theorem.id], {**repairs, **proofs}
    while waiting:
        if (name := waiting.pop()) not in below:
            below[name] = (replaced[name],) if name in replaced else _uses(by_id[name], by_id)
            waiting.extend(below[name])
    names = sorted(below, key=position.__getitem__)
    # A theorem with no claim of its own is nothing but the steps that it lists.
    standing = [name for name in names if name not in repairs and not by_id[name].is_assembly]
    uncited = {name: () if verdicts[name] == "cited" and name not in replaced else below[name] for name in names}
    uncovered = reached(uncited, [theorem.id]) - set(proofs)
    bare = [name for name in standing if name in uncovered and not (by_id[name].kind == "theorem" and below[name])]
    unproved = tuple(name for name in bare if verdicts[name] in ("checked", "argued"))
    failing = tuple(name for name in standing if verdicts[name] not in HOLDING + TRUSTED)
    return Support(
        theorem.id,
        holding=tuple(name for name in standing if verdicts[name] in HOLDING),
        trusted=tuple(name for name in standing if verdicts[name] in TRUSTED and name not in proofs),
        repaired=tuple((name, repairs[name]) for name in names if name in repairs),
        open=failing,
        edges=tuple((name, other) for name in names for other in below[name]),
        generalised=tuple((name, proofs[name]) for name in names if name in proofs),
        unproved=unproved,
        rests_on_proofs=not (failing or unproved) and any(verdicts[name] == "proved" for name in uncovered),
    )


def _uses(step: Step, by_id: Mapping[str, Step]) -> tuple[str, ...]:
    """A repair that lists no steps of its own rests on those of the step that it replaces."""
    while not step.uses and step.repairs is not None:
        step = by_id[step.repairs]
    return step.uses
