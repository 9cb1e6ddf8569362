"""What a search for a proof comes to."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Attempt:
    """`verdict` is proved, vacuous or unknown. `evidence` is certificate, solver or None.

    `assumes` says what a proof takes to exist. `used` has the numbers of the hypotheses that it draws on, if known.
    """

    verdict: str
    evidence: str | None = None
    certificate: dict[str, Any] | None = None
    tried: tuple[str, ...] = ()
    assumes: tuple[str, ...] = ()
    used: tuple[int, ...] | None = None
