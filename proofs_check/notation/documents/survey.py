"""What a document says of its symbols: which are functions, vectors, matrices, sets or random. The nearest wins."""

from bisect import bisect, insort
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from proofs_check.errors import InputError
from proofs_check.kernel.terms import Compare, Op, children, subterms
from proofs_check.notation.documents.displays import Link, split_display
from proofs_check.notation.documents.formulas import Formula, as_formula, compare
from proofs_check.notation.documents.links import parsed
from proofs_check.notation.forms import head_name, is_call, is_op, is_rectangular, letter
from proofs_check.notation.meaning.habits import Rank
from proofs_check.notation.meaning.inference import Inference
from proofs_check.notation.meaning.walking import Use, use_of
from proofs_check.notation.parser.scope import Context, Scope
from proofs_check.notation.parser.usage import past_marks, use_key
from proofs_check.notation.symbols import RELATION_SIGNS
from proofs_check.notation.tokens.plain import Token
from proofs_check.notation.tokens.tree import has, leaves, places, spell

#: How many of the nearest mentions of a letter are consulted. Further off, it is often another thing.
_MENTIONS = 40
#: A quality that nothing can contradict is taken from fewer.
_CLOSE_MENTIONS = 12
#: A sort that is only suggested counts as if it stood this many times as far away.
_WEAK = 5
#: Only a formula with one of these is parsed for its sorts; or a short one that compares or divides.
_TELLING = frozenset(
    {"‖", "⟨", "⊤", "∇", "in", "sim", "subset", "supset", "succeq", "preceq", "succ", "prec", "cup", "cap", "setminus"}
)
_OF_NUMBERS = frozenset({"<", ">", "<=", ">=", "√", "function", "frac", "^", "∑"})
_SHORT = 16  # tokens
#: What one formula says of one letter: functions, sorts and qualities. It survives a round trip through JSON.
_Told = tuple[list[tuple[str, bool]], list[tuple[str, str, str, bool]], list[tuple[str, str]]]
#: Given a key and a function, it gives the function's value, or the value that it has kept under that key.
Remember = Callable[[str, Callable[[], Any]], Any]


@dataclass
class _Evidence:
    functions: dict[str, bool] = field(default_factory=dict)  # by `use_key`
    sorts: dict[Use, tuple[str, bool]] = field(default_factory=dict)  # each with whether it is firm
    qualities: set[tuple[str, str]] = field(default_factory=set)

    def by_letter(self) -> dict[str, _Told]:
        told = defaultdict[str, _Told](lambda: ([], [], []))
        for key, is_function in self.functions.items():
            told[letter(key.partition("/")[0])][0].append((key, is_function))
        for (name, role), (sort, firm) in self.sorts.items():
            told[letter(name)][1].append((name, role, sort, firm))
        for name, quality in sorted(self.qualities):
            told[letter(name)][2].append((name, quality))
        return dict(told)


def _evidence(formula: Formula, contested: bool) -> _Evidence:
    """That a letter is a number is worked out only if it is `contested`: if some formula may speak for another sort."""
    found, usage, row = _Evidence(), formula.usage, formula.row
    found.functions = dict.fromkeys(usage.computed, False) | dict.fromkeys(usage.called, True)
    if row and row[0].kind == "name" and has(row[past_marks(row, 1) :][:1], (":",)) and has(row, ("to", "related")):
        found.functions[use_key(row, 0)] = True
    for constant in ("e", "pi"):
        if _names_a_variable(formula, constant):
            found.qualities.add((f"{constant}_", "variable"))
    scope = Scope(lenient=True, usage=usage)
    named = [(line, at) for line, at in places(row) if line[at].kind == "name"] if usage.iterated else []
    found.qualities.update(
        (scope.symbol(line[at]), "iterated") for line, at in named if use_key(line, at) in usage.iterated
    )
    tokens = list(leaves(row))
    found.qualities.update((name, "complex") for name in formula.complex_names)
    transposed = any(token.kind == "⊤" or token.text == "T" for token in tokens)
    if not _is_telling(tokens) and not (len(tokens) <= _SHORT and has(tokens, _OF_NUMBERS if contested else ("∑",))):
        return found
    try:
        sentence = (
            parsed(formula, scope, is_fact=True)
            if has(row, RELATION_SIGNS)
            else parsed(compare(formula, "==", formula), scope, False)
        )
    except (InputError, RecursionError):
        return found
    found.qualities.update((name, "integer") for name in sentence.integers)
    inference = Inference(sentence.parts, scope, {}).run()
    for use, sort in inference.sorts.items() if inference.is_consistent() else ():
        if inference.ranks[use] <= (Rank.SHAPE if transposed and sort != "number" else Rank.FACTOR):
            found.sorts[use] = sort, inference.ranks[use] == Rank.CERTAIN
    for node in (node for part in sentence.parts for node in subterms(part)):
        subject = children(node)[0] if is_op(node, "distributed", "expect", "variance") else None
        if subject is not None and (drawn := use_of(subject)) and not is_call(drawn[1]):
            found.qualities.add((drawn[0], "random"))
        elif is_op(node, "in") and is_rectangular(children(node)[1]):
            found.qualities.add((head_name(children(node)[0]), "rectangular"))
        elif isinstance(node, Op) and node.name == "range":
            found.qualities.add((head_name(node.args[1]), "integer"))
    strict = [part for part in sentence.parts if isinstance(part, Compare) and {"<", ">"} & set(part.relations)]
    for use in filter(None, (use_of(side) for part in strict for side in part.sides)):
        if use in found.sorts:  # Vectors are compared by ≤ at times, but seldom by <.
            found.sorts[use] = found.sorts[use][0], True
    return found


def _is_telling(tokens: Sequence[Token]) -> bool:
    """Whether a formula with these tokens may speak for a sort other than numbers."""
    return any(token.kind in _TELLING or token.style in ("bb", "operator") or token.text == "T" for token in tokens)


def _names_a_variable(formula: Formula, constant: str) -> bool:
    row, usage = formula.row, formula.usage
    introduced = bool(row) and row[0].text == constant and (len(row) == 1 or row[1].kind in ("in", ":", "sim", ":="))
    return introduced or f"{constant}//" in usage.called or constant in usage.indices


class Survey:
    r"""The formulas of a document, each at a position such as its offset. Each is read when first asked about.

    >>> survey = Survey()
    >>> survey.add(r"w \in \mathbb{R}^d", 10)
    >>> survey.near(50).sort("w", "")
    'vector'
    """

    def __init__(self, remember: Remember = lambda key, work: work()) -> None:
        self._remember = remember
        self._mentions: dict[str, list[tuple[int, int]]] = {}  # of each letter: its positions, with entries' numbers
        self._entries: list[Formula | _Evidence] = []
        self.sorted_letters: set[str] = set()  # those that may be anything but numbers
        self._found: dict[int, dict[str, _Told]] = {}  # what an entry says of each letter

    def add(self, written: Formula | str, position: int) -> None:
        if isinstance(written, Formula):
            formulas = [written]
        else:
            statements = split_display(str(written)).statements
            formulas = [
                part for each in statements for part in (*_short_parts(each.formula, each.links), *each.conditions)
            ]
        for formula in formulas:
            self._enter(formula, formula, position)

    def declare(self, name: Formula | str, sort: str, position: int) -> None:
        """Note that the prose calls a symbol a number, integer, vector, matrix, set, event, function or random."""
        formula, evidence = as_formula(name), _Evidence()
        if not formula.row or formula.row[0].kind != "name":
            return
        try:
            (form,) = parsed(as_formula(f"{_leading_symbol(formula)} = 0"), Scope(lenient=True), is_fact=False).parts
        except InputError:
            return
        if use := use_of(children(form)[0]):
            if sort != "random":
                evidence.functions[use_key(formula.row, 0)] = sort == "function"
            if sort in ("random", "integer"):
                evidence.qualities.add((use[0], sort))
            if sort not in ("random", "function"):
                evidence.sorts[use] = "number" if sort == "integer" else sort, True
            self._enter(evidence, formula, position)

    def _enter(self, entry: Formula | _Evidence, formula: Formula, position: int) -> None:
        tokens = list(leaves(formula.row))
        stems = {letter(token.text) for token in tokens if token.kind == "name"}
        if isinstance(entry, _Evidence) or _is_telling(tokens):
            self.sorted_letters |= stems
        for stem in stems:
            insort(self._mentions.setdefault(stem, []), (position, len(self._entries)))
        self._entries.append(entry)
        self._found.clear()

    def _told_by(self, entry: Formula | _Evidence) -> dict[str, _Told]:
        if isinstance(entry, _Evidence):
            return entry.by_letter()
        contested = not self.sorted_letters.isdisjoint(map(letter, entry.names))
        return dict(
            self._remember(f"evidence {contested} {entry.latex}", lambda: _evidence(entry, contested).by_letter())
        )

    def near(self, position: int) -> Context:
        return _Near(self, position)

    def around(self, stem: str, position: int) -> Iterator[tuple[int, int, _Told]]:
        """Rank, distance and evidence of the nearest formulas with this letter. What comes later is twice as far."""
        mentions = self._mentions.get(stem, [])
        after = bisect(mentions, (position, len(self._entries)))
        nearby = mentions[max(after - _MENTIONS, 0) : after + _MENTIONS]
        distances = sorted([(position - at if at < position else 2 * (at - position), number) for at, number in nearby])
        for rank, (distance, number) in enumerate(distances[:_MENTIONS]):
            if (found := self._found.get(number)) is None:
                found = self._found[number] = self._told_by(self._entries[number])
            if stem in found:
                yield rank, distance, found[stem]


def _leading_symbol(formula: Formula) -> str:
    return spell(formula.row[: past_marks(formula.row, 1)])


def _short_parts(whole: Formula, links: tuple[Link, ...]) -> list[Formula]:
    """A long chain link by link, so that one unreadable side costs little."""
    return [link.formula for link in links] if len(links) > 2 else [whole]


class _Near(Context):
    """The context at one position, worked out letter by letter as it is asked for."""

    def __init__(self, survey: Survey, position: int) -> None:
        super().__init__()
        self.survey, self.position = survey, position
        self._letters: dict[str, Context] = {}

    def _of(self, name: str) -> Context:
        if (stem := letter(name.partition("/")[0])) not in self._letters:
            self._letters[stem] = _nearest(self.survey.around(stem, self.position))
        return self._letters[stem]

    def about(self, names: Iterable[str]) -> Context:
        parts = [self._of(stem) for stem in sorted({letter(name) for name in names})]
        return Context(
            sum((part.functions for part in parts), ()),
            sum((part.sorts for part in parts), ()),
            sum((part.qualities for part in parts), ()),
        )

    def is_function(self, key: str) -> bool | None:
        return self._of(key).is_function(key)

    def sort(self, name: str, role: str) -> str | None:
        return self._of(name).sort(name, role) if letter(name) in self.survey.sorted_letters else None

    def has(self, name: str, quality: str) -> bool:
        return self._of(name).has(name, quality)


def _nearest(evidence: Iterable[tuple[int, int, _Told]]) -> Context:
    functions: dict[str, bool] = {}
    sorts: dict[Use, tuple[int, str]] = {}
    qualities: set[tuple[str, str]] = set()
    for rank, distance, (called, sorted_uses, had) in evidence:
        for key, is_function in called:
            functions.setdefault(key, is_function)
        for name, role, sort, firm in sorted_uses:
            weighed = (distance + 1) * (1 if firm else _WEAK), sort
            sorts[name, role] = min(sorts.get((name, role), weighed), weighed)
        for name, quality in had:
            if rank < _CLOSE_MENTIONS or quality == "rectangular":
                qualities.add((name, quality))
    told = sorted((use, sort) for use, (_, sort) in sorts.items())
    return Context(tuple(sorted(functions.items())), tuple(told), tuple(sorted(qualities)))
