"""Prints terms as MathML, which browsers typeset with no script and no network."""

from html import escape

from proofs_check.kernel.terms import Bind, Call, Compare, Entry, Num, Op, Term, Var
from proofs_check.notation.latex import is_simple_base, name_parts, typeset_level
from proofs_check.notation.symbols import GREEK, table
from proofs_check.notation.text import AND, OR, POWER, PRODUCT, SUM, UNICODE_SIGNS, as_written, decimal, to_plain

_FENCES = table("ceil ⌈⌉ floor ⌊⌋ abs ||")
_MARKS = table("hat ^ bar ¯ tilde ~ prime ′ star ∗")
_THIN = '<mspace width="0.17em"></mspace>'


def to_mathml(term: Term) -> str:
    """One `<math>` element, safe to put into a page as it is."""
    return f'<math displaystyle="true" alttext="{escape(to_plain(term))}">{_show(term)}</math>'


def _tag(name: str, *parts: str) -> str:
    return f"<{name}>{''.join(parts)}</{name}>"


def _row(*parts: str) -> str:
    return _tag("mrow", *parts)


def _sign(sign: str) -> str:
    return _tag("mo", escape(UNICODE_SIGNS.get(sign, sign)))


def _words(words: str) -> str:
    return _tag("mtext", f"\u00a0{words}\u00a0")


def _fence(inside: str, pair: str = "()") -> str:
    tall = any(tag in inside for tag in ("<mfrac", "<munder", "<mtable"))
    left, right = (f'<mo stretchy="{str(tall).lower()}" lspace="0" rspace="0">{sign}</mo>' for sign in pair)
    return _row(left, inside, right)


def _listed(terms: tuple[Term, ...]) -> str:
    return _fence(_sign(",").join([_show(term) for term in terms]))


def _name(name: str) -> str:
    letter, accent, mark, subscript = name_parts(name) or (name, "", "", "")
    text = _tag("mi", escape(GREEK.get(letter, letter)))
    if accent:
        text = f'<mover accent="true">{text}{_sign(_MARKS[accent])}</mover>'
    if mark:
        text = _tag("msup", text, _sign(_MARKS[mark]))
    if subscript:
        text = _tag("msub", text, _tag("mn" if subscript.isdigit() else "mi", GREEK.get(subscript, subscript)))
    return text


def _base(term: Term) -> str:
    return _show(term) if is_simple_base(term) else _fence(_show(term))


def _show(term: Term, least: int = OR) -> str:
    match term := as_written(term):
        case Num(value):
            text = _tag("mn", decimal(value))
        case Var(name):
            text = _name(name)
        case Entry(name, index):
            text = _tag("msub", _name(name), _show(index))
        case Call(name, args):
            text = _row(_name(name), _listed(args))
        case Compare(sides, relations):
            links = [_sign(relation) + _show(side, SUM) for relation, side in zip(relations, sides[1:], strict=True)]
            text = _row(_show(sides[0], SUM), *links)
        case Bind():
            text = _binder(term)
        case Op(name, args):
            text = _operation(name, args)
    return _fence(text) if typeset_level(term) < least else text


def _binder(term: Bind) -> str:
    only = "" if term.condition is None else _sign(",") + _show(term.condition, AND)
    below = _row(_name(term.variable), _sign("∈"), _show(term.domain), only)
    if term.kind in ("all", "any"):
        return _row(_sign("∀" if term.kind == "all" else "∃"), below, _sign(":"), _show(term.body))
    body = _show(term.body, PRODUCT if term.kind == "sum" else POWER)
    if term.kind in ("min", "max"):
        return _row(_tag("munder", _tag("mi", term.kind), below), _THIN, body)
    sign = _sign("∑" if term.kind == "sum" else "∏")
    if isinstance(term.domain, Op) and term.domain.name == "range":
        low, high = term.domain.args
        return _row(
            _tag("munderover", sign, _row(_name(term.variable), _sign("="), _show(low), only), _show(high)), body
        )
    return _row(_tag("munder", sign, below), body)


def _leads(term: Term) -> Term:
    """The part of the term that stands leftmost on its line."""
    term = as_written(term)
    while isinstance(term, Op) and term.name in ("*", "^", "factorial"):
        term = as_written(term.args[0])
    return term


def _operation(name: str, args: tuple[Term, ...]) -> str:
    match name:
        case "and" | "or":
            return _row(_words(name).join([_show(arg, AND) for arg in args]))
        case "not":
            return _row(_sign("¬"), _fence(_show(args[0])))
        case "+" | "-":
            first = _leads(args[1])
            right = _show(args[1], SUM if isinstance(args[1], Bind) else PRODUCT)
            negative = isinstance(first, Op) and first.name == "neg" and not right.startswith("<msup>")
            return _row(_show(args[0], SUM), _sign(name), _fence(right) if negative else right)
        case "*":
            first = _leads(args[1])
            if isinstance(first, Op) and first.name == "/":
                first = _leads(first.args[0]) if isinstance(args[0], Num) else first
            sign = _sign("*") if isinstance(first, Num) else _THIN
            return _row(_show(args[0], PRODUCT), sign, _show(args[1], POWER))
        case "/":
            return _tag("mfrac", _show(args[0]), _show(args[1]))
        case "binomial":
            return _fence(f'<mfrac linethickness="0">{_show(args[0])}{_show(args[1])}</mfrac>')
        case "neg":
            return _row(_sign("-"), _show(args[0], POWER))
        case "^" | "tuples":
            return _tag("msup", _base(args[0]) if name == "^" else _show(args[0]), _show(args[1]))
        case "factorial":
            return _row(_base(args[0]), _sign("!"))
        case "sqrt":
            return _tag("msqrt", _show(args[0]))
        case "ceil" | "floor" | "abs":
            return _fence(_show(args[0]), _FENCES[name])
        case "if":
            condition, then, otherwise = (_show(arg) for arg in args)
            rows = ((then, _words("if") + condition), (otherwise, _words("otherwise")))
            cells = [_tag("mtr", _tag("mtd", value), _tag("mtd", when)) for value, when in rows]
            return _row(_sign("{"), _tag("mtable", *cells))
        case "range":
            return _fence(_sign(",").join([_show(args[0]), _tag("mi", "…"), _show(args[1])]), "{}")
        case "log2" | "log10":
            return _row(_tag("msub", _tag("mi", "log"), _tag("mn", name[3:])), _listed(args))
    return _row(_tag("mi", escape(name)), _listed(args)) if args else _name(name)
