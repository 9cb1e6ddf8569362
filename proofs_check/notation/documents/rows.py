"""Sets the remarks of a display aside, and cuts the rest into clauses, joining the rows that continue one another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from proofs_check.notation.documents.formulas import PUNCTUATION
from proofs_check.notation.latex_commands import REASONS
from proofs_check.notation.symbols import RELATION_SIGNS
from proofs_check.notation.tokens.plain import Token
from proofs_check.notation.tokens.tree import Row, ends_operand, has, leaves, split

SPACE = ("&", "gap")
JOINTS = ("iff", "implies", "impliedby", "for", "if", "otherwise")
_OPERATORS = ("+", "-", "*", "/", "odd", "cup", "cap", "setminus")
_FACTORS = ("(", "[", "‖", "|", "⟨", "frac", "√", "function", "∑", "∏", "∫")
#: Longer words at the start of a row are a sentence, and name no quantity.
_LONGEST_NAME = 30
_QUALIFIERS = ("where", "with", "for ", "if ", "when", "w.p", "a.s", "almost", "assum", "provided", "and ", "then")
_REASONS = (*REASONS, "(", "[", "see ", "as ", "\\ref", "\\eqref", "\\cite", "def", "lemma", "theorem")


@dataclass(slots=True, eq=False)
class Clause:
    """A run of mathematics. `before` holds what parts it from the last one: signs, spaces, words and row ends."""

    before: list[Token] = field(default_factory=list)
    tokens: list[Token] = field(default_factory=list)

    def follows(self, *kinds: str) -> bool:
        return has(self.before, kinds)


def without_remarks(row: Row) -> tuple[list[Token], list[Row]]:
    """The mathematics of one row, and the remarks in it."""
    remarks: list[Row] = [(token,) for token in row if token.kind == "remark" and token.text.strip()]
    kept: list[Token] = []
    tokens = [each for token in row if token.kind != "remark" for each in _unbracketed(token)]
    for at, token in enumerate(tokens):
        written = [each for each in kept if each.kind not in SPACE]
        later = [each for each in tokens[at + 1 :] if each.kind not in (*SPACE, *PUNCTUATION)]
        complete = bool(written) and (ends_operand(written) or written[-1].kind in PUNCTUATION)
        apart = bool(kept) and kept[-1].kind in SPACE and complete
        last = not later and (has(written, RELATION_SIGNS) or _continues(written))
        lead = token.kind == "prose" and not written and has(later[:1], RELATION_SIGNS)
        if lead and (len(token.text) > _LONGEST_NAME or token.text.endswith((",", ":"))):
            remarks.append((token,))
        elif _takes_an_event(kept) or not _is_remark(
            token, apart, apart and kept[-1].kind == "&", complete or not written, last
        ):
            kept.append(token)
        elif token.kind != "prose" or _is_closed(token.text) or not written:
            remarks.append((token,))
        else:
            return kept, [*remarks, tuple(tokens[at:])]
    return kept, remarks


def _takes_an_event(row: Sequence[Token]) -> bool:
    r"""Whether the row ends with the sign of `\Pr(\text{it rains})`."""
    sign = row[-3:-2] if has(row[-2:-1], ("_",)) else row[-1:]
    return any(each.text in ("Pr", "Prob") or (each.style == "bb" and each.text in "PE1I") for each in sign)


def _unbracketed(token: Token) -> Row:
    r"""`(\forall x > 0)` without its brackets."""
    quantifier = token.kind == "(" and has(token.items[:1], ("∀", "∃")) and not has(token.items, (":", ","))
    return (*token.items, Token(",", ",", token.end, token.end)) if quantifier and len(token.items) < 7 else (token,)


def _continues(row: Sequence[Token]) -> bool:
    return bool(row) and row[0].kind in _OPERATORS


def _is_closed(words: str) -> bool:
    return words[0] in "([" and words.rstrip(".,")[-1] in ")]" and words.count("(") == words.count(")")


def _is_remark(token: Token, apart: bool, in_column: bool, no_operand: bool, last: bool) -> bool:
    if token.kind == "prose":
        words = f"{token.text.lower()} "
        return (no_operand and words.startswith(_REASONS)) or (in_column and not words.startswith(_QUALIFIERS))
    if token.kind in ("(", "[") and token.items:
        worded = has(token.items, ("prose",)) or token.items[0].kind in ("for", "if", "refused")
        label = not has(token.items, ("+", "-", "frac", "^", "/")) and len(token.items) < 4
        label = label and (len(token.items) == 1 or token.items[0].style == "roman")
        return (worded and no_operand and token.items[0].kind in ("prose", "for", "if")) or (
            apart and last and (worded or label or has(token.items, RELATION_SIGNS))
        )
    return apart and last and token.kind == "name" and token.style == "roman" and len(token.text) > 2


def clauses(rows: Sequence[Sequence[Token]]) -> list[Clause]:
    found = [Clause()]

    def part(token: Token) -> None:
        if found[-1].tokens:
            found.append(Clause())
        found[-1].before.append(token)

    rows = [row for row in rows if any(token.kind not in SPACE for token in row)]
    for number, row in enumerate(rows):
        cells = [token for token in row if token.kind not in SPACE]
        last = next((clause for clause in reversed(found) if _is_main(clause)), found[-1])
        beside = found[found.index(last) + 1 :] if last is not found[-1] else []
        goes_on = _goes_on(last.tokens, row, cells, closed=bool(beside))
        goes_on = goes_on or (not beside and _is_factor(last.tokens, rows, number))
        if goes_on and not (beside and beside[-1].follows(*JOINTS[:3])):
            del found[len(found) - len(beside) :]
            repeated = cells[0].kind in ("+", "*") and last.tokens[-1].kind == cells[0].kind
            del last.tokens[len(last.tokens) - repeated :]
        else:
            beside = []
            part(Token("row", "", cells[0].start, cells[0].start))
        at = len(found)
        for token, parts in _parted(row, found):
            if parts:
                part(token)
            else:
                found[-1].tokens.append(token)
        if beside := [clause for clause in beside if clause.tokens]:  # Conditions stay after their whole chain.
            found[at:at] = beside
    return found


def _is_main(clause: Clause) -> bool:
    """Whether the clause is no condition or aside, so that a later row may continue it."""
    if not clause.tokens or (clause.follows("for", "if", "∀") and not clause.follows(":", "row")):
        return False
    bound = not clause.follows("row", *JOINTS[:3]) and clause.follows(",", "gap") and len(clause.tokens) < 6
    return not bound


def _goes_on(above: list[Token], row: Sequence[Token], cells: list[Token], closed: bool) -> bool:
    """Whether the row continues the clause above it."""
    if not above or cells[0].kind in (*JOINTS, "∀", "∃", "prose", "and", "or"):
        return False
    if cells[0].kind in RELATION_SIGNS:
        return True
    if closed:
        return False
    if above[-1].kind in (*RELATION_SIGNS, *_OPERATORS) or cells[0].kind in set(_OPERATORS) - {"-"}:
        return True
    aligned_after = has(split(row, RELATION_SIGNS)[0][0][:1], SPACE) or not has(row, ("&",))
    return cells[0].kind == "-" and (
        not has(row, RELATION_SIGNS) or not has(above, RELATION_SIGNS) or (aligned_after and has(row, ("&",)))
    )


def _is_factor(above: list[Token], rows: Sequence[Sequence[Token]], number: int) -> bool:
    """Whether a row that starts with no sign goes on with a product, since one of the two is no statement alone."""
    row = rows[number]
    first, *later = (next(token for token in each if token.kind not in SPACE) for each in rows[number : number + 2])
    if not ends_operand(above) or has([*above[-1:], first], ("prose", "…")) or first.kind not in (*_FACTORS, "name"):
        return False
    if not has(above, RELATION_SIGNS):
        return above[0].text not in ("min", "max", "sup", "inf", "minimize", "maximize") and above[0].style != "roman"
    if row[0].kind in SPACE and rows[0][0].kind not in SPACE and has(rows[0], ("&",)) and first.kind != "name":
        return True
    return not has(row, (*RELATION_SIGNS, "prose")) and not has(later, RELATION_SIGNS) and first.style != "roman"


def _parted(row: Sequence[Token], found: list[Clause]) -> Iterator[tuple[Token, bool]]:
    """Each token that counts, and whether it parts two clauses. `found` grows as the caller takes them."""
    started = False
    for at, token in enumerate(row):
        own, kind = found[-1].tokens, token.kind
        later = [each for each in row[at + 1 :] if each.kind not in SPACE]
        following = later[0].kind if later else "end"
        if kind in SPACE:
            operand = following not in (*RELATION_SIGNS, *_OPERATORS, *PUNCTUATION, "^", "_", "end")
            operand = operand or (
                following == "-" and kind == "&" and has(own, RELATION_SIGNS) and has(later, RELATION_SIGNS)
            )
            if following in _FACTORS and kind == "gap" and has(own, RELATION_SIGNS):
                operand = has(list(leaves(split(later, PUNCTUATION)[0][0][:1])), (*RELATION_SIGNS, "prose", ",", "∀"))
                operand = operand or has(later, (*RELATION_SIGNS, "prose"))
            if started and operand and ends_operand(own) and (kind == "gap" or has(own, RELATION_SIGNS)):
                yield token, True
            continue
        started = True
        if kind in (*PUNCTUATION, *JOINTS) or kind in ("∀", "∃"):
            yield token, True
        elif kind == ":":
            yield token, token.text[0].isalpha() or found[-1].follows("∀", "∃", "for") or has(own, RELATION_SIGNS)
        elif kind in ("and", "or"):
            stated = has(own, RELATION_SIGNS) and has(split(later, (*PUNCTUATION, *JOINTS))[0][0], RELATION_SIGNS)
            yield token, token.text not in "∧∨" or stated
        elif kind == "prose":
            expected = own[-1].kind in (*RELATION_SIGNS, *_OPERATORS) if own else following in (*RELATION_SIGNS, "(")
            linking = token.text.lower().rstrip(":,") in ("then", "so", "thus", "hence", "where", "with")
            yield token, linking or not expected
        else:
            yield token, False


def words(tokens: Sequence[Token]) -> str:
    worded = [token for token in leaves(tokens) if token.kind == "prose" or (token.kind == ":" and token.text != ":")]
    return " ".join(token.text for token in worded)
