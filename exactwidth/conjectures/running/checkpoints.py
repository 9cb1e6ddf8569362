"""The record of a search's finished shards, in memory and in a checkpoint file.

Tallies are added in the order of the shards, however they arrive, so the answer does not depend on who ran what.
"""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any

from exactwidth.conjectures.language.cases import Case, Finding, Tally
from exactwidth.conjectures.values import in_notation
from exactwidth.files import write_atomically
from proofs_check.errors import InputError
from proofs_check.notation import parse, to_plain

KIND, FORMAT = "search-checkpoint", 1
OTHER_SHARDS = "the checkpoint was written by a version that cuts this search differently; delete it to start again"
#: After the first counterexample, this many more shards of its stage may offer a simpler one.
_RIVALS = 32


@dataclass(frozen=True)
class Mark:
    """A shard's place in the order, its stage, and a digest of it and of all before it."""

    index: int
    stage: str
    fingerprint: str


@dataclass
class Ledger:
    #: What is searched for, and where. A checkpoint of anything else is refused.
    identity: Mapping[str, Any]
    #: The sum of the tallies up to the shard `last`, and those that arrived ahead of their turn.
    tally: Tally = field(default_factory=Tally)
    last: Mark | None = None
    ahead: dict[int, tuple[Mark, Tally]] = field(default_factory=dict)
    first_refutation: Mark | None = None

    @property
    def next_index(self) -> int:
        return 0 if self.last is None else self.last.index + 1

    def needs(self, mark: Mark) -> bool:
        """Whether the shard can still change the answer."""
        first = self.first_refutation
        return (
            first is None
            or mark.index <= first.index
            or (mark.stage == first.stage and mark.index <= first.index + _RIVALS)
        )

    def has(self, mark: Mark) -> bool:
        known = self.ahead[mark.index][0] if mark.index in self.ahead else self.last
        if known is not None and known.index == mark.index and known != mark:
            raise InputError(OTHER_SHARDS)
        return mark.index < self.next_index or mark.index in self.ahead

    def record(self, mark: Mark, tally: Tally) -> None:
        self.ahead[mark.index] = mark, tally
        while self.next_index in self.ahead and self.needs(self.ahead[self.next_index][0]):
            self.last, tally = self.ahead.pop(self.next_index)
            self.tally += tally
            if tally.refutation is not None and self.first_refutation is None:
                self.first_refutation = self.last

    def save(self, path: Path) -> None:
        body = {
            "kind": KIND,
            "format": FORMAT,
            "search": self.identity,
            "tally": _tally_to_json(self.tally),
            "last": self.last and vars(self.last),
            "first_refutation": self.first_refutation and vars(self.first_refutation),
            "ahead": [{"shard": vars(mark), "tally": _tally_to_json(tally)} for mark, tally in self.ahead.values()],
        }
        write_atomically(path, json.dumps(body | {"checksum": _checksum(body)}) + "\n")


def open_ledger(path: Path | None, identity: Mapping[str, Any]) -> Ledger:
    """The ledger in the file, or a new one. A new one is saved at once, so that a bad path fails before any work."""
    if path is None or not path.exists() or (path.is_file() and not path.stat().st_size):
        ledger = Ledger(identity)
        if path is not None:
            ledger.save(path)
        return ledger
    body = _read(path)
    try:
        if body.pop("checksum") != _checksum(body):
            raise ValueError("the checksum differs")
        for key, value in identity.items():
            if body["search"][key] != value:
                raise InputError(
                    f"{path} is the checkpoint of another search: its {key} is {body['search'][key]}, not {value}; "
                    "name another file, or delete this one"
                )
        last, first = (body[key] and Mark(**body[key]) for key in ("last", "first_refutation"))
        ahead = [(Mark(**each["shard"]), _tally_from_json(each["tally"])) for each in body["ahead"]]
        return Ledger(identity, _tally_from_json(body["tally"]), last, {each[0].index: each for each in ahead}, first)
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"the checkpoint {path} is damaged or was edited; delete it to start again") from error


def _read(path: Path) -> dict[str, Any]:
    try:
        body = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"cannot read the checkpoint {path}: {error.strerror}") from error
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict) or body.get("kind") != KIND:
        raise InputError(f"{path} is not a checkpoint, or is damaged, and was left as it is; name another file")
    if body.get("format") != FORMAT:
        raise InputError(f"the checkpoint {path} has format {body.get('format')}, not {FORMAT}; upgrade exactwidth")
    return body


def _checksum(body: Mapping[str, Any]) -> str:
    return hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()[:16]


_COUNTS, _FINDINGS = ("spaces", "cases", "samples", "undecided", "tried"), ("refutation", "undefined", "tightest")


def _tally_to_json(tally: Tally) -> dict[str, Any]:
    findings = {name: _finding_to_json(finding) for name in _FINDINGS if (finding := getattr(tally, name))}
    return {name: getattr(tally, name) for name in _COUNTS} | {"methods": sorted(tally.methods)} | findings


def _tally_from_json(data: Mapping[str, Any]) -> Tally:
    fields: dict[str, Any] = {name: int(data[name]) for name in _COUNTS}
    fields |= {name: _finding_from_json(data[name]) for name in _FINDINGS if name in data}
    return Tally(methods=frozenset(data["methods"]), **fields)


def _finding_to_json(finding: Finding) -> dict[str, Any]:
    case = finding.case
    return {
        "rank": list(map(_ratio, finding.rank)),
        "distances": [list(map(_ratio, row)) for row in case.distances],
        "class_count": case.class_count,
        "labels": case.labels,
        "values": {name: _ratio(value) for name, value in case.values.items() if isinstance(value, Fraction)},
        "terms": {name: to_plain(in_notation(x)) for name, x in case.values.items() if not isinstance(x, Fraction)},
        "names": case.names,
    }


def _finding_from_json(data: Mapping[str, Any]) -> Finding:
    case = Case(
        tuple(tuple(map(_fraction, row)) for row in data["distances"]),
        data["class_count"],
        data["labels"] and tuple(data["labels"]),
        {name: _fraction(text) for name, text in data["values"].items()}
        | {name: parse(text) for name, text in data["terms"].items()},
        data["names"] and tuple(data["names"]),
    )
    return Finding(tuple(map(_fraction, data["rank"])), case)


def _ratio(number: Fraction) -> str:
    """In decimal while it is short. Python refuses to write very long integers in any base but a power of two."""
    short = max(abs(number.numerator), number.denominator).bit_length() < 2000
    return str(number) if short else f"{number.numerator:#x}/{number.denominator:#x}"


def _fraction(text: str) -> Fraction:
    top, _, bottom = text.partition("/")
    return Fraction(int(top, 0), int(bottom or "1", 0))
