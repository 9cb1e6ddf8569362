"""One link with its facts: all that deciding it needs, and nothing of where it stands."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from proofs_check.api.text import Context

DEFAULT_TIMEOUT = 10.0
#: The properties that the prover knows of functions. `context.properties` has the others.
FUNCTION_KINDS = ("convex", "concave", "increasing", "decreasing", "metric")
FactKind = Literal["definition", "hypothesis", "line", "lemma", "property"]


@dataclass(frozen=True)
class Fact:
    """A statement in LaTeX, which holds for all values of the `general` names that meet the `conditions`.

    A "property" is a list of names, which have the property `word`. A "lemma" comes from a statement that was made
    elsewhere under hypotheses of its own. A fact that is only `likely` holds with some probability, and one that is
    `particular` is said of some values only, so that not even a free index of it may take others. One that
    is `standing` is part of the setting, so a free index of it takes others even where the link has that index too.
    """

    latex: str
    kind: FactKind
    conditions: tuple[str, ...] = ()
    general: tuple[str, ...] = ()
    word: str = ""
    cited: bool = False
    likely: bool = False
    particular: bool = False
    standing: bool = False
    #: The names of which a lemma supposes more than its `conditions` say.
    described: tuple[str, ...] = ()


@dataclass(frozen=True)
class Typed:
    """A link as its author typed it. An origin is an offset of `expanded`, and the stretch of `text` behind it."""

    text: str
    expanded: str
    origins: tuple[tuple[int, int, int], ...]


@dataclass(frozen=True)
class Task:
    """`link` is LaTeX with its macros expanded, and so are `before` and `after`, its neighbours in the chain.

    A link that is `announced` has its proof elsewhere, so it is a premise unless it is proved here. `explained` says
    that the text gives a reason for it. `checked` is the author's reason why it is no slip. An `arrow`,
    "iff" or "implies", may lead to it from another statement.
    """

    link: str
    typed: Typed
    facts: tuple[Fact, ...]
    context: Context
    before: str | None = None
    after: str | None = None
    announced: bool = False
    explained: bool = False
    checked: str | None = None
    log_base: str | None = None
    timeout: float = DEFAULT_TIMEOUT
    arrow: str = ""
    #: What is odd in the shape of its chain, in words.
    oddity: str = ""
    #: Whether it stands in a proof by contradiction, where a line may well be the opposite of the truth.
    indirect: bool = False
    #: What the words beside it call on, from `cues.invoked`.
    invoked: tuple[str, ...] = ()

    @cached_property
    def key(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()
