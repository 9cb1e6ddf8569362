"""The English words that say what a formula is to the argument. The text is a `Sentence`'s."""

from __future__ import annotations

import re
from typing import Literal, TypeAlias

#: "stated" is asserted, "quantifier" gives the range of a variable, and "mentioned" is a goal, denied or only named.
Mood: TypeAlias = Literal["stated", "defined", "supposed", "condition", "quantifier", "mentioned"]

_WORDS: dict[Mood, str] = {
    "mentioned": (
        r"(?:to|we|will|shall|must|us|now|first|next|then) (?:show|prove|verify|establish|claim|argue)|claim that"
        r"|suffic\w+|enough to|remains to|our goal|goal is|we (?:want|need|wish|would like|hope|expect|seek)|whether"
        r"|if and only if|iff|only if|equivalent to|unless|conjecture|solv(?:e|ing)|show that|prove that"
        r"|(?:event|probability) (?:that|of)|event(?= \$)|(?:not|never|cannot|n't) (?:\w+ ){0,2}(?:have"
        r"|hold|true|imply|case|satisfy|assume)"
        r"|contradict\w*(?= \$)|(?<!only )(?:at|in|near|around|towards?|to)(?= \$)|instead of"
        r"|rather than|either|or(?= [$#])"
    ),
    "quantifier": r"for (?:all|any|every|each|arbitrary)|for(?= \$)|(?:and|over) (?:all|any|every|each)",
    "condition": r"if|when|whenever|provided|as long as|in (?:the )?case",
    "defined": (
        r"defin(?:e|es|ed|ing)|denot\w+|let|letting|set(?= [$#])|setting|put|putting|where|with(?= [$#])"
        r"|writing|write(?= \$)"
        r"|choos\w+|choice|tak(?:e|ing)(?= [$#])|pick\w*|update(?:s| rule)?(?= (?:is|as|by|[$#])|:)"
        r"|given by|the form|introduc\w+"
    ),
    "supposed": (
        r"assum\w+|suppos\w+|fix|consider|given(?= \$| an? )|such that|s\.t\.|subject to|satisf\w+"
        r"|for some|exists?|case(?= \w+[:.])"
    ),
    "stated": (
        r"then|hence|thus|therefore|so|we (?:(?!\w*not |never )\w+ ){0,2}(?:have|get|obtain|find|see"
        r"|know|conclude|deduce|arrive|compute|derive|write|bound|use|used)"
        r"|one (?:\w+ )?(?:has|gets|obtains)|follows|holds|gives?|yields?|impl(?:y|ies)|leads? to|shows"
        r"|becomes|note|notice|observe|recall"
        r"|since|because|using|fact that|(?<=[,(#] )as(?= \$)|to (?:have|get|obtain)|rewrit\w+"
    ),
}
_CUE = re.compile("|".join(rf"\b(?P<{mood}>{words})(?!\w)" for mood, words in _WORDS.items()))
_WEAK = re.compile(r"such that|s\.t\.|satisf\w+|with|where|as|for.*|and .*|given by|the form|or|either")
_COUNTED = re.compile(r" (?:\S+ )?(?:samples|points|iterations|steps|rounds|examples|draws|trials|queries)\b")
_PREPOSITION = re.compile("at|in|near|around|towards?|to")
_REACHES_DISPLAY = re.compile(r"defin|denot|assum|suppos|introduc")
_CLOSED_BY_COMMA: tuple[Mood, ...] = ("quantifier", "condition")
_CONSEQUENCE = re.compile(
    r"\b(hence|thus|therefore|so|which (?!follows|holds|is (?:true|due|valid))|impl\w+|i\.e|that is"
    r"|giv(?:es|ing)|yield\w*|leads?"
    r"|we (?:get|obtain|conclude|deduce)|in other words|equivalently|and then|consequently"
    r"|it follows that|proving|showing)"
)
_STEP = r"(?:in)?equalit(?:y|ies)|steps?|lines?|equations?|bound|identity|transition"
_EXPLAINS = re.compile(
    rf"\W*(?:here|where|(?:in |for )?(?:the|this|that) (?:\w+ ){{0,3}}(?:{_STEP})\b|(?:this"
    rf"|it) (?:follows|holds|uses|is because)"
    r"|(?:above,? )?we (?:have )?used|indeed|\(?[a-z@$]\)? (?:follows|holds|uses|is))"
)
_REASON = re.compile(
    r"\b(by|since|because|us(?:e|es|ed|ing)|from|due to|thanks to|appl\w+|substitut\w+|plug\w+"
    r"|combin\w+|recall\w*|according to"
    r"|where (?:the|in|we)|lemma|theorem|assumption|definition|property|symmetry)\b|@"
)
_NEXT_CASE = re.compile(
    r"\W*(?:otherwise|case\b|conversely|on the other hand|in (?:both|all|either|any|the \w+) case"
    r"|(?:now|next|finally),? (?:suppose|assume|consider|if))"
)
_GOES_ON = re.compile(
    r"\W*(?:hence|then|thus|so|therefore|in (?:this|that) case|it follows|this (?:gives|implies"
    r"|yields))\b(?!.*\b(?:both|all|either|any) case)"
)
_LIKELY = re.compile(r"with (?:\w+ )?probability|w\.p\.|w\.h\.p|on (?:the|this|that) event")


def mood(before: str, after: str = "", display: bool = False) -> Mood:
    """Of a formula, from the rest of its sentence. The last cue decides: "Let $ be large; then #" states `#`."""
    if re.match(
        r"\W*(?:or [$#]|(?:does|need|may|can|is) ?not\b|fails\b|is (?:false|impossible)|if and only if"
        r"|iff\b|is equivalent)",
        after,
    ):
        return "mentioned"
    found: Mood = "stated"
    for cue in _CUE.finditer(before + ("#" if display else "$")):
        kind: Mood = cue.lastgroup  # type: ignore[assignment]
        since = before[cue.end() :]
        if kind in _CLOSED_BY_COMMA and (
            re.search(r"[,:;]\s*(?!\s*(?:and )?[$#][,\s]*(?:and|[$#]))", since) and not _is_list(since, after, display)
        ):
            continue
        if kind == "quantifier" and (
            display or (re.search(r"\$.*\b(?:is|are|has|have|that)\b", since) and "such that" not in since)
        ):
            continue
        is_spent = not _REACHES_DISPLAY.match(cue[0]) or re.match(r" (?:that )?\$.*,", since)
        if display and kind in ("defined", "supposed") and "$" in since and is_spent:
            found = "stated"  # The cue was spent on the inline formula, as in "choosing $, #".
            continue
        if _PREPOSITION.fullmatch(cue[0]) and not re.fullmatch(r" (?:\$,? (?:and |or )?)*", since):
            continue
        if kind == "mentioned" and cue[0].startswith("to ") and re.search(r"[@$],", since):
            continue
        if (
            cue[0].startswith("satisf")
            and (found != "supposed" or "," in before[-30:])
            and found not in _CLOSED_BY_COMMA
            and display
        ):
            found = "mentioned" if found == "mentioned" else "stated"
            continue
        if (
            found == "mentioned"
            and (_WEAK.fullmatch(cue[0]) or cue[0] in ("then", "holds", "we have"))
            and kind != "quantifier"
            and cue[0] != "where"
        ):
            continue
        if found in _CLOSED_BY_COMMA and cue[0] in ("such that", "s.t.", "with", "satisfying", "satisfies"):
            continue
        found = kind
    if found == "stated" and _COUNTED.match(after) and not display:
        return "supposed"
    if found == "stated" and re.match(r"\s*(?:to )?(?:denotes?|be the)\b", after):
        return "defined"
    return found


def _is_list(since: str, after: str, display: bool) -> bool:
    """In "for all $, $ and $, we have", the second formula is still a range."""
    return not display and bool(re.fullmatch(r"[\s$,]*(?:and )?", since) and re.match(r"\s*(?:,|and\b)", after))


def is_universal(before: str) -> bool:
    """Whether the last "for" says "all", and so does not single out a case."""
    return bool(re.search(r"\b(?:all|any|every|each|arbitrary)\b(?!.*\bfor\b)", before))


def draws_consequence(words: str) -> bool:
    return _CONSEQUENCE.search(words) is not None


def explains_display(sentence: str) -> bool:
    """Whether a sentence that follows a display gives its reasons."""
    return _EXPLAINS.match(sentence) is not None


def gives_reason(words: str) -> bool:
    return _REASON.search(words) is not None


def opens_next_case(sentence: str) -> bool:
    return _NEXT_CASE.match(sentence) is not None


def stays_in_case(sentence: str) -> bool:
    return _GOES_ON.match(sentence) is not None


def is_only_likely(sentence: str) -> bool:
    return _LIKELY.search(sentence) is not None
