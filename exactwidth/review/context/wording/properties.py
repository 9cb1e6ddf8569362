"""What prose says of a name in words: "let $f$ be convex", "the matrix $A$", "$f$ is $L$-Lipschitz"."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator

from exactwidth.manuscripts.document import Inline
from exactwidth.review.context.wording import laws
from exactwidth.review.context.wording.complements import compared, completed
from exactwidth.review.context.wording.conventions import implied
from exactwidth.review.context.wording.laws import Said, stated
from exactwidth.review.context.wording.sentences import Sentence

_SORTS = {
    "integer": r"integers?|natural numbers?",
    "vector": r"vectors?(?! space)",
    "matrix": r"matri(?:x|ces)|(?:linear|bounded) operators?|(?:semi-?)?definite|psd",
    "set": r"(?:finite )?(?:sub)?sets",
    "random": r"random (?:variables?|times?|ind(?:ex|ices)|vectors?|matri(?:x|ces))|r\.v\.|stopping times?"
    r"|uniform(?:ly distributed)?(?= on)",
    "event": r"events?",
    "function": r"functions?(?! class| space)",
    "number": r"constants?|scalars?|real numbers?",
}
_KINDS = {
    "convex": (
        r"(?<!-)(?<!weakly )(?<!star )(?<!ically )convex(?! (?:set|hull|comb|domain|body|cone|subset|conj"
        r"|and compact|and closed))"
    ),
    "concave": r"(?<!non-)(?<!log-)(?<!ically )(?<!exp-)(?<!quasi-)concave",
    "increasing": r"(?<!non-)(?<!non )increasing|non-? ?decreasing",
    "decreasing": r"(?<!non-)(?<!non )decreasing|non-? ?increasing",
    "metric": r"(?:pseudo-?)?metric(?! space| entropy)",
    "independent": r"(?<!wise )(?<!conditionally )(?<!linearly )(?<!non-)(?:independent(?! of| given| cond)"
    r"|i\.i\.d\.?|iid)",
    # It may have either sign.
    "signed": (
        r"(?<!positive )(?<!negative )real(?!-| vector| matri)"
        r"|(?:rademacher|(?:sub-?)?gaussian|normal)(?! complex| average| width| kernel| cone)"
        r"|cent(?:e?red)"
        r"|zero[- ]mean|mean[- ]zero|positive or negative|either sign|signs"
    ),
    # It may stand for another number at each place.
    "generic": r"(?:absolute|universal|numerical|generic) constants?",
    # The laws of real numbers may fail for it.
    "foreign": r"complex(?= (?:number|vector|matri|scalar|variable))|complex-valued|quaternions?",
}
_QUALIFIED = re.compile(r"\b(?:n?either|eventually|locally|piecewise|almost|nearly|respectively)\b")
_ADJECTIVES = (
    r"(?:(?!\b(?:not|no|if|then|of|on|in|with|that|which|where|for|to|from|is|are|be|by|when|over"
    r"|whose|let|assume|suppose)\b)[\w\-.,()]+ |\$-[\w-]+,? )"
)
_AFTER = re.compile(rf"\s*(?:,? ?(?:that|which) )?(?:is|be|are|is assumed to be) {_ADJECTIVES}{{0,7}}(?:\$-)?[\w\-.]*")
#: What goes on after a domain, as in "is convex over the set $ and $-Lipschitz".
_FURTHER = re.compile(r" ?(?:(?:on|over|in) )?(?:[a-z]+ ){,2}\$,? and (?:\$-)?[\w-]+(?: convex)?(?! \$| (?:is|are)\b)")
_BEFORE = re.compile(rf"(?<![\w$-]){_ADJECTIVES}{{1,6}}$")
#: How far past a phrase the patterns above may look.
_LOOKAHEAD = 24
_SCRIPT = re.compile(r"([_^])\{?(\()?\w(\))?\}?$")
_SEQUENCE = re.compile(r"(?:\(|\\\{)\s*(\\?[a-zA-Z]+_\{?\w\}?)\s*(?:\)|\\\})(?:_.*)?")
_WHOLE = re.compile(r"\s*(?:\((?!-)[^()]*\)\s*)?(?:(?::|\\colon|\\in|\\sim|=).*)?", re.DOTALL)
_HEAD = re.compile(r"(?![\d(]|\\langle)(.+?)\s*(?::|\\colon|\\in(?![a-z])|\\sim\b|=|\(|$)", re.DOTALL)


def properties(sentence: Sentence) -> Iterator[Said]:
    text, formulas = sentence.text, {offset: part for offset, part in sentence.parts if isinstance(part, Inline)}
    for offset, part in formulas.items():
        latex = part.formula.latex.strip()
        if text[:offset].endswith("metric space ") or re.match(
            r" (?:is|be) a (?:\w+ )?metric space", text[offset + 1 :]
        ):
            if pair := re.fullmatch(r"\(.+,(.+)\)", latex):
                yield Said(pair[1].strip(), offset, kind="metric")
            continue
        if typed := re.fullmatch(r"(.+?)\s*(?::|\\colon)(.+)\\(?:to|rightarrow)\b\s*(.+)", latex):
            yield from (Said(typed[1], offset, statement=each) for each in laws.of_values(*typed.groups()))
        if field := re.fullmatch(r"(.+?)\\in\s*\\mathbb\s*\{?C\b.*", latex):
            yield from (Said(name, offset, kind="foreign") for name in _listed(field[1]))
        yield from implied(text[:offset], latex, offset)
        yield from compared(text, _members(latex), offset, formulas)
        if (slope := re.fullmatch(r"\\nabla\s*([^()]+)", latex)) and text.startswith(" is $-lipschitz", offset + 1):
            yield from stated(laws.ADJECTIVES[laws.SMOOTH], slope[1], formulas.get(offset + 5), offset)
        if sequence := _SEQUENCE.fullmatch(latex):
            latex = sequence[1]
        if text[offset + 1 : offset + 2] == "-" or not (head := _HEAD.match(latex)):
            continue
        if not _WHOLE.fullmatch(latex, head.end(1)) or re.match(r"\\(?:log|ln|exp|nabla)\b", latex):
            continue  # What is said of a larger formula is not said of its first name.
        after = _AFTER.match(text, offset + 1)
        for words, statements in laws.NOUNS.items():
            if noun := re.search(rf"{words} of (?:the \w+ )?$", text[:offset]):
                yield from stated(statements, head[1], formulas.get(noun.start()), offset)
        if owner := re.search(r"(\w+) of $", text[:offset]):
            if owner[1].startswith("gradient") and after and (law := re.search(r"\$-lipschitz", after[0])):
                constant = formulas.get(after.start() + law.start())
                yield from stated(laws.ADJECTIVES[laws.SMOOTH], head[1], constant, offset) if constant else ()
            if not re.fullmatch("sequence|family|collection|set|sample|pair", owner[1]):
                continue
        before = _BEFORE.search(text, max(0, offset - 80), offset)
        partner = [formulas[offset - 6].formula.latex] if text[:offset].endswith("$ and ") and after else []
        subjects = _members(", ".join((*partner, head[1])), "dots" in latex)
        yield from () if text[:offset].endswith("mean ") else completed(text, subjects, part, offset, formulas)
        further = after and _FURTHER.match(text, after.end())
        for phrase in filter(None, (before, after, further)):
            yield from _said_in(phrase, subjects, part, offset, formulas)


def _said_in(
    phrase: re.Match[str], subjects: list[str], part: Inline, offset: int, formulas: dict[int, Inline]
) -> Iterator[Said]:
    def find(words: str) -> re.Match[str] | None:
        found = re.compile(rf"(?<![\w]){words}(?!\w)").search(phrase.string, phrase.start(), phrase.end() + _LOOKAHEAD)
        return found if found and found.end() <= phrase.end() else None

    if not any(word in phrase[0] for word in "abcdefghijklmnopqrstuvwxyz"):
        return
    if _QUALIFIED.search(phrase[0]):
        return

    def holds_throughout(found: re.Match[str]) -> bool:
        """Not if it is said of an interval, or of an argument other than the last."""
        limit = re.match(r" ([oi])n \$", phrase.string[found.end() :])
        if not limit or not (where := formulas.get(found.end() + limit.end() - 1)):
            return True
        latex, own = where.formula.latex.strip(), part.formula.latex
        if limit[1] == "i":
            return "," not in own or own.replace(" ", "").endswith(f",{latex})")
        return not re.fullmatch(r"[\[(]\s*-?[\d.]+\s*,\s*-?[\d.]+\s*[\])]", latex)

    numbered = {subject for subject in subjects if re.search(r"_\{?\d", subject)}
    plain = not numbered and not re.search(r"^\W*given|conditional|copies", phrase.string)
    if find(f"(?:{_KINDS['independent']})") and subjects and plain:
        yield Said(",".join(subjects), offset, kind="independent")
    if find(r"(?<!non-)(?<!non )(?:i\.i\.d\.?|iid|identically distributed)") and subjects and plain:
        yield Said(",".join(subjects), offset, kind="identical")
    for subject in subjects:
        if re.search("definite|psd|symmetric", phrase[0]) and not re.search("[A-Z]", subject):
            continue  # It is said of a function, or of its Hessian.
        for sort, words in _SORTS.items():
            if (found := find(f"(?:{words})")) and (phrase.start() > offset or found.end() + 1 == offset):
                yield Said(subject, offset, sort=sort)
        for kind, words in _KINDS.items():
            if (
                kind != "independent"
                and (found := find(f"(?:{words})"))
                and holds_throughout(found)
                and subject not in numbered
            ):
                yield Said(subject, offset, kind=kind)
        for words, statements in laws.ADJECTIVES.items():
            if (found := find(words)) and ("$" not in found[0] or found.start() in formulas):
                yield from stated(statements, subject, formulas.get(found.start()), offset)


def _members(latex: str, is_family: bool = False) -> list[str]:
    """What a formula lists. A list with dots stands for its whole family."""
    if not (is_family or "dots" in latex):
        return _listed(latex)
    members = (_SCRIPT.sub(lambda at: rf"{at[1]}{{{at[2] or ''}\iota{at[3] or ''}}}", x) for x in _listed(latex))
    return list(dict.fromkeys(members))


def _listed(latex: str) -> list[str]:
    r"""The names in `X_1, \dots, X_n` or `f, g`."""
    flat = latex
    while (shorter := re.sub(r"\{[^{}]*\}|\([^()]*\)", lambda group: "." * len(group[0]), flat)) != flat:
        flat = shorter
    cuts = [-1, *(comma.start() for comma in re.finditer(r"(?<!\\),", flat)), len(latex)]
    pieces = [(latex[a + 1 : b].strip(), flat[a + 1 : b]) for a, b in itertools.pairwise(cuts)]
    return [
        piece
        for piece, outline in pieces
        if piece and "dots" not in piece and not re.search(r"[-+<>|/]|\\[lg]e", outline)
    ]
