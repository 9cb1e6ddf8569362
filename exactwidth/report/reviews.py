"""What there is to say about a review, in words that the terminal, HTML and LaTeX share."""

import re

from exactwidth.review.results import Review, Status
from finite_spaces.api.numbers import counted

#: The order in which statuses are reported: findings first.
ORDER: tuple[Status, ...] = ("suspect", "proved", "open", "definition", "premise", "unread")
MEANINGS: dict[Status, str] = {
    "suspect": "probably a slip",
    "proved": "follows from the lines that it names",
    "open": "read but not decided, which is no finding",
    "definition": "introduces a name",
    "premise": "assumed, cited, or proved later",
    "unread": "the reader stopped here",
}
CAVEAT = "A suspect link is not a refuted theorem, and a proved link rests on the lines and conditions that it names."
#: A run of English words. A printed formula has none, since its letters stand apart and its commands have a backslash.
_WORDS = re.compile(r"((?<!\S)[a-zA-Z]{2,}[,;]?(?: (?:an? )?[a-z]{2,}[,;]?)*(?!\S))")


def tally(review: Review) -> str:
    """Such as "9 links: 1 suspect, 6 proved, 2 definitions"."""
    counts = review.counts
    parts = [
        counted(counts[status], status) if status in ("definition", "premise") else f"{counts[status]:,} {status}"
        for status in ORDER
        if counts[status] or status == "suspect"
    ]
    return f"{counted(len(review.links), 'link')}: {', '.join(parts)}" if review.links else "no links"


def stretches(assumption: str) -> list[tuple[str, bool]]:
    r"""The parts of an assumption, each with whether it is LaTeX.

    >>> stretches(r"g_{t} \le G for every t")
    [('g_{t} \\le G ', True), ('for every', False), (' t', False)]
    """
    return [(part, bool(re.search(r"\\|[_^]\{", part))) for part in _WORDS.split(assumption) if part]
