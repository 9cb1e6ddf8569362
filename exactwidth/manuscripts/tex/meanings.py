"""What each command means, how long a definition lasts, and when a meaning is uncertain."""

from bisect import bisect_right
from dataclasses import dataclass, field, replace
from typing import Literal

from exactwidth.manuscripts.document import Span
from exactwidth.manuscripts.tex.standard import KEPT, STANDARD
from proofs_check.api.text import is_word


@dataclass(frozen=True, slots=True)
class Parameter:
    """How a macro takes one argument.

    "until" runs to `closing`. "optional" stands between `opening` and `closing`, or else is `default`. "flag" tells
    whether `opening` is there, and "script" is the argument after `opening`. No blank precedes an `adjacent` one.
    """

    kind: Literal["plain", "until", "optional", "flag", "script"] = "plain"
    opening: str = ""
    closing: tuple[str, ...] = ()
    default: tuple[str | int, ...] = ()
    adjacent: bool = False
    nests: bool = False  # whether brackets inside it pair up. In LaTeX's own optional argument the first `]` is the end


@dataclass(frozen=True, slots=True)
class Macro:
    r"""A number in the `body` stands for that argument, from 0. `prefix` must follow the name.

    `\edef` leaves a `protected` macro alone. `origins` are kept for a body that holds a whole display, so that its
    links are placed where they were typed.
    """

    body: tuple[str | int, ...]
    parameters: tuple[Parameter, ...] = ()
    prefix: tuple[str, ...] = ()
    protected: bool = field(default=False, compare=False)
    origins: tuple[Span, ...] = field(default=(), compare=False)
    provisional: bool = field(default=False, compare=False)


@dataclass(frozen=True, slots=True)
class Primitive:
    """What the token `name` means before the manuscript defines anything."""

    name: str
    provisional: bool = field(default=False, compare=False)


@dataclass(frozen=True, slots=True)
class Count:
    """An integer register. Its `value` is None where only typesetting would tell it."""

    value: int | None
    provisional: bool = field(default=False, compare=False)


@dataclass(eq=False)
class Doubt:
    """An open test that cannot be decided. `branch` is what started the present one: "", `\\or` or `\\else`."""

    place: str
    branch: str = ""


@dataclass(frozen=True, slots=True)
class Uncertain:
    """`reason` completes a sentence that starts with the command's name. `if_true` is its meaning if a test holds."""

    reason: str
    if_true: "tuple[Doubt, Meaning] | None" = None
    provisional: bool = field(default=False, compare=False)


#: A `provisional` meaning was given under a test that cannot be decided, to a name that had none. A manuscript that
#: uses the name means this, but whether the name is defined stays unknown.
Meaning = Macro | Primitive | Count | Uncertain
UNDEFINED = Primitive("\\undefined")


@dataclass
class _Group:
    doubts: int  # the undecided tests that were open at its start
    leaks: str  # why its definitions may outlast it
    saved: dict[str, Meaning | None] = field(default_factory=dict)


class Meanings:
    """The meanings in force, and those of every earlier moment."""

    def __init__(self) -> None:
        self.table: dict[str, Meaning] = {}
        self.doubts: list[Doubt] = []
        self.moment = 0
        self._groups: list[_Group] = []
        self._history: dict[str, list[tuple[int, Meaning | None]]] = {}

    def at(self, moment: int) -> "Meanings":
        earlier = Meanings()
        for name, changes in self._history.items():
            count = bisect_right(changes, moment, key=lambda change: change[0])
            if count and (meaning := changes[count - 1][1]):
                earlier.table[name] = meaning
        return earlier

    def of(self, name: str) -> Meaning:
        return self.table.get(name) or Primitive(name)

    def is_defined(self, name: str, relax_counts: bool = True) -> bool | None:
        """None where an installed package, which is not read, may have defined the name."""
        meaning = self.table.get(name)
        if meaning is None:
            return _is_standard(name)
        if meaning.provisional or isinstance(meaning, Uncertain):
            return None
        if isinstance(meaning, Primitive):
            if meaning.name == "\\relax":
                return relax_counts
            return _is_standard(meaning.name)
        return True

    @property
    def depth(self) -> int:
        return len(self._groups)

    @property
    def doubt(self) -> str:
        """Why TeX may never come to this point, or "" if it surely does."""
        if self.doubts:
            return f"depends on a condition at {self.doubts[-1].place} that only TeX can decide"
        return next((group.leaks for group in self._groups[-_LOOKED_AT:] if group.leaks), "")

    def open_group(self, leaks: str = "") -> None:
        self._groups.append(_Group(len(self.doubts), leaks))

    def close_group(self) -> bool:
        """Undo the group's definitions, and tell whether it was an unknown command's argument."""
        if not self._groups:
            return False
        group = self._groups.pop()
        for name, old in group.saved.items():
            inner = self.table.get(name)
            self._set(name, old)
            if group.leaks and inner is not None:
                self.define(name, inner, doubt=group.leaks)
        return bool(group.leaks)

    def abandon_groups(self, depth: int) -> None:
        """Forget the groups past this depth, which a trick has left open. What they changed becomes uncertain."""
        while len(self._groups) > depth:
            self._groups[-1].leaks = "is defined in a group whose end was not found"
            self.close_group()

    def define(self, name: str, meaning: Meaning, everywhere: bool = False, doubt: str = "") -> None:
        if name in KEPT or name[0] != "\\":
            return
        old = self.table.get(name)
        before = old or (Primitive(name) if name in STANDARD else None)
        if doubt or (everywhere and self.doubt):
            meaning = _either(before, meaning, Uncertain(doubt or self.doubt))
        elif len(self.doubts) > (self._groups[-1].doubts if self._groups else 0):
            test = self.doubts[-1]
            agrees = test.branch == "\\else" and isinstance(old, Uncertain) and old.if_true == (test, meaning)
            if not agrees:
                meaning = _either(before, meaning, Uncertain(self.doubt, None if test.branch else (test, meaning)))
        if everywhere:
            for group in self._groups:
                group.saved.pop(name, None)
        elif self._groups:
            self._groups[-1].saved.setdefault(name, old)
        self._set(name, meaning)

    def provide(self, name: str, meaning: Meaning, place: str) -> None:
        """Define the name unless it is defined."""
        defined = self.is_defined(name, relax_counts=False)
        if name in self.table and defined is None:
            self.define(name, meaning, doubt=f"may or may not be defined when {place} provides it")
        elif not defined:
            self.define(name, meaning)

    def _set(self, name: str, meaning: Meaning | None) -> None:
        if meaning is None:
            self.table.pop(name, None)
        else:
            self.table[name] = meaning
        self.moment += 1
        self._history.setdefault(name, []).append((self.moment, meaning))


_LOOKED_AT = 255  # TeX's own limit on nested groups


def _is_standard(name: str) -> bool | None:
    """None for a name that a package may have."""
    if name in STANDARD or not is_word(name):
        return True
    return False if is_undefined(name) else None


def is_undefined(name: str) -> bool:
    r"""By custom, a name such as `\@undefined` is never defined."""
    return "undefined" in name.lower()


def _either(old: Meaning | None, new: Meaning, uncertain: Uncertain) -> Meaning:
    if old is None or old == UNDEFINED:
        return replace(new, provisional=True)
    if old == new:
        return old
    return Count(None) if isinstance(old, Count) and isinstance(new, Count) else uncertain
