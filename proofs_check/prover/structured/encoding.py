"""Writing a proof as the JSON that docs/structured-certificates.md specifies."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import fields
from typing import Any

from proofs_check.kernel.logic.certificates import CLAIM, FORMAT, NODES, STEPS
from proofs_check.kernel.logic.steps import Step
from proofs_check.kernel.polynomials import number_text
from proofs_check.kernel.terms import Claim

_ROWS = {kind: (name, shapes) for name, (kind, shapes) in (*STEPS.items(), *NODES.items())}


def certificate(claim: Claim, steps: Sequence[Step]) -> dict[str, Any]:
    table = _Table()
    stated = {key: table.write(shape, getattr(claim, key)) for key, shape in CLAIM.items() if getattr(claim, key)}
    written = table.write(["step"], steps)
    return {"kind": "proof", "format": FORMAT, "claim": stated, "terms": table.rows, "steps": written}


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
