"""The names that a tactic needs, under their import path in release 0.1."""

from proofs_check.prover.engine.goals import Goal, Step, Tactic, Task

__all__ = ["Goal", "Step", "Tactic", "Task"]
