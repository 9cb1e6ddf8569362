"""What the search knows of a tactic."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from proofs_check.prover.structured.proofs import Proof


@dataclass(frozen=True)
class Tactic:
    """`run(proof, goal)` works on a copy of the proof, and succeeds if the goal is then a fact and it does not return
    False. `fits(proof, goal)` is a quick look at the goal's shape.

    The goal has a value. It is one comparison of numbers, other than !=, unless the tactic takes `any_goal`. A cost of
    0 is for a tactic that makes one smaller goal with nothing guessed, 1 to 3 for one with a few choices, and up to 6
    for a long shot. A tactic that `is_decisive` seldom fits in vain, so it needs its cost but does not spend it.
    Nor does one that `descends` to smaller goals, wherever a model is at hand to weed out the false ones.
    """

    name: str
    cost: int
    fits: Callable[[Proof, Any], object]
    run: Callable[[Proof, Any], object]
    any_goal: bool = False
    is_decisive: bool = False
    descends: bool = False
