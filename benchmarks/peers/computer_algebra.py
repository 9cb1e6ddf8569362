"""SymPy as a peer: assumptions, `solveset` in one variable, `simplify` and `ask`, each with a share of the time.

It evaluates series, integrals, limits and derivatives as it reads them, and decides an order of growth in one variable
by a limit. SymPy has no notion of where a formula has a value, so it is not asked to show that.
"""

from __future__ import annotations

import operator
import signal
from collections.abc import Callable
from typing import Any

import sympy

from peers.points import ARITHMETIC, bounds, constant
from proofs_check.kernel.analysis.orders import ORDERS
from proofs_check.kernel.terms import (
    Bind,
    Call,
    Claim,
    Compare,
    Entry,
    Num,
    Op,
    Term,
    Var,
    free_variables,
    map_children,
    rational,
    subterms,
)

OPERATIONS: dict[str, Any] = {
    **ARITHMETIC,
    **{name: getattr(sympy, name) for name in ("sqrt", "exp", "ln", "floor", "factorial", "binomial")},
    **{name: getattr(sympy, name) for name in ("sinh", "cosh", "tanh")},
    **{name: getattr(sympy, name.title()) for name in ("abs", "min", "max", "and", "or", "not")},
    **{name: getattr(sympy, name) for name in ("sin", "cos", "tan", "erf")},
    "Gamma": sympy.gamma,
    "^": operator.pow,
    "ceil": sympy.ceiling,
    "log2": lambda x: sympy.log(x, 2),
    "log10": lambda x: sympy.log(x, 10),
    "if": lambda condition, then, otherwise: sympy.Piecewise((then, condition), (otherwise, True)),
    "e": lambda: sympy.E,
    "pi": lambda: sympy.pi,
}


class ShareSpentError(BaseException):
    """Not an Exception, so that SymPy's own handlers do not swallow it."""


def translate(term: Term, symbols: dict[str, Any]) -> Any:
    match term:
        case Num(number):
            return sympy.Rational(number.numerator, number.denominator)
        case Var(name):
            return symbols[name]
        case Call(name, args):
            return sympy.Function(name, real=True)(*(translate(arg, symbols) for arg in args))
        case Entry(name, index):
            return sympy.Function(name, real=True)(translate(index, symbols))
        case Compare(sides, relations):
            values = [translate(side, symbols) for side in sides]
            return sympy.And(*map(sympy.Rel, values, values[1:], relations))
        case Op("infinity"):
            return sympy.oo
        case Op(name, args):
            return OPERATIONS[name](*(translate(arg, symbols) for arg in args))
        case Bind("sum" | "prod" as kind, variable, Op("range", ends), body, None):
            index = sympy.Dummy(variable, integer=True)
            limits = (index, *(translate(end, symbols) for end in ends))
            fold = sympy.summation if kind == "sum" else sympy.product
            return fold(translate(body, symbols | {variable: index}), limits)
        case Bind(kind, variable, Op(domain, ends), body, None) if kind in ("integral", "limit", "derivative"):
            x = sympy.Dummy(variable, real=True)
            f, places = translate(body, symbols | {variable: x}), [translate(end, symbols) for end in ends]
            if kind == "integral":
                return sympy.integrate(f, (x, *places))
            if kind == "derivative":
                return sympy.diff(f, (x, places[1])).subs(x, places[0])
            end = (*places, sympy.oo)[0]
            return sympy.limit(
                f, x, end, {"from_below": "-", "towards": "+-" if end.is_finite else "+"}.get(domain, "+")
            )
    raise NotImplementedError("this binder")


def plain_symbols(claim: Claim) -> dict[str, Any]:
    names = free_variables(claim.conclusion, *claim.given)
    return {name: sympy.Symbol(name, real=True, integer=name in claim.integers or None) for name in names}


def signed_symbols(claim: Claim) -> dict[str, Any]:
    """Write `x >= c` as c plus a non-negative symbol, since SymPy's assumptions know signs but not bounds."""
    symbols = plain_symbols(claim)
    for name, sign, term in bounds(claim):
        if sign in (">", ">=") and (low := constant(term)) is not None:
            if name not in claim.integers:
                symbols[name] = low + sympy.Symbol(name, **{"positive" if sign == ">" else "nonnegative": True})
            else:
                least = low // 1 + 1 if sign == ">" else -(-low // 1)
                symbols[name] = least + sympy.Symbol(name, integer=True, nonnegative=True)
    for name, sign, term in bounds(claim):
        if sign == "==":
            symbols[name] = translate(term, symbols)
    return symbols


def by_signs(claim: Claim) -> bool | None:
    symbols = signed_symbols(claim)
    conclusion = translate(claim.conclusion, symbols)
    for rewrite in (sympy.factor, sympy.expand, sympy.simplify):
        for relation in conclusion.atoms(sympy.Rel):
            conclusion = conclusion.xreplace({relation: relation.func(rewrite(relation.lhs - relation.rhs), 0)})
        if conclusion == sympy.true:
            return True
        if conclusion == sympy.false:  # a refutation only if some point meets the hypotheses
            return False if all(translate(given, symbols) == sympy.true for given in claim.given) else None
    return None


def by_limits(claim: Claim) -> bool | None:
    """An order in one variable, from the limit of the ratio, which is taken to be finite elsewhere."""
    orders = [part for part in subterms(claim.conclusion) if isinstance(part, Op) and part.name in ORDERS]
    if len(orders) != 1 or not isinstance(claim.conclusion, Compare) or claim.conclusion.relations != ("==",):
        return None
    symbols = signed_symbols(claim)
    left, right = (translate(without(side, orders[0]), symbols) for side in claim.conclusion.sides)
    ratio = (left - right) / translate(orders[0].args[0], symbols)
    if len(ratio.free_symbols) != 1 or any(sign in ("<", "<=") for _, sign, _ in bounds(claim)):
        return None
    (x,) = ratio.free_symbols
    end = sympy.limit(ratio.subs(x, far := sympy.Dummy(positive=True)), far, sympy.oo)
    if not end.is_extended_real or not end.is_number:
        return None
    verdicts = {"big_o": end.is_finite, "little_o": end == 0, "big_omega": end > 0, "big_theta": 0 < end < sympy.oo}
    return bool(verdicts[orders[0].name])


def without(term: Term, part: Term) -> Term:
    return rational(0) if term == part else map_children(term, lambda child: without(child, part))


def by_solving(claim: Claim) -> bool | None:
    symbols = plain_symbols(claim)
    if len(symbols) != 1 or claim.functions:
        return None
    ((name, _),) = symbols.items()
    x = sympy.Symbol(name, real=True)
    domain = sympy.Intersection(sympy.Reals, *(translate(given, {name: x}).as_set() for given in claim.given))
    links = sympy.And.make_args(translate(claim.conclusion, {name: x}))
    failures = sympy.Union(*(sympy.solveset(~link, x, domain) for link in links))
    if failures.has(sympy.ConditionSet):
        return None
    empty: bool | None = (failures & sympy.Integers if name in claim.integers else failures).is_empty
    return empty


def by_asking(claim: Claim) -> bool | None:
    symbols = plain_symbols(claim)
    facts = [translate(given, symbols) for given in claim.given if not isinstance(given, Bind)]
    answer: bool | None = sympy.ask(translate(claim.conclusion, symbols), sympy.And(*facts))
    return answer


def decide(claim: Claim, seconds: float) -> str:
    def interrupt(*_: object) -> None:
        raise ShareSpentError

    signal.signal(signal.SIGVTALRM, interrupt)
    methods: list[tuple[Callable[[Claim], bool | None], float]] = [
        (by_limits, 0.2),
        (by_signs, 0.35),
        (by_solving, 0.45),
        (by_asking, 1),
    ]
    for method, share in methods:
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, share * seconds)
            holds = method(claim)
        except (Exception, ShareSpentError):  # SymPy gives up with errors of every type
            holds = None
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        if holds is not None:
            return "proved" if holds else "refuted"
    return "unknown"
