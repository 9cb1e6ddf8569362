"""Terms to SymPy and back, node by node. No text ever reaches `sympify`, which would run it."""

from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy
from sympy.core.function import AppliedUndef, UndefinedFunction

from proofs_check.errors import InputError
from proofs_check.kernel.functions import FUNCTIONS as RECORDS
from proofs_check.kernel.functions.record import formula
from proofs_check.kernel.terms import Bind, Call, Compare, Entry, Num, Op, Term, Var, rational
from proofs_check.notation import limits
from proofs_check.notation.name_lists import read_names
from proofs_check.notation.printers.text import to_plain
from proofs_check.notation.symbols import CONSTANTS, FUNCTIONS, KEYWORDS

_FUNCTIONS = {
    **{name: getattr(sympy, record.sympy) for name, record in RECORDS.items() if record.sympy},
    "and": sympy.And,
    "or": sympy.Or,
    "not": sympy.Not,
}
_NAMES = {function: name for name, function in _FUNCTIONS.items()}
_RELATIONS = {"<": sympy.Lt, "<=": sympy.Le, ">": sympy.Gt, ">=": sympy.Ge, "==": sympy.Eq, "!=": sympy.Ne}
_SIGNS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}
_LARGEST_BITS = 100_000  # of a power or factorial that SymPy may work out


def to_sympy(term: Term, integers: Collection[str] = (), symbols: Mapping[str, Any] | None = None) -> Any:
    """The term in SymPy, which simplifies as it builds: `x/x` becomes 1, so the result may only suggest.

    A variable, sequence or function becomes its entry in `symbols`, or else a real or integer one of the same name.
    """
    symbols = symbols or {}
    match term:
        case Num(value):
            return sympy.Rational(value.numerator, value.denominator)
        case Var(name) if name in symbols:
            return symbols[name]
        case Var(name):
            return sympy.Symbol(name, integer=True) if name in integers else sympy.Symbol(name, real=True)
        case Entry(name, index) if isinstance(symbols.get(name), sympy.IndexedBase):
            return symbols[name][to_sympy(index, integers, symbols)]
        case Entry(name, index):
            kind = "integer" if name in integers else "real"
            return sympy.IndexedBase(sympy.Symbol(name), **{kind: True})[to_sympy(index, integers, symbols)]
        case Bind():
            return _binder_to_sympy(term, integers, symbols)
        case Compare(sides, relations):
            values = [to_sympy(side, integers, symbols) for side in sides]
            return _built(
                term, lambda: sympy.And(*(_RELATIONS[r](*values[i : i + 2]) for i, r in enumerate(relations)))
            )
        case Call(name, args) if isinstance(symbols.get(name), UndefinedFunction):
            return symbols[name](*(to_sympy(arg, integers, symbols) for arg in args))
        case Call(name, args):
            function = sympy.Function(name, integer=True) if name in integers else sympy.Function(name, real=True)
            return function(*(to_sympy(arg, integers, symbols) for arg in args))
    values = [to_sympy(arg, integers, symbols) for arg in term.args]
    return _built(term, lambda: _operation(term.name, values))


def named_symbols(expressions: Iterable[Any]) -> dict[str, Any]:
    """The symbols, sequences and functions in SymPy expressions, by their names in the notation, for `to_sympy`."""
    found: dict[str, Any] = {}
    for expression in expressions:
        found |= {_name(symbol): symbol for symbol in expression.free_symbols if isinstance(symbol, sympy.Symbol)}
        found |= {_name(base): base for base in expression.atoms(sympy.IndexedBase)}
        found |= {_name(call): call.func for call in expression.atoms(AppliedUndef)}
    return found


def _built(term: Term, build: Any) -> Any:
    try:
        return build()
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"`{to_plain(term)[:60]}` has no real value that SymPy can work with") from None


def _operation(name: str, args: list[Any]) -> Any:
    match name, args:
        case "+", _:
            return sympy.Add(*args)
        case "*", _:
            return sympy.Mul(*args)
        case "-", [left, right]:
            return left - right
        case "/", [left, right]:
            return left / right
        case "neg", [value]:
            return -value
        case "if", [condition, then, otherwise]:
            return sympy.Piecewise((then, condition), (otherwise, True))
        case "^", [base, exponent]:
            height = max((max(abs(n.p), n.q).bit_length() for n in base.atoms(sympy.Rational)), default=0)
            if exponent.is_Rational and height > 1 and height * abs(exponent) > _LARGEST_BITS:
                raise OverflowError
            return base**exponent
    if record := RECORDS.get(name):
        if not record.sympy:
            return to_sympy(formula(record.definition), symbols=dict(zip("xy", args, strict=False)))
        grows = record.takes_integers or record.elsewhere  # SymPy writes n! and Γ(n) out in full.
        if grows and args[-1].is_Rational and abs(args[-1]) > _LARGEST_BITS // 10:
            raise OverflowError
    return _FUNCTIONS[name](*args) if args else _FUNCTIONS[name]


def _binder_to_sympy(term: Bind, integers: Collection[str], symbols: Mapping[str, Any]) -> Any:
    if term.kind not in ("sum", "prod") or not (isinstance(term.domain, Op) and term.domain.name == "range"):
        raise InputError(
            f"SymPy has no form for `{to_plain(term)[:60]}`; only sums and products over a range carry over"
        )
    index = sympy.Symbol(term.variable, integer=True)
    inner = {**symbols, term.variable: index}
    body = to_sympy(term.body, integers, inner)
    if term.condition is not None:
        body = sympy.Piecewise((body, to_sympy(term.condition, integers, inner)), (int(term.kind == "prod"), True))
    ends = (to_sympy(end, integers, symbols) for end in term.domain.args)
    return (sympy.Sum if term.kind == "sum" else sympy.Product)(body, (index, *ends))


def from_sympy(expression: Any) -> Term:
    """The term that a person would write for a SymPy expression, with differences, quotients and roots."""
    try:
        term = _term(expression)
    except RecursionError:
        raise InputError("the SymPy expression is nested too deeply; split it into smaller steps") from None
    limits.checked_size(term)
    _refuse_namesakes([expression])
    return term


def _refuse_namesakes(expressions: Iterable[Any]) -> None:
    """Two symbols of one name, such as `x` with and without an assumption, would become one variable."""
    seen: dict[str, Any] = {}
    for symbol in (symbol for expression in expressions for symbol in expression.free_symbols):
        if symbol.is_Symbol and not symbol.is_Indexed and seen.setdefault(_name(symbol), symbol) != symbol:
            raise InputError(f"two different SymPy symbols are named {_name(symbol)}; use one, or rename one")


def _name(symbol: Any) -> str:
    """A symbol's name in the notation: `\\gamma_1` gives `gamma_1`, and a symbol `e` is not the constant."""
    name = str(symbol.name)
    if name.isascii() and name.isidentifier() and name[0] != "_":
        return name + "_" if name in (*CONSTANTS, *FUNCTIONS, *KEYWORDS) else name
    names = read_names(name)
    if len(names) != 1:
        raise InputError(f"the SymPy symbol {name!r} is not one name; rename it")
    return names[0]


def _chain(name: str, terms: Iterable[Term]) -> Term:
    return reduce(lambda left, right: Op(name, (left, right)), terms)


def _term(node: Any) -> Term:
    if isinstance(node, sympy.logic.boolalg.BooleanAtom):
        raise InputError(f"SymPy has already turned the statement into {node}; pass it as text")
    if node.is_Rational:
        return rational(Fraction(int(node.p), int(node.q)))
    if node.is_Float:
        return rational(
            Fraction(repr(float(node))) if node._prec <= 53 and node == float(node) else Fraction(str(node))
        )
    if node is sympy.E or node is sympy.pi:
        return Op("e" if node is sympy.E else "pi")
    if isinstance(node, sympy.Indexed) and len(node.indices) == 1:
        return Entry(_name(node.base), _term(node.indices[0]))
    if isinstance(node, sympy.Symbol):
        return Var(_name(node))
    if isinstance(node, sympy.Add):
        return _sum(node)
    if isinstance(node, sympy.Mul | sympy.Pow):
        return _product(node)
    if node.is_Relational:
        return Compare((_term(node.lhs), _term(node.rhs)), (node.rel_op,))
    if isinstance(node, AppliedUndef):
        return Call(_name(node), tuple(map(_term, node.args)))
    if isinstance(node, sympy.Implies):
        return Op("or", (Op("not", (_term(node.args[0]),)), _term(node.args[1])))
    if isinstance(node, sympy.Piecewise) and node.args[-1].cond is sympy.true:
        term = _term(node.args[-1].expr)
        for value, condition in reversed(node.args[:-1]):
            term = Op("if", (_term(condition), _term(value), term))
        return term
    if isinstance(node, sympy.Sum | sympy.Product):
        term = _term(node.function)
        for index, low, high in node.limits:
            kind = "sum" if isinstance(node, sympy.Sum) else "prod"
            if (high - low + 1).is_negative:
                raise InputError(f"the limits of `{str(node)[:60]}` run backwards; write them from low to high")
            term = Bind(kind, _name(index), Op("range", (_term(low), _term(high))), term)
        return term
    if (name := _NAMES.get(node.func)) in ("and", "or"):
        return _chain(name, map(_term, node.args))
    if name == "ln" and len(node.args) == 2:
        return Op("/", tuple(Op("ln", (_term(arg),)) for arg in node.args))
    if name is not None:
        return Op(name, tuple(map(_term, node.args)))
    if node.func is sympy.polygamma and node.args[0] in (0, 1):  # SymPy's own form of these two
        return Op(("digamma", "trigamma")[node.args[0]], (_term(node.args[1]),))
    raise InputError(f"SymPy's {type(node).__name__} has no counterpart in the notation; rewrite `{str(node)[:60]}`")


def _is_negative(node: Any) -> bool:
    coefficient = node.as_coeff_Mul()[0]
    return bool(coefficient.is_Number and coefficient.is_negative)


def _sum(node: Any) -> Term:
    addends = node.as_ordered_terms()
    lead = next((addend for addend in addends if not _is_negative(addend)), addends[0])
    addends.remove(lead)
    term = _term(lead)
    for addend in addends:
        term = (
            Op("-", (term, _product(addend, signed=False))) if _is_negative(addend) else Op("+", (term, _term(addend)))
        )
    return term


def _product(node: Any, signed: bool = True) -> Term:
    above: list[Term] = []
    below: list[Term] = []
    negative = not signed
    for factor in node.as_ordered_factors() if node.is_Mul else [node]:
        if factor.is_Rational or factor.is_Float:
            negative ^= bool(factor < 0)
            number = _term(abs(factor))
            top, *bottom = number.args if isinstance(number, Op) else (number,)
            above += [top] if top != rational(1) else []
            below += bottom
        elif isinstance(factor, sympy.Pow) and _is_negative(factor.exp) and factor.exp.is_Number:
            below.append(_power(factor.base, -factor.exp))
        else:
            above.append(_power(factor.base, factor.exp) if isinstance(factor, sympy.Pow) else _term(factor))
    above = above or [rational(1)]
    if negative:
        above[0] = Op("neg", (above[0],))
    return Op("/", (_chain("*", above), _chain("*", below))) if below else _chain("*", above)


def _power(base: Any, exponent: Any) -> Term:
    if exponent == 1:
        return _term(base)
    return Op("sqrt", (_term(base),)) if exponent is sympy.S.Half else Op("^", (_term(base), _term(exponent)))


def assumptions(expressions: Collection[Any]) -> tuple[list[Term], set[str]]:
    """The signs that the expressions' free symbols are assumed to have, and the names of those that are integers."""
    _refuse_namesakes(expressions)
    signs: list[Term] = []
    integers: set[str] = set()
    for symbol in sorted({symbol for each in expressions for symbol in each.free_symbols}, key=str):
        if not isinstance(symbol, sympy.Symbol | sympy.Indexed):
            continue
        sign = next((word for word in _SIGNS if getattr(symbol, f"is_{word}")), None)
        name = _name(symbol.base if isinstance(symbol, sympy.Indexed) else symbol)
        if symbol.is_integer:
            integers.add(name)
        if symbol.is_real is False or symbol.is_prime or symbol.is_irrational or (sign and symbol.is_Indexed):
            raise InputError(
                f"the assumptions on {name} cannot be carried over; drop them, and give hypotheses as text"
            )
        if sign and not any(symbol == entry.base.label for each in expressions for entry in each.atoms(sympy.Indexed)):
            signs.append(Compare((Var(name), rational(0)), (_SIGNS[sign],)))
        if isinstance(symbol, sympy.Symbol) and (symbol.is_even or symbol.is_odd):
            twice = Op("*", (rational(2), Op("floor", (Op("/", (Var(name), rational(2))),))))
            signs.append(Compare((Var(name), twice), ("==" if symbol.is_even else "!=",)))
    return signs, integers
