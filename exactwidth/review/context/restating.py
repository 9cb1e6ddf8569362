r"""A definition written out at the link's arguments, in LaTeX, where a parameter stands for a function or a law.

Terms cannot put `\rho_S` for the `\rho` of `\rho(h)`. The text can, and is then read as the link's own text is.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_SYMBOL = rf"(?:\\[a-zA-Z]+{_GROUP}|\\[a-zA-Z]+|[a-zA-Z])"
_ARGUMENT = rf"{_SYMBOL}(?:'|[_^]{_GROUP})*"
_PARAMETER = re.compile(rf"(?:(?<=[(,] )|(?<=\()|(?<=[_^]\{{)|(?<=\\parallel )){_SYMBOL}(?=[,)}}]| \\parallel)")
#: Not just inside an accent or a font. A fraction, a root and a binomial coefficient only group their arguments.
_UNDECORATED = r"(?:(?<![a-z]\{)|(?<=frac\{)|(?<=sqrt\{)|(?<=binom\{))"
_MOST = 2


def restated(defined: str, body: str, link: str) -> Iterator[str]:
    r"""The definition at each place where the link has the same text but for the parameters.

    >>> list(restated(r"R (h)", r"\lvert h (x) - y\rvert", r"R (\hat{h}_{n}) \le 1"))
    ['R (\\hat{h}_{n}) = \\lvert \\hat{h}_{n} (x) - y\\rvert']
    """
    places = [place for place in _PARAMETER.finditer(defined) if re.search(_whole(place[0]), body)]
    parameters = [place[0] for place in places]
    applied = {name for name in parameters if re.search(rf"{_whole(name)} \(|(?:\\sim |\^\{{){_whole(name)}", body)}
    if not applied or len(set(parameters)) < len(parameters):
        return
    ends = [0, *(end for place in places for end in place.span()), len(defined)]
    pattern = f"({_ARGUMENT})".join(re.escape(defined[a:b]) for a, b in zip(ends[::2], ends[1::2], strict=True))
    for found in list({each[0]: each for each in re.finditer(rf"(?<![\\a-zA-Z{{]){pattern}", link)}.values())[:_MOST]:
        values = {name: value for name, value in zip(parameters, found.groups(), strict=True) if name != value}
        if applied & values.keys() and not any(_clashes(name, value, body) for name, value in values.items()):
            either = "|".join(map(_whole, values))
            yield f"{found[0]} = {re.sub(either, lambda name, values=values: values[name[0]], body)}"  # type: ignore[misc]


def _whole(symbol: str) -> str:
    """A pattern for the symbol where it is no part of another, as `h` is of `\\hat{h}`, `h'` and `\\phi`."""
    return rf"(?<![\\a-zA-Z]){_UNDECORATED}{re.escape(symbol)}(?![a-zA-Z'])"


def _clashes(name: str, value: str, body: str) -> bool:
    """Whether the body binds the parameter or a symbol of its value, or would give that a second script."""
    symbols = {name, value, *re.findall(_SYMBOL, value)}
    bound = any(
        re.search(
            rf"{_whole(each)}(?:,[^=]{{,20}})?\)? (?:\\sim|\\in|=)|(?:max|min|sup|inf)\}}?_\{{{_whole(each)}", body
        )
        for each in symbols
    )
    return bound or any(mark in value and re.search(_whole(name) + re.escape(mark), body) for mark in "_^")
