"""Within one display: how its statements hang together, and what a chain yields."""

from __future__ import annotations

from collections.abc import Iterator

from exactwidth.review.context.wording import cues
from exactwidth.review.context.wording.cues import Mood
from proofs_check.api.text import Statement, compare

DEFINING = (":=", "=:")
_SHORT_LINK = 40
_COMPOSED = {"==": "==", ":=": "==", "=:": "==", "<=": "<=", "<": "<", ">=": ">=", ">": ">"}


def mood_in_display(statement: Statement, sentence: Mood, previous: Mood) -> Mood:
    if statement.joint == "where":
        return "defined"
    if statement.joint in ("iff", "implies"):
        return "mentioned" if previous == "mentioned" else "stated"
    if statement.words.strip() and (own := cues.mood(statement.words.lower() + " ")) != "stated":
        return own
    return previous if statement.joint == "and" else sentence


def consequences(statement: Statement, whole: bool) -> Iterator[tuple[str, int, int]]:
    """Each link of a chain, and its first side against each later one, with the first and last link that it takes."""
    if whole:
        yield statement.formula.latex, 0, len(statement.links) - 1
        return
    calculates = len(statement.links) > 2
    for count, link in enumerate(statement.links):
        if count and calculates and link.relation not in DEFINING and len(link.formula.latex) > _SHORT_LINK:
            continue  # A step within a calculation is not meant to be used again, and a slip in it would spread.
        yield (compare(link.right, "==", link.left) if link.relation == "=:" else link.formula).latex, count, count
    relations: set[str | None] = set()
    for count, link in enumerate(statement.links):
        relations.add(_COMPOSED.get(link.relation))
        strongest = min(relations - {"=="} or {"=="}, key=lambda relation: len(relation or ""))
        if strongest is None or {relation[0] for relation in relations if relation} >= {"<", ">"}:
            return
        if count:
            yield compare(statement.links[0].left, strongest, link.right).latex, 0, count
