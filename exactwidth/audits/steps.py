"""A paper as an audit sees it: steps that have been read and validated, and not yet run."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from proofs_check.kernel.terms import Claim, Compare, Term

if TYPE_CHECKING:
    from exactwidth.conjectures.language.conjecture import Conjecture
    from exactwidth.manuscripts.marked.contents import WrittenLink

KINDS = ("step", "theorem", "misprint")
#: The verdicts of a step that is run, worst first. A chain takes the worst of its links.
VERDICTS = ("refuted", "undefined", "vacuous", "unknown", "checked", "proved")
FAILED = VERDICTS[:3]
HOLDING = VERDICTS[4:]
#: The verdicts of a step that is not run.
TRUSTED = ("cited", "argued")
#: The usual time limits of a claim about numbers, and of one about spaces.
NUMBER_SECONDS, SPACE_SECONDS = 10, 60


@dataclass(frozen=True)
class Step:
    """One step. `where` is its place in the paper, and `source` is the FILE:LINE that it was read from.

    A step that is not run has `trusted` ("cited" or "argued") and the reference or argument in `reason`; its `claim`
    is only shown, and may be missing or be mere `wording`. Beside a claim, that is the text with its definitions
    not yet expanded. A claim about spaces has a `conjecture`, and in `spaces` the
    family and the sizes to search. In a manuscript, `latex` and `links` are as the author typed them, and `fault`
    says why the step could not be read. `unread` names the steps for the links that its claim therefore lacks.
    It `is_generalised` if another step `generalises` it. `changes` says what becomes of a theorem's statement if
    this step fails.
    """

    id: str
    where: str
    source: str
    kind: str = "step"
    claim: Claim | None = None
    conjecture: Conjecture | None = None
    spaces: Mapping[str, Any] = field(default_factory=dict)
    up_to: Mapping[str, int] = field(default_factory=dict)
    timeout: float | None = None
    expect: str | None = None
    repairs: str | None = None
    generalises: str | None = None
    is_generalised: bool = False
    changes: str = ""
    uses: tuple[str, ...] = ()
    note: str = ""
    trusted: str | None = None
    reason: str = ""
    wording: str = ""
    latex: str = ""
    links: tuple[WrittenLink, ...] = ()
    fault: str = ""
    unread: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def is_assembly(self) -> bool:
        """Whether this is a theorem that only lists the steps that it uses."""
        return self.trusted is not None and not self.reason


@dataclass(frozen=True)
class Unmarked:
    """A displayed formula of a manuscript that no marker makes into a step."""

    where: str
    text: str


@dataclass(frozen=True)
class Paper:
    """`name` is the bundled name or the file's, without its suffixes."""

    name: str
    title: str
    steps: tuple[Step, ...]
    note: str = ""
    unmarked: tuple[Unmarked, ...] = ()
    warnings: tuple[str, ...] = ()
    inputs: tuple[Path, ...] = ()

    @property
    def files(self) -> list[Path]:
        """What an audit reads beside the paper's own file: a manuscript's inputs, and files of spaces."""
        return [*self.inputs, *(Path(step.spaces["over"]) for step in self.steps if step.spaces)]


def ends(statement: Term) -> Compare | None:
    """What a chain of several links says of its two ends: `a <= b < c` gives `a < c`, and `a < b > c` nothing."""
    if not isinstance(statement, Compare) or len(statement.relations) < 2:
        return None
    relations = set(statement.relations) - {"=="}
    if not (relations <= {"<", "<="} or relations <= {">", ">="}):
        return None
    return Compare((statement.sides[0], statement.sides[-1]), (min(relations, key=len, default="=="),))
