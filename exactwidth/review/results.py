"""What a review finds. An `Outcome` holds no place in the source, so it can be cached; a `ReviewedLink` adds them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, TypeAlias, get_args

Status: TypeAlias = Literal["proved", "suspect", "open", "definition", "premise", "unread"]
STATUSES: tuple[Status, ...] = get_args(Status)


@dataclass(frozen=True)
class Use:
    """A formula or a phrase of the manuscript on which a proof rests."""

    file: str
    line: int
    latex: str


@dataclass(frozen=True)
class Repair:
    """The link is proved once `old` is replaced by `new`, which gives `latex`. All three are the author's LaTeX."""

    old: str
    new: str
    latex: str


@dataclass(frozen=True)
class Outcome:
    """The decision on one task. `uses` are positions among the task's facts.

    For a suspect, `uses` and `assumes` belong to the proof of the repair, and `suspicion` ranks it: higher is surer.
    `witness` maps the author's LaTeX for a quantity to its value. `marker` is a comment that would settle an open link.
    `cut_short` says that the time limit ended the work, so that a quieter machine might decide the link.
    """

    status: Status
    reading: str | None = None
    uses: tuple[int, ...] = ()
    assumes: tuple[str, ...] = ()
    witness: Mapping[str, str] | None = None
    repair: Repair | None = None
    reason: str | None = None
    marker: str | None = None
    suspicion: int = 0
    cut_short: bool = False
    certificate: Mapping[str, Any] | None = field(default=None, repr=False)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Outcome:
        """The inverse of `to_json`. Data of another shape raises KeyError, TypeError or ValueError."""
        if data["status"] not in STATUSES:
            raise ValueError(f"{data['status']!r} is no status")
        repair = None if data["repair"] is None else Repair(**data["repair"])
        return cls(**{**data, "uses": tuple(data["uses"]), "assumes": tuple(data["assumes"]), "repair": repair})


@dataclass(frozen=True)
class ReviewedLink:
    """One relation between two neighbouring expressions of a display, with its status.

    `line` and `column` locate the relation, from 1. `display` is the position of its display among the document's,
    and `offset` that of the relation in the display's expanded LaTeX. The other fields are those of `Outcome`.
    """

    file: str
    line: int
    column: int
    latex: str
    display: int
    status: Status
    offset: int = 0
    reading: str | None = None
    uses: tuple[Use, ...] = ()
    assumes: tuple[str, ...] = ()
    witness: Mapping[str, str] | None = None
    repair: Repair | None = None
    reason: str | None = None
    marker: str | None = None
    suspicion: int = 0
    certificate: Mapping[str, Any] | None = field(default=None, repr=False)

    def to_json(self) -> dict[str, Any]:
        keys = ("file", "line", "column", "latex", "reading", "status", "witness", "reason", "marker")
        return {
            **{key: getattr(self, key) for key in keys},
            "uses": [asdict(use) for use in self.uses],
            "assumes": list(self.assumes),
            "repair": self.repair and asdict(self.repair),
        }


@dataclass(frozen=True)
class Review:
    """The links of a manuscript, in its order."""

    links: tuple[ReviewedLink, ...] = field(repr=False)
    warnings: tuple[str, ...] = ()

    @property
    def counts(self) -> dict[Status, int]:
        return {status: sum(link.status == status for link in self.links) for status in STATUSES}

    @property
    def suspects(self) -> tuple[ReviewedLink, ...]:
        """The surest first."""
        found = [link for link in self.links if link.status == "suspect"]
        return tuple(sorted(found, key=lambda link: -link.suspicion))

    def to_json(self) -> dict[str, Any]:
        links = [link.to_json() for link in self.links]
        return {"counts": self.counts, "links": links, "warnings": list(self.warnings)}
