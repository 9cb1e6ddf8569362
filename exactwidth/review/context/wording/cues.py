"""The English words that say what a formula is to the argument. The text is a `Sentence`'s."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import lru_cache
from typing import Literal, TypeAlias

#: "stated" is asserted, "quantifier" gives the range of a variable, and "mentioned" is a goal, denied or only named.
Mood: TypeAlias = Literal["stated", "defined", "supposed", "condition", "quantifier", "mentioned"]

_WORDS: dict[Mood, str] = {
    "mentioned": (
        r"(?:to|we|will|shall|must|us|now|first|next|then) (?:show|prove|verify|establish|claim|argue)|claims? that"
        r"|(?:to|will|must|shall) (?:check|be (?:shown|proved|checked))|we will see|see (?:below|later)|aim"
        r"|claim(?= ?\w*:)"
        r"|suffic(?:es|e|ient)|enough to|remains to|our goal|goal is|we (?:want|need|wish|would like|hope"
        r"|expect|seek)|whether"
        r"|if and only if|iff|only if|equivalent to|unless|conjecture|solv(?:e|ing)|show that|prove that"
        r"|one of the following|desired|target is|(?:claim|theorem|lemma|result) (?:reduces|follows once"
        r"|can be rewritten)"
        r"|all that (?:is left|remains)|us check|consider the (?:in)?equa\w+|event(?= #)|were(?= \$)"
        r"|(?:event|probability|chance) (?:that|of)|event(?= \$)|(?:not|never|cannot|n't) (?:\w+ ){0,2}(?:have"
        r"|hold|true|imply|case|satisfy|assume)"
        r"|contradict\w*(?= \$)|(?<!only )(?:at|in|near|around|towards?|to)(?= \$)|instead of"
        r"|rather than|either|or(?= [$#])"
    ),
    "quantifier": r"for (?:all|any|every|each|arbitrary)|for(?: even| odd| integers?| real| fixed)?(?= \$)"
    r"|(?:and|over) (?:all|any|every|each)",
    "condition": r"treat(?= \$)|if|when|whenever|provided|as (?:long|soon) as|in (?:the )?case|case(?= \$)",
    "defined": (
        r"defin(?:e|es|ed|ing)|denot\w+|let|letting|set(?= [$#])|setting|put|putting|where|with(?= [$#])"
        r"|(?:step[ -]?sizes?|learning rates?|parameters?)(?= [$#])"
        r"|writing|write(?= \$)"
        r"|choos\w+|choice|tak(?:e|ing)(?= [$#])|pick\w*|update(?:s| rule)?(?= (?:is|as|by|[$#])|:)"
        r"|given by|the form|introduc\w+"
    ),
    "supposed": (
        r"assum\w+|suppos\w+|fix|(?<!to )consider|given(?= \$| an? )|such that|s\.t\.|subject to|satisf\w+"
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
_POINTS = r" (?:\$,? (?:and |or )?)*"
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
    r"|(?:now|next|finally),? (?:we )?(?:suppose|assume|consider|if)|(?:suppose|assume) (?:now|instead|next)|in general"
    r"|it remains|(?:the )?(?:lower|upper) bound\W*$|for the (?:general|converse|other|second)|(?<=\()(?:i+v?"
    r"|[b-e]|\$)\) (?:suppose|assume|if))"
)
_GOES_ON = re.compile(
    r"\W*(?:hence|then|thus|so|therefore|in (?:this|that) case|it follows|this (?:gives|implies"
    r"|yields))\b(?!.*\b(?:both|all|either|any) case)"
)
_LIKELY = re.compile(
    r"with (?:\w+ )?probability|w\.p\.|w\.h\.p|on (?:the|this|that) event"
    r"|outside a set|conditione?d?(?:al)? on|^\W*(?:on|under) \$,"
)
_CLAUSE_END = re.compile(
    r"(?<![$@]), |\$, (?![$@]|and |or )|[;:#]|\b(?:then|hence|thus|therefore|so|but|since|because|where)\b"
)
_DENIAL = re.compile(
    r"\b(?:no(?! (?:more|less|larger|greater|smaller|loss))|not(?! (?:\w+ )?(?:hard|difficult|depend|only))|\w+n't"
    r"|cannot|never|neither|without(?! (?:any )?loss)|false|wrong\w*|fails?|drop|relax|remove|except|unlike"
    r"|might|tempting|naive\w*)\b"
)
#: A formula in the prose that comes after these is an instance, a test or a rough statement.
_HEDGE = re.compile(
    r"\b(?:typically|heuristically|open problem|most \w+ satisfy|usually|often|sometimes|ideally|for (?:example"
    r"|instance)|e\.g|say|until|once|would"
    r"|up to (?:\w+ )?(?:constant|factor|log)\w*|in expectation|on average|we call|called|said to|(?:prior"
    r"|previous) work"
    r"|(?:set|number|fraction|class) of (?:\w+ |\$ ){1,3}(?:with|such that|satisfying|where"
    r"|for which))\b(?!.*\b(?:we have|then)\b)"
)
_REFUTED = re.compile(
    r"\W*(?:or [$#]|(?:does|need|may|can|is) ?not\b|fails\b|is (?:false|impossible|violated|wrong)|no longer"
    r"|if and only if|iff\b|is equivalent|(?:which|but this) is (?:false|wrong|absurd|impossible)|a contradiction|\?"
    r"|in (?:distribution|law)|mod(?:ulo)?\b)"
)
_SUPPOSING = re.compile(r"\b(?:let|assum\w+|suppos\w+|fix|consider|given|if|when\w*|any|all|every|each|where|run\w*)\b")
_SETTLED = re.compile(r"(?<!for )(?<!for a )(?<!by )(?<!towards a )(?<!of )contradict|absurd|impossible|cannot be\W*$")
_DISMISSED = re.compile(r"trivial\b|are done|nothing to (?:prove|show)|is (?:obvious|clear|immediate)|we stop")
_OTHERWISE = re.compile(r"\b(?:otherwise|if not|else)\b")
_JUSTIFIES = re.compile(
    r"\W*(?:indeed|to (?:see|prove|show|verify|check) (?:this|it|why|the claim)|proof\b"
    r"|this (?:follows|holds|is because|is (?:true|seen|shown)|can be (?:seen|shown|proved|verified)))"
)
_PARTICULAR = re.compile(
    r"\b(?:exists?|there (?:is|are)|for some|first (?:time|round|step|index)|infinitely many|at least one"
    r"|(?:for|all) (?:\w+ )?(?:even|odd|large|small|most)|(?:large|small) enough|all but|all negative"
    r"|inducti\w+ hypothesis|is (?:even|odd))\b"
    r"|\b(?:all|every|any) \$ in the\b"
)
_RESTRICTS = re.compile(
    r"\b(?:if|when|whenever|unless|otherwise|else|provided|mod|in distribution|large|even|odd|s\.t"
    r"|subject to)\b|^\W*on\b"
)
_RESULT = r"(?:lemma|claim|theorem|proposition|corollary|fact)"
_LAST_RESULT = re.compile(rf"\b(?:this|previous|preceding|last|above) {_RESULT}\b(?! that)|\bthe {_RESULT} above")
#: A "choice" gives a value to a variable that an earlier line leaves free.
_INVOKED = {
    "pinsker": "pinsker",
    "choice": r"\b(?:optimi[sz]|minimi[sz]ing|maximi[sz]ing|optimal (?:choice|value)|best choice|tuning"
    r"|(?:setting|equating) the (?:right|r\.?h|last|bound|probability)|solving for)",
}
_BASE_TWO = re.compile(r"(?=.*(?:logarithm|\blogs?\b|\$ is)).*\b(?:base[ -](?:2|two|\$)|binary logarithm)")


@lru_cache(maxsize=256)
def mood(before: str, after: str = "", display: bool = False) -> Mood:
    """Of a formula, from the rest of its sentence. The last cue decides: "Let $ be large; then #" states `#`."""
    if is_denied(before, after) or (not display and _HEDGE.search(before)):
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
            display
            or re.fullmatch(r"\s*\$\s+", since)
            or (re.search(r"\$.*\b(?:is|are|has|have|that)\b", since) and "such that" not in since)
        ):
            continue
        is_spent = not _REACHES_DISPLAY.match(cue[0]) or re.match(r" (?:that )?\$.*,", since)
        if display and kind in ("defined", "supposed") and "$" in since and is_spent:
            found = "stated"  # The cue was spent on the inline formula, as in "choosing $, #".
            continue
        if _PREPOSITION.fullmatch(cue[0]) and not re.fullmatch(" " if cue[0] == "in" else _POINTS, since):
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


def is_denied(before: str, after: str) -> bool:
    return bool(_REFUTED.match(after) or _DENIAL.search(_CLAUSE_END.split(before)[-1]))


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


def has_case(sentence: str) -> bool:
    return (
        re.search(r"\b(?:if|when\w*|cases?|general\w*|otherwise|always|for (?:all|any|every|each|\$))", sentence)
        is not None
    )


def stays_in_case(sentence: str) -> bool:
    return _GOES_ON.match(sentence) is not None


def is_only_likely(sentence: str) -> bool:
    return _LIKELY.search(sentence) is not None


def supposes(before: str, after: str = "") -> bool:
    """Whether a theorem's sentence is still giving hypotheses, so that a "with" or "such that" adds one."""
    return bool(_SUPPOSING.search(re.split(r"\bthen\b|\bwe have\b", before)[-1]) or _COUNTED.match(after))


def is_part(sentence: str) -> bool:
    """Whether it is one of several cases or equivalent forms that a theorem lists."""
    return re.match(r"\W*\((?:[ivx]+|[a-e1-9])\)|.*\bequivalent\b", sentence) is not None


def ends_supposition(sentence: str) -> bool:
    return _SETTLED.search(sentence) is not None


def is_indirect(sentence: str) -> bool:
    return re.search(r"contradict|to the contrary|absurd", sentence) is not None


def dismisses_case(sentence: str) -> bool:
    return _DISMISSED.search(sentence) is not None


def turns_to_other_case(words: str) -> bool:
    return _OTHERWISE.search(words) is not None


def justifies_previous(sentence: str) -> bool:
    """Whether what follows is the proof of the sentence before."""
    return _JUSTIFIES.match(sentence) is not None


def justifies_earlier(words: str) -> bool:
    """Whether the display after these words is the reason for the formula before them."""
    return re.search(r"\b(?:because|since|follows from|due to)\b", words) is not None


def is_particular(sentence: str) -> bool:
    return _PARTICULAR.search(sentence) is not None


def depends_on_choice(before: str, after: str) -> bool:
    """Whether "there is" or "with probability" comes after a "for all", so that each value has its own."""
    return (
        re.search(r"exist|there (?:is|are)|with (?:\w+ )?probability", after.split("#")[0]) is not None
        and "#" not in before
    )


def picks_point(before: str) -> bool:
    """As in "choose $ with", after which `f(x) = x` is said of that point alone."""
    return (
        re.search(r"\b(?:choose|pick|take|find|let) \$ (?:be .{,40})?(?:with|such that|where|satisfying) $", before)
        is not None
    )


def invoked(words: str) -> tuple[str, ...]:
    return tuple(name for name, pattern in _INVOKED.items() if re.search(pattern, words))


def singles_out(before: str) -> bool:
    """Whether what follows is said of one index, as in "fix a round with $"."""
    return re.search(r"\b(?:fix\w*|such that|for which|at which|(?:round|time|step|index) \$)", before) is not None


def names_last_result(words: str) -> bool:
    """As in "by the previous lemma", with no reference."""
    return _LAST_RESULT.search(words) is not None


def restricts(words: str) -> bool:
    """Whether words beside a formula in a display say that it holds only at times."""
    return _RESTRICTS.search(words.lower()) is not None


def sets_base_two(sentence: str, formulas: Collection[str]) -> bool:
    found = _BASE_TWO.match(sentence)
    return found is not None and (not found[0].endswith("$") or "2" in formulas)
