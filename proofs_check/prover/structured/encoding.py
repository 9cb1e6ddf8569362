"""Writing a proof as the JSON that docs/certificates.md specifies."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any

from proofs_check.kernel.analysis.orders import Constants
from proofs_check.kernel.analysis.paths import Path
from proofs_check.kernel.logic.certificates import BY_CONSTANTS, BY_PATH, CLAIM, FORMAT, NODES, STEPS
from proofs_check.kernel.logic.steps import Step
from proofs_check.kernel.polynomials import number_text
from proofs_check.kernel.terms import Claim

_ROWS = {kind: (name, shapes) for name, (kind, shapes) in (*STEPS.items(), *NODES.items())}


def certificate(claim: Claim, steps: Sequence[Step]) -> dict[str, Any]:
    return _written(claim, "proof", {"steps": ["step"]}, [steps])


def with_constants(claim: Claim, constants: Constants, proof: dict[str, Any]) -> dict[str, Any]:
    return _written(claim, "proof", BY_CONSTANTS, [vars(constants).values(), proof])


def with_path(claim: Claim, path: Path, proof: dict[str, Any] | None) -> dict[str, Any]:
    estimates = [(part, *estimate) for part, estimate in path.estimates.items()]
    return _written(claim, "path", BY_PATH, [path.values.items(), path.link, estimates, path.start, proof])


def _written(claim: Claim, kind: str, shapes: Mapping[str, object], values: Sequence[object]) -> dict[str, Any]:
    table = _Table()
    stated = {key: table.write(shape, getattr(claim, key)) for key, shape in CLAIM.items() if getattr(claim, key)}
    own = {key: table.write(shape, value) for (key, shape), value in zip(shapes.items(), values, strict=True)}
    return {"kind": kind, "format": FORMAT, "claim": stated, "terms": table.rows, **own}


class _Table:
    def __init__(self) -> None:
        self.rows: list[Any] = []
        self.by_text: dict[str, int] = {}
        self.by_identity: dict[int, int] = {}

    def write(self, shape: object, value: Any) -> Any:
        match shape:
            case list([member]):
                return [self.write(member, item) for item in value]
            case tuple(members):
                return [self.write(member, item) for member, item in zip(members, value, strict=True)]
            case set(members):
                return None if value is None else self.write(min(members), value)
            case "number":
                return number_text(value)
            case "step":
                return self._row(value)
            case "term":
                if id(value) not in self.by_identity:
                    row = self._row(value)
                    self.by_identity[id(value)] = number = self.by_text.setdefault(json.dumps(row), len(self.rows))
                    self.rows += [row] if number == len(self.rows) else []
                return self.by_identity[id(value)]
        return value

    def _row(self, value: Any) -> list[Any]:
        name, shapes = _ROWS[type(value)]
        return [name, *self.write(shapes, [getattr(value, each.name) for each in fields(value)])]
