r"""TeX's `\if ... \else ... \fi`. Of a test that cannot be decided, every branch is read, in doubt."""

import operator
from collections.abc import Callable

from exactwidth.manuscripts.document import UNREADABLE
from exactwidth.manuscripts.tex.engine import Engine, Handler
from exactwidth.manuscripts.tex.meanings import Count, Doubt, Primitive, Uncertain
from exactwidth.manuscripts.tex.numbers import accept, read_number
from exactwidth.manuscripts.tex.stream import Token, line_of, text_of
from proofs_check.api.text import is_command, is_word

Test = Callable[[Engine, Token], bool | None]
COMPARISONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
#: `\if...\expandafter\@firstoftwo\else\expandafter\@secondoftwo\fi` chooses between the two arguments after it.
_CHOICES = [
    ["\\expandafter", first, "\\else", "\\expandafter", second, "\\fi"]
    for first, second in (("\\@firstoftwo", "\\@secondoftwo"), ("\\@secondoftwo", "\\@firstoftwo"))
]


def choose(engine: Engine, token: Token, value: bool | None, yes: list[Token], no: list[Token]) -> None:
    """Go on with one branch of a test that takes its branches as arguments."""
    if value is not None:
        engine.push(yes if value else no, token)
    elif [part.text for part in yes] == [part.text for part in no]:
        engine.push(yes, token)
    else:
        _open(engine, token, None)
        engine.push([*yes, Token("\\else", token.origin), *no, Token("\\fi", token.origin)], token)


def _open(engine: Engine, token: Token, value: bool | None) -> None:
    engine.tests.append(value is not None)
    if value is None:
        engine.meanings.doubts.append(Doubt(line_of(token)))


def _branch(engine: Engine, token: Token, value: bool | None) -> None:
    stream = engine.stream
    if value is None:
        ahead = [part for part in (stream.next(this_file=True) for _ in _CHOICES[0]) if part]
        if [part.text for part in ahead] in _CHOICES:
            choose(engine, token, None, stream.argument(token), stream.argument(token))
            return
        stream.put_back(ahead)
    if value is not False or _skip(engine, ("\\else", "\\fi")) == "\\else":
        _open(engine, token, value)


def _primitive_name(engine: Engine, token: Token) -> str:
    meaning = engine.meanings.of(token.text)
    return meaning.name if isinstance(meaning, Primitive) else token.text if isinstance(meaning, Uncertain) else ""


def _is_unknown_test(engine: Engine, name: str) -> bool:
    r"""Whether `\fi` closes this command of an installed package. Those such as `\ifthenelse` take braces instead."""
    known = name in engine.primitives.expandable or name in engine.primitives.commands
    return name.startswith("\\if") and name != "\\iff" and not known and engine.stream.peek() != "{"


def unknown_test(engine: Engine, token: Token) -> bool:
    """Start the conditional, if the token is a test whose value is not known."""
    is_switch = (
        isinstance(engine.meanings.of(token.text), Uncertain) and f"\\{token.text[3:]}true" in engine.meanings.table
    )
    if not is_switch and not _is_unknown_test(engine, _primitive_name(engine, token)):
        return False
    _branch(engine, token, None)
    return True


def _skip(engine: Engine, stops: tuple[str, ...]) -> str:
    """Pass over a branch without expanding it, and return the command that ends it."""
    depth = 0
    while token := engine.stream.next(prose=True, this_file=True):
        if token.text[0] == "\\":
            name = _primitive_name(engine, token)
            if not depth and name in stops:
                return name
            depth += (name in TESTS or name == "\\ifcase" or _is_unknown_test(engine, name)) - (name == "\\fi")
    return ""


def _conditional(engine: Engine, token: Token) -> None:
    _branch(engine, token, TESTS[_primitive_name(engine, token)](engine, token))


def _unless(engine: Engine, token: Token) -> None:
    if test := engine.stream.next(this_file=True):
        value = TESTS.get(_primitive_name(engine, test), _undecided)(engine, test)
        _branch(engine, token, None if value is None else not value)


def _case(engine: Engine, token: Token) -> None:
    number, stop = read_number(engine), "\\or"
    while number and stop == "\\or":
        stop, number = _skip(engine, ("\\or", "\\else", "\\fi")), number - 1
    if stop in ("\\or", "\\else"):
        _open(engine, token, None if number is None else True)


def _else(engine: Engine, token: Token) -> None:
    if engine.tests and engine.tests[-1]:
        _skip(engine, ("\\fi",))
        engine.tests.pop()
    elif engine.tests and engine.meanings.doubts:
        test = engine.meanings.doubts[-1]
        test.branch = test.branch or _primitive_name(engine, token)


def _fi(engine: Engine, token: Token) -> None:
    if engine.tests and not engine.tests.pop() and engine.meanings.doubts:
        engine.meanings.doubts.pop()


def same_meaning(engine: Engine, first: Token, second: Token) -> bool | None:
    meanings = engine.meanings
    if first.text == second.text and first.text[0] != UNREADABLE:
        return True
    pair = (first, second)
    values = [meanings.of(token.text) for token in pair]
    if any(isinstance(v, Uncertain) or v.provisional for v in values) or UNREADABLE in first.text + second.text:
        return None
    if values[0] == values[1]:
        return not isinstance(values[0], Count)
    defined = [engine.is_defined(token.text) for token in pair]
    if defined == [False, False]:
        return True
    for token, is_defined, other, other_defined in zip(pair, defined, values[::-1], defined[::-1], strict=True):
        # A name that the manuscript has not defined: is it being asked whether a package has, or what it holds?
        asks_if_defined = not other_defined or (token is engine.from_csname and other == Primitive("\\relax"))
        is_internal = "@" in token.text and not (isinstance(other, Primitive) and not is_word(other.name))
        if is_defined is None and (asks_if_defined or is_internal):
            return None
        if is_defined is False and token is engine.from_csname and other == Primitive("\\relax"):
            return True
    return False


def _ifx(engine: Engine, token: Token) -> bool | None:
    first, second = engine.stream.next(this_file=True), engine.stream.next(this_file=True)
    return same_meaning(engine, first, second) if first and second else None


def _character(engine: Engine) -> str | None:
    r"""The next character after expansion. All commands count as one, `\relax`; an unknown one may be a macro."""
    token = engine.stream.next(this_file=True)
    if token and token.text == "\\noexpand":
        token = engine.stream.next(this_file=True)
        return token and ("\\relax" if is_command(token.text) else token.text)
    engine.stream.put_back([token] if token else [])
    token = engine.next_expanded()
    if token is None or token.text[0] == UNREADABLE or engine.meanings.is_defined(token.text) is None:
        return None
    name = _primitive_name(engine, token)
    return name if len(name) == 1 else "\\relax"


def _if(engine: Engine, token: Token) -> bool | None:
    first, second = _character(engine), _character(engine)
    if first is None or second is None:
        return None
    return _category(first) == _category(second) if token.text == "\\ifcat" else first == second


def _category(character: str) -> str:
    return "a" if character.isalpha() else character if character in "{}$&#^_ \\relax" else "other"


def _ifnum(engine: Engine, token: Token) -> bool | None:
    left, relation, right = read_number(engine), accept(engine, *COMPARISONS), read_number(engine)
    return None if left is None or right is None or not relation else bool(COMPARISONS[relation](left, right))


def _ifodd(engine: Engine, token: Token) -> bool | None:
    return None if (number := read_number(engine)) is None else number % 2 == 1


def _ifdefined(engine: Engine, token: Token) -> bool | None:
    name = engine.stream.next(this_file=True)
    return engine.is_defined(name.text) if name else None


def read_csname(engine: Engine, token: Token) -> str:
    r"""The command that is spelt from here to `\endcsname`."""
    parts = []
    while (part := engine.next_expanded()) and part.text != "\\endcsname":
        parts.append(part)
        if part.text in ("\\par", "}"):
            break
    return "\\" + (text_of(parts) or "csname\\endcsname")


def _undecided(engine: Engine, token: Token) -> None:
    return None


TESTS: dict[str, Test] = {
    "\\iftrue": lambda engine, token: True,
    "\\iffalse": lambda engine, token: False,
    "\\ifmmode": lambda engine, token: engine.in_math,
    "\\ifcsname": lambda engine, token: engine.is_defined(read_csname(engine, token)),
    "\\ifx": _ifx,
    "\\if": _if,
    "\\ifcat": _if,
    "\\ifnum": _ifnum,
    "\\ifodd": _ifodd,
    "\\ifdefined": _ifdefined,
    **dict.fromkeys(("\\ifvmode", "\\ifhmode"), lambda engine, token: False if engine.in_math else None),
    **dict.fromkeys(("\\ifdim", "\\ifinner", "\\ifvoid", "\\ifeof"), _undecided),
}
EXPANDABLE: dict[str, Handler] = {
    **dict.fromkeys(TESTS, _conditional),
    "\\unless": _unless,
    "\\ifcase": _case,
    "\\else": _else,
    "\\or": _else,
    "\\fi": _fi,
}
