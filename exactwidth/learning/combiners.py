"""The Boolean function of a committee: the majority, a truth table, or an expression in the units' votes."""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from proofs_check.errors import InputError

Bits: TypeAlias = NDArray[np.bool_]
Combination: TypeAlias = str | Sequence[int] | Callable[..., object]

_SPELLINGS = {"∧": " and ", "&&": " and ", "&": " and ", "∨": " or ", "||": " or ", "|": " or ", "¬": " not "}
_SPELLINGS |= {"~": " not ", "⊕": "^", "≥": ">=", "≤": "<=", "≠": "!="}
_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


def majority(votes: Bits) -> Bits:
    """1 where at least half of a row's votes are 1."""
    return np.asarray(2 * np.einsum("ij->i", votes, dtype=np.int32) >= votes.shape[1])


_NAMED: dict[str, Callable[[Bits], Bits]] = {
    "majority": majority,
    "and": lambda votes: np.asarray(votes.all(axis=1)),
    "or": lambda votes: np.asarray(votes.any(axis=1)),
    "xor": lambda votes: np.asarray(votes.sum(axis=1) % 2 == 1),
}


def combiner(combine: Combination, names: Sequence[str]) -> Callable[[Bits], Bits]:
    """A function from rows of votes, with one column for each named unit, to the committee's outputs.

    A truth table lists the outputs from votes 00...0 to 11...1, with the first unit as the highest bit.
    """
    if callable(combine):
        return _by_pattern(combine)
    if not isinstance(combine, str):
        return _truth_table(list(combine), len(names))
    text = combine.strip()
    if text.lower() in _NAMED:
        return _NAMED[text.lower()]
    if re.fullmatch(r"[01][01,\s]*", text):
        return _truth_table([int(digit) for digit in re.findall("[01]", text)], len(names))
    expression = _expression(text, names)
    function = _by_pattern(lambda *votes: _vote(expression(votes), text))
    function(np.zeros((1, len(names)), bool))
    return function


def _truth_table(outputs: list[int], units: int) -> Callable[[Bits], Bits]:
    if len(outputs) != 2**units or any(output not in (0, 1) for output in outputs):
        raise InputError(
            f"a truth table for {units} units has {2**units} entries, each 0 or 1, from votes {'0' * units} to "
            f"{'1' * units}; this one has {len(outputs)}"
        )
    table = np.array(outputs, bool)
    return lambda votes: table[votes @ (1 << np.arange(units)[::-1])]


def _by_pattern(function: Callable[..., object]) -> Callable[[Bits], Bits]:
    """Ask the function once for each pattern of votes that occurs."""

    def outputs(votes: Bits) -> Bits:
        units = votes.shape[1]
        keys = votes @ np.array([1 << unit for unit in range(units)], np.int64 if units < 63 else object)
        patterns, place = np.unique(keys, return_inverse=True)
        answers = [function(*(pattern >> unit & 1 for unit in range(units))) for pattern in patterns.tolist()]
        return np.array([bool(answer) for answer in answers], bool)[place]

    return outputs


def _vote(value: int, text: str) -> int:
    if value not in (0, 1):
        raise InputError(f"the combination {text!r} uses {value} as a vote; compare a sum, as in h1 + h2 + h3 >= 2")
    return int(value)


def _expression(text: str, names: Sequence[str]) -> Callable[[Sequence[int]], int]:
    """Python's grammar gives the tree, which is interpreted here and never run."""
    source = text
    for spelling, meaning in _SPELLINGS.items():
        source = source.replace(spelling, meaning)
    source = re.sub(r"(?i)\b(and|or|not|xor)\b", lambda word: word[0].lower(), source)
    source = re.sub(r"!(?!=)", " not ", re.sub(r"\bxor\b", "^", source))
    source = re.sub(r"(?<![<>=!])=(?!=)", "==", re.sub(r"\[(\d+)\]", r"\1", source))
    mend = f"write majority, a truth table, or an expression in {', '.join(names)} with and, or, not, xor and brackets"

    def unit(name: str) -> int:
        if name in names:
            return names.index(name)
        if (match := re.fullmatch(r"[a-z]_?(\d{1,9})", name)) and 1 <= int(match[1]) <= len(names):
            return int(match[1]) - 1
        raise InputError(f"the combination {text!r} names {name}, which is not a unit; {mend}")

    def value(node: ast.expr, votes: Sequence[int]) -> int:
        def bits(parts: Sequence[ast.expr]) -> list[int]:
            return [_vote(value(part, votes), text) for part in parts]

        match node:
            case ast.Name(name):
                return votes[unit(name)]
            case ast.Constant(int(number)):
                return number
            case ast.BoolOp(word, parts):
                return (min if isinstance(word, ast.And) else max)(bits(parts))
            case ast.UnaryOp(ast.Not(), part):
                return 1 - bits([part])[0]
            case ast.UnaryOp(ast.USub(), part):
                return -value(part, votes)
            case ast.BinOp(left, ast.BitXor(), right):
                return reduce(operator.xor, bits([left, right]))
            case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
                return int(_OPERATORS[type(sign)](value(left, votes), value(right, votes)))
            case ast.Compare(left, signs, rest) if all(type(sign) in _OPERATORS for sign in signs):
                sides = [value(side, votes) for side in (left, *rest)]
                return int(all(_OPERATORS[type(sign)](*sides[i : i + 2]) for i, sign in enumerate(signs)))
            case ast.Call(ast.Name("majority"), [_, *_] as parts, []):
                return int(2 * sum(bits(parts)) >= len(parts))
        raise InputError(f"the combination {text!r} cannot use {ast.unparse(node)}; {mend}")

    try:
        tree = ast.parse(source.strip(), mode="eval").body
        value(tree, [0] * len(names))
    except InputError:
        raise
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise InputError(f"cannot read the combination {text!r}; {mend}") from None
    return lambda votes: value(tree, votes)
