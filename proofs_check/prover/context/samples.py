"""Float samples of a region, with error estimates. They steer the search and decide nothing.

Values are held as a sign and a logarithm, so that exp(10^6) and 1000! are ordinary numbers. NaN means "no idea".
"""

from __future__ import annotations

import math
import zlib
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, cast

import numpy as np
from flint import arb
from numpy.typing import NDArray

from proofs_check.kernel.atoms import RANGED, UNKNOWN
from proofs_check.kernel.functions import BY_LAWS, FUNCTIONS
from proofs_check.kernel.polynomials import Atom, Monomial, Poly, Rational, atom, lift
from proofs_check.kernel.signs import NEGATIVE, NONZERO, NULL, POSITIVE, Sign, flip
from proofs_check.prover.context.factoring import linear_in
from proofs_check.prover.context.facts import Hypothesis
from proofs_check.prover.context.shapes import atoms_of_kind, replace_atoms

Array = NDArray[np.float64]

COUNT = 240
_NOISE = 2e-15
_SAFETY = 200
_LOG_ZERO = -1e30


class _Logs(NamedTuple):
    """The values sign·exp(log), each good to a relative `error`."""

    sign: Array
    log: Array
    error: Array


class _Sum(NamedTuple):
    """The values (value ± error)·exp(scale), where the largest term has size 1."""

    value: Array
    error: Array
    scale: Array


def _log(c: Rational) -> float:
    return math.log(abs(c.numerator)) - math.log(c.denominator)


def _float(c: Rational) -> float:
    return float(c) if not c or abs(_log(c)) < 700 else math.nan


class Samples:
    """`errors` is for variables that were put on a computed bound, and so are only as good as it is."""

    def __init__(self, columns: dict[Atom, Array], count: int, errors: dict[Atom, Array] | None = None) -> None:
        self.columns, self.count, self.errors = columns, count, errors or {}
        self._atoms: dict[Atom, _Logs] = {}
        self._monomials: dict[Monomial, _Logs] = {(): _Logs(np.ones(count), np.zeros(count), np.zeros(count))}
        self._seen: dict[Poly, Sign] = {}

    def seen(self, p: Poly) -> Sign:
        """The strict signs that p clearly takes."""
        if (found := self._seen.get(p)) is None:
            value, error, _ = self._sum(p)
            error *= _SAFETY
            found = POSITIVE * bool(np.count_nonzero(value > error)) + NEGATIVE * bool(np.count_nonzero(value < -error))
            self._seen[p], self._seen[-p] = found, flip(found)
        return found

    def signs(self, p: Poly) -> Array:
        """1 or -1 at each sample, 0 where p is within its error of zero, and NaN where it has no estimate."""
        value, error, _ = self._sum(p)
        return np.where(np.abs(value) <= _SAFETY * error, 0.0, np.sign(value) + 0 * error)

    def values(self, p: Poly) -> Array:
        value, _, scale = self._sum(p)
        return value * np.exp(scale)

    def slack(self, p: Poly) -> Array:
        """p as a share of its largest term."""
        return self._sum(p).value

    def _sum(self, p: Poly) -> _Sum:
        if not p:
            return _Sum(np.zeros(self.count), np.zeros(self.count), np.zeros(self.count))
        rows = [self._monomial(monomial) for monomial in p.terms]
        signs, logs, errors = np.concatenate([row[i] for i in range(3) for row in rows]).reshape(3, len(p), self.count)
        logs += np.array([[_log(c)] for c in p.terms.values()])
        scale = np.maximum.reduce(logs)
        errors += _NOISE * (2 + np.abs(logs))
        logs -= np.maximum(scale, _LOG_ZERO / 1e6)
        sizes = np.exp(logs, out=logs)  # The search spends a fifth of its time here, so the arrays are reused.
        errors *= sizes
        signs *= sizes
        return _Sum(np.array([1.0 if c > 0 else -1.0 for c in p.terms.values()]) @ signs, np.add.reduce(errors), scale)

    def _monomial(self, monomial: Monomial) -> _Logs:
        if (found := self._monomials.get(monomial)) is None:
            if len(monomial) > 1:
                a, b = self._monomial(monomial[:-1]), self._monomial(monomial[-1:])
                found = _Logs(a.sign * b.sign, a.log + b.log, a.error + b.error)
            else:
                found = self._power(*monomial[0])
            self._monomials[monomial] = found
        return found

    def _power(self, factor: Atom, exponent: Rational) -> _Logs:
        if factor not in self._atoms:
            self._atoms[factor] = self._atom(factor)
        sign, log, error = self._atoms[factor]
        e = _float(exponent)
        if exponent.denominator > 1:
            sign = np.where((sign > 0) | (error >= 1), 1.0, np.nan)
        elif exponent.numerator % 2 == 0:
            sign = sign * sign
        if e < 0 or e > 8 or factor.kind == "exp":
            error = np.where(error * abs(e) < 0.01, error, np.nan)
        return _Logs(sign, log * e, error * max(abs(e), 1))

    def _plain(self, p: Poly) -> tuple[Array, Array]:
        value, error, scale = self._sum(p)
        size = np.exp(scale)
        return value * size, error * size

    def _atom(self, factor: Atom) -> _Logs:
        ones = np.ones(self.count)
        if factor.kind in ("real", "integer"):
            if factor not in self.columns:
                self.columns[factor] = _spread(factor, -np.inf * ones, np.inf * ones, 0)
            return _from_plain(self.columns[factor], self.errors.get(factor, 0 * ones))
        if factor.kind == "pi":
            return _from_plain(math.pi * ones, 0 * ones)
        if factor.kind == "all":
            return _Logs(ones, np.nan * ones, ones)
        if factor.kind in (*UNKNOWN, *RANGED):
            return self._power(_stand_in(factor), 1)
        if factor.kind in ("base", "ln"):
            value, error, scale = self._sum(factor.args[0])
            size = np.maximum(np.abs(value), error)
            if factor.kind == "base":
                sign, log, relative = _from_plain(value, error)
                return _Logs(sign, log + scale, relative)
            logarithm = np.where(value > 100 * error, np.log(size) + scale, np.nan)
            return _from_plain(logarithm, error / size + _NOISE * np.abs(scale))
        value, error = self._plain(factor.args[0])
        if factor.kind == "exp":
            return _Logs(ones, value, error)
        if factor.kind in BY_LAWS:
            return _by_balls(factor.kind, value, error)
        if factor.kind == "floor":
            clear = np.floor(value - _SAFETY * error) == np.floor(value + _SAFETY * error)
            return _from_plain(np.floor(value), np.where(clear, 0, 1 + error))
        if factor.kind == "factorial":
            return _Logs(ones, log := _log_factorial(value), _NOISE * log + np.where(error < 0.01, 0, np.nan))
        other, other_error = self._plain(factor.args[1])
        if factor.kind == "max":
            larger = np.maximum(value, other)  # The error of the smaller counts only as far as it reaches above this.
            reach = np.maximum(value - larger + error, other - larger + other_error)
            return _from_plain(larger, reach + np.finfo(float).tiny)  # The larger may have underflowed to 0.
        if factor.kind != "binomial":
            raise KeyError(factor.kind)
        top = _log_factorial(value)
        log = top - _log_factorial(other) - _log_factorial(value - other)
        inside = (np.round(other) >= 0) & (np.round(other) <= np.round(value))
        return _Logs(ones, np.where(inside, log, _LOG_ZERO), 3 * _NOISE * top + np.where(error < 0.01, 0, np.nan))


def _by_balls(name: str, value: Array, error: Array) -> _Logs:
    function, rows = cast(Callable[[Any], Any], FUNCTIONS[name].ball), []
    for x, radius in zip(value.tolist(), error.tolist(), strict=True):
        y = function(arb(x, radius)) if math.isfinite(x + radius) else arb.nan()
        size = abs(y.mid()).max(y.rad())
        if size > 0:
            rows.append((-1.0 if y.mid() < 0 else 1.0, float(size.log()), float(y.rad() / size)))
        else:
            rows.append((1.0, _LOG_ZERO if y.is_zero() else math.nan, 0.0))
    return _Logs(*np.array(rows, dtype=np.float64).reshape(-1, 3).T)


def _log_factorial(n: Array) -> Array:
    return np.array([math.lgamma(k + 1) if 0 <= k < 1e200 else math.nan for k in np.round(n).tolist()])


def _from_plain(value: Array, error: Array) -> _Logs:
    size = np.maximum(np.abs(value), error)
    zero = size == 0
    return _Logs(
        np.where(value < 0, -1.0, 1.0), np.where(zero, _LOG_ZERO, np.log(size)), np.where(zero, 0, error / size)
    )


def _stand_in(unknown: Atom) -> Atom:
    """A sum or an entry is drawn as if it were a variable. That is how the oracle sees it, but it refutes no goal."""
    return atom("integer" if unknown.kind.startswith("integer") else "real", name=f"#{zlib.crc32(unknown.encode())}")


def draw(hypotheses: Sequence[Hypothesis]) -> Samples:
    """Points that meet the hypotheses. Each variable is drawn between the bounds that the earlier ones give it."""
    usable = [
        (replace_atoms(h, {a: lift(_stand_in(a)) for a in atoms_of_kind([h], *UNKNOWN, *RANGED)}), sign)
        for h, sign in hypotheses
        if not atoms_of_kind([h], "all")
    ]
    order = _order(usable)
    for count in (COUNT, 12 * COUNT):
        samples = Samples({}, count)
        for x, own in order:
            low, high = np.full(count, -np.inf), np.full(count, np.inf)
            bounds = [(solved, sign) for h, sign in own if sign != NONZERO and (solved := _solved(h, x))]
            for solved, sign in bounds:
                low, high = _narrow(samples, solved, sign, low, high)
            samples.columns[x] = column = _spread(x, low, high, len(samples.columns))
            for (a, factor, k, b), _ in bounds:
                if x.kind == "real" and factor == x and k == 1 and not (_is_product(a) and _is_product(b)):
                    (slope, slope_error), (rest, rest_error) = samples._plain(a), samples._plain(b)
                    edge = -rest / slope
                    blur = (rest_error + np.abs(edge) * slope_error) / np.abs(slope)
                    is_near = np.abs(column - edge) <= _SAFETY * blur
                    samples.errors[x] = np.where(is_near, blur, samples.errors.get(x, 0))
        kept = np.ones(count, dtype=bool)
        for h, sign in usable:
            value, error, scale = samples._sum(h)
            if any(x.kind == "integer" for x in h.variables):  # An error near 1 would let a wrong integer in.
                error = np.where((error * np.exp(scale) < 1e-4) | (np.abs(value) > 1e-6), error, np.nan)
            zero = np.abs(value) <= 3 * error
            signs = np.where(
                zero,
                NULL * ((error < 1e-9) | (error * np.exp(scale) < 1e-13) & (np.abs(scale) < 40)),
                POSITIVE * (value > 0) + NEGATIVE * (value < 0),
            )
            kept &= (signs & sign > 0) & np.isfinite(error)
        if kept.sum() >= COUNT // 6:
            break
    chosen = np.flatnonzero(kept)[:COUNT]
    columns, errors = ({x: row[chosen] for x, row in table.items()} for table in (samples.columns, samples.errors))
    return Samples(columns, len(chosen), errors)


def _is_product(p: Poly) -> bool:
    """Whether p has no sum anywhere, so that nothing in it cancels."""
    return len(p) <= 1 and all(map(_is_product, (arg for factor in p.atoms for arg in factor.args)))


def _order(hypotheses: Sequence[Hypothesis]) -> list[tuple[Atom, list[Hypothesis]]]:
    """The variables, each with the hypotheses in which it comes last. A late variable should be one to solve for."""
    order: list[tuple[Atom, list[Hypothesis]]] = []
    left = list(hypotheses)
    variables = sorted({x for h, _ in left for x in h.variables})

    def awkwardness(x: Atom) -> tuple[int, bool, int]:
        own = [(h, sign) for h, sign in left if x in h.variables and sign != NONZERO]
        unsolved = sum(_solved(h, x) is None for h, _ in own)
        return unsolved, x.kind == "integer", len(own) - 4 * sum(sign == NULL for _, sign in own)

    while variables:
        variables.remove(last := min(variables, key=awkwardness))
        order.append((last, [item for item in left if last in item[0].variables]))
        left = [item for item in left if last not in item[0].variables]
    return order[::-1]


def _solved(h: Poly, x: Atom) -> tuple[Poly, Atom, Rational, Poly] | None:
    """h as a·A^k + b, where A is x, ln x or exp x."""
    inner = [factor for factor in h.atoms if x in factor.variables]
    if len(inner) != 1 or not (inner[0] == x or (inner[0].kind in ("ln", "exp") and inner[0].args[0] == lift(x))):
        return None
    parts = linear_in(h, inner[0])
    return (parts[0], inner[0], parts[1], parts[2]) if parts and parts[1] > 0 else None


def _narrow(
    samples: Samples, solved: tuple[Poly, Atom, Rational, Poly], sign: Sign, low: Array, high: Array
) -> tuple[Array, Array]:
    a, factor, k, b = solved
    slope = samples.values(a) if a.number is None else np.full(samples.count, _float(a.number))
    edge = -(samples.values(b) if b.number is None else _float(b.number)) / slope
    edge = np.sign(edge) * np.abs(edge) ** (1 / _float(k))
    if factor.args:
        edge = np.exp(edge) if factor.kind == "ln" else np.log(np.maximum(edge, 0))
    if sign == NULL:
        return edge, edge
    if k.numerator % 2 == 0 and not factor.args:
        low = np.where(slope < 0, np.fmax(low, -edge), low)
        edge = np.where((slope > 0) & (low < 0), np.nan, edge)
    return np.where(slope > 0, np.fmax(low, edge), low), np.where(slope < 0, np.fmin(high, edge), high)


def _spread(x: Atom, low: Array, high: Array, salt: int) -> Array:
    """Values between the bounds, drawn to favour the ends and to reach extreme magnitudes."""
    kind, side, v, step, share = _draws(x, salt, len(low))
    if x.kind == "integer":
        low, high = np.ceil(low - 1e-9), np.floor(high + 1e-9)
    span = high - low
    offset = np.where((kind > 0.75) & (step < span), step, share * span)
    inside = np.where(side < 0.5, low + offset, high - offset)
    edge = np.where(np.isfinite(low), low, np.where(np.isfinite(high), high, 0))
    direction = np.where(np.isfinite(low), 1, np.where(np.isfinite(high) | (side < 0.5), -1, 1))
    outward = edge + direction * step * np.where((v < 0.5) & (edge != 0), np.abs(edge), 1)
    values = np.where(np.isfinite(span), inside, outward)
    return np.asarray(np.round(values) if x.kind == "integer" else values, dtype=np.float64)


@lru_cache(maxsize=256)
def _draws(x: Atom, salt: int, count: int) -> tuple[Array, ...]:
    """Three uniform numbers, a step from an end, and a share of a bounded range."""
    kind, side, u, v = np.random.default_rng([zlib.crc32(x.encode()), salt]).random((4, count))
    power = np.select(
        [kind < 0.1, kind < 0.28, kind < 0.78, kind < 0.96], [-np.inf, -7 * u, 2.4 * u - 1.1, 6 * u], 25 * u
    )
    if x.kind == "integer":
        power = np.where(kind < 0.78, power + 0.5, np.minimum(power, 9))
    step = 10.0**power
    return kind, side, v, step, np.where(kind < 0.4, np.minimum(step, v), u)
