"""Cuts a display into statements and links, with the conditions and remarks that stand beside them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from proofs_check.notation.documents.formulas import CACHED, Formula, formula, tree
from proofs_check.notation.documents.rows import Clause, clauses, without_remarks, words
from proofs_check.notation.parser.operators.pieces import is_pattern, joined_pieces
from proofs_check.notation.symbols import RELATION_SIGNS
from proofs_check.notation.tokens.plain import Token
from proofs_check.notation.tokens.tree import Row, has, spell, split

_CONNECTIVES = ("iff", "implies", "impliedby", "and", "or")
_BOUNDS = ("<", "<=", ">", ">=", "!=", "in")


@dataclass(frozen=True)
class Link:
    """One relation between two neighbouring sides. `start` and `end` are its offsets, and `row` counts from 0."""

    left: Formula
    right: Formula
    relation: str
    start: int
    end: int
    row: int
    formula: Formula


@dataclass(frozen=True)
class Statement:
    """A chain of links.

    `joint` says how it hangs on the statement before it: "", "iff", "implies", "impliedby", "and", "or", "where",
    "words", or "beside" for a bound on a variable that is among the `conditions` of that statement too. `variables`
    are quantified, by `∃` if it is `existential`. `words` stand just before it, and `qualifier` just after it.
    """

    links: tuple[Link, ...]
    formula: Formula
    conditions: tuple[Formula, ...] = ()
    variables: tuple[str, ...] = ()
    joint: str = ""
    words: str = ""
    qualifier: str = ""
    existential: bool = False

    @property
    def start(self) -> int:
        return self.formula.start

    @property
    def end(self) -> int:
        return self.formula.end


@dataclass(frozen=True)
class Remark:
    """Words beside a row or over a relation, as they stand in the display."""

    text: str
    start: int
    end: int
    row: int


@dataclass(frozen=True)
class Display:
    statements: tuple[Statement, ...]
    remarks: tuple[Remark, ...]

    @property
    def links(self) -> tuple[Link, ...]:
        return tuple(link for statement in self.statements for link in statement.links)


@lru_cache(CACHED)
def split_display(latex: str) -> Display:
    r"""The statements of a display or an inline formula whose macros are expanded. What cannot be read stays inside.

    >>> [link.formula.latex for link in split_display(r"a &\le b && \text{(by A)} \\ &= c.").links]
    ['a \\le b', 'b = c']
    """
    lines, ends = split(tree(latex), ("\\\\",))
    breaks = [token.start for token in ends]
    rows, remarks = [], list[Remark]()
    for number, line in enumerate(lines):
        row, asides = without_remarks(line)
        rows.append(row)
        for aside in asides:
            text = aside[0].text if aside[0].kind == "remark" else latex[aside[0].start : aside[-1].end]
            remarks.append(Remark(text, aside[0].start, aside[-1].end, number))
    builder = _Statements(latex, breaks)
    statements = builder.of(_listed(clauses(rows)))
    cases = [case for row in rows for token in row if token.kind == "cases" for case in builder.of_cases(token)]
    return Display((*statements, *cases), tuple(remarks))


def _listed(found: list[Clause]) -> list[Clause]:
    r"""The clauses with the commas of `x, y \in S` and `i = 1, \dots, n` back in their place."""
    joined: list[Clause] = []
    for at, clause in enumerate(found):
        last = joined[-1] if joined else None
        if last is None or not clause.tokens or [token.kind for token in clause.before] != [","]:
            joined.append(clause)
            continue
        run = [*last.tokens]
        for later in found[at : at + 4]:
            if [token.kind for token in later.before] != [","]:
                break
            run += [*later.before, *later.tokens]
        listed = not has(last.tokens, RELATION_SIGNS) and not (last.follows("∀", "∃") and not _starts_range(clause))
        if last.tokens and (listed or len(joined_pieces(tuple(run))[0]) > len(last.tokens)):
            last.tokens += [*clause.before, *clause.tokens]
        else:
            joined.append(clause)
    return joined


def _starts_range(clause: Clause) -> bool:
    sides, signs = split(clause.tokens, RELATION_SIGNS)
    return is_pattern(sides[0]) and len(signs) <= 1 and not has(signs, ("==", ":="))


def _variables(row: Sequence[Token], text: str) -> list[str]:
    sides = split(row, RELATION_SIGNS)[0]
    pieces = [piece for side in (sides[1:-1] if len(sides) > 2 else sides[:1]) for piece in split(side, (",", ":"))[0]]
    parts = [part for piece in pieces if piece and is_pattern(piece) for part in _parts(piece)]
    marks = {"'": "_prime"}
    return [
        name + "".join(marks.get(token.kind, "") for token in part)
        for part in parts
        for name in formula(part[:1], text).names
    ]


def _parts(pattern: Row) -> list[Row]:
    if pattern[0].kind != "(":
        return [pattern]
    return [part for piece in split(pattern[0].items, (",",))[0] for part in _parts(piece)]


class _Statements:
    def __init__(self, text: str, breaks: list[int]) -> None:
        self.text, self.breaks = text, breaks

    def of(self, found: list[Clause]) -> list[Statement]:
        statements: list[Statement] = []
        prefix: list[Clause] = []  # quantifiers and conditions that wait for their statement
        before: list[Token] = []
        trailing = False  # whether the clauses of this row are conditions of the last statement
        for at, clause in enumerate(found):
            before += clause.before
            opens = clause.follows("∀", "∃", "for", "if")
            said = words(clause.before) or "otherwise" * clause.follows("otherwise")
            if trailing and clause.tokens and not clause.follows("row"):
                said = ""  # The words join two conditions.
            if clause.follows("if") and not has(clause.tokens, RELATION_SIGNS):
                said = f"if {spell(clause.tokens)} {said}".strip()
            beside = not has(clause.before[: _first_words(clause.before)], ("row",)) or not clause.tokens
            if statements and not prefix and said and (beside or said.startswith(("if ", "otherwise"))):
                host = max(index for index, each in enumerate(statements) if each.joint != "beside")
                statements[host] = replace(statements[host], qualifier=said)
            if clause.follows("row", "prose", "iff", "implies", "impliedby"):
                trailing = False
            if not clause.tokens:
                continue
            body = next((each for each in found[at + 1 :] if not each.follows("∀", "∃")), None)
            has_body = body is not None and has(body.tokens, RELATION_SIGNS) and not body.follows(*_CONNECTIVES)
            fresh = not statements or prefix or has(before, ("row", "prose", *_CONNECTIVES))
            if opens and has_body and (fresh or (body is not None and body.follows(":"))):
                prefix.append(clause)
            elif (opens or trailing) and statements:
                self._add_beside(statements, clause)
                trailing, before = True, []
            elif prefix and _starts_range(clause) and not clause.follows(":", "gap", "&") and has_body:
                prefix.append(clause)
            else:
                statement = self._statement(clause, before)
                for each in prefix:
                    statement = self._conditioned(statement, each)
                if statements and not prefix and self._is_beside(statements[-1], statement, clause):
                    self._add_beside(statements, clause)
                else:
                    statements.append(statement)
                prefix, before = [], []
        return statements

    def of_cases(self, cases: Token) -> list[Statement]:
        """The conditions of a choice. Each holds only in its own case."""
        cells = [cell for line in split(cases.items, ("\\\\",))[0] for cell in split(line, ("&",))[0][1:]]
        stated = [clause for clause in _listed(clauses(cells)) if has(clause.tokens, RELATION_SIGNS)]
        return [replace(self._statement(clause, []), joint="beside", qualifier="in one case") for clause in stated]

    def _add_beside(self, statements: list[Statement], clause: Clause) -> None:
        host = max(index for index, each in enumerate(statements) if each.joint != "beside")
        statements[host] = self._conditioned(statements[host], clause)
        if has(clause.tokens, RELATION_SIGNS):
            statements.append(replace(self._statement(clause, []), joint="beside"))

    def _is_beside(self, last: Statement, statement: Statement, clause: Clause) -> bool:
        if statement.joint or clause.follows("row") or not last.links:
            return False
        variables = set(_variables(clause.tokens, self.text))
        ranged = all(link.relation in _BOUNDS for link in statement.links) or has(clause.tokens, ("…",))
        short = last.joint == "beside" or len(statement.formula.row) <= len(last.formula.row) + 4
        return bool(variables) and ranged and short and (last.joint == "beside" or bool(variables & last.formula.names))

    def _conditioned(self, statement: Statement, clause: Clause) -> Statement:
        condition = formula(clause.tokens, self.text)
        quantified = not clause.follows("if")
        return replace(
            statement,
            conditions=(*statement.conditions, *[condition] * has(clause.tokens, RELATION_SIGNS)),
            variables=(*statement.variables, *(_variables(clause.tokens, self.text) if quantified else ())),
            existential=statement.existential or clause.follows("∃"),
        )

    def _statement(self, clause: Clause, before: list[Token]) -> Statement:
        sides, signs = split(clause.tokens, RELATION_SIGNS)
        links = []
        for left, sign, right in zip(sides, signs, sides[1:], strict=False):
            row = sum(offset < sign.start for offset in self.breaks)
            one, other = formula(left, self.text, sign.start), formula(right, self.text, sign.end)
            whole = formula((*left, sign, *right), self.text)
            links.append(Link(one, other, sign.kind, sign.start, sign.end, row, whole))
        said = words(before)
        joint = next((token.kind for token in before if token.kind in _CONNECTIVES), "words" if said else "")
        joint = "where" if said.lower().rstrip(":,").endswith(("where", "with")) else joint
        return Statement(tuple(links), formula(clause.tokens, self.text), joint=joint, words=said)


def _first_words(tokens: list[Token]) -> int:
    return next((at for at, token in enumerate(tokens) if words([token])), len(tokens))
