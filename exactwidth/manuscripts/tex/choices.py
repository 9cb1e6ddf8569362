r"""Tests that take their branches as arguments: LaTeX's own, and those of ifthen, etoolbox and xparse."""

from exactwidth.manuscripts.document import UNREADABLE
from exactwidth.manuscripts.tex.conditionals import COMPARISONS, Test, choose, same_meaning
from exactwidth.manuscripts.tex.engine import NO_VALUE, Engine, Handler
from exactwidth.manuscripts.tex.meanings import Macro, Primitive
from exactwidth.manuscripts.tex.numbers import accept, number_in, read_number
from exactwidth.manuscripts.tex.stream import Token, stripped, text_of
from proofs_check.api.text import is_command


def _not(value: bool | None) -> bool | None:
    return None if value is None else not value


def _name(engine: Engine, token: Token) -> str:
    """The command that is the next argument, or that it spells if the test has `cs` or `@` in its name."""
    spelt = "cs" in token.text or "@" in token.text
    return f"\\{engine.name(token)}" if spelt else text_of(engine.stream.argument(token))


def _is_defined(engine: Engine, token: Token) -> bool | None:
    return engine.is_defined(_name(engine, token))


def _is_undefined(engine: Engine, token: Token) -> bool | None:
    return _not(engine.is_defined(_name(engine, token), relax_counts=False))


def _is_empty_macro(engine: Engine, token: Token) -> bool | None:
    meaning = engine.meanings.of(_name(engine, token))
    return not meaning.body if isinstance(meaning, Macro) and not meaning.provisional else None


def _same(first: list[Token], second: list[Token]) -> bool | None:
    texts = [[part.text for part in side] for side in (first, second)]
    return None if any(text[0] == UNREADABLE for side in texts for text in side) else texts[0] == texts[1]


def _same_expanded(engine: Engine, token: Token) -> bool | None:
    sides = [engine.expanded(engine.stream.argument(token)) for _ in "12"]
    same = _same(*sides)
    # A command of an installed package may expand to any text, but mathematics is never empty.
    unknown = any(is_command(p.text) and engine.meanings.is_defined(p.text) is None for side in sides for p in side)
    return None if same is False and unknown and not (engine.in_math and not all(sides)) else same


def _macro_is(engine: Engine, token: Token) -> bool | None:
    meaning, text = engine.meanings.of(_name(engine, token)), engine.stream.argument(token)
    if not isinstance(meaning, Macro) or meaning.provisional:
        return None
    return _same([Token(str(part), token.origin) for part in meaning.body], text)


def _switch(engine: Engine, name: str) -> bool | None:
    meaning = engine.meanings.of(name)
    return {"\\iftrue": True, "\\iffalse": False}.get(meaning.name) if isinstance(meaning, Primitive) else None


def _boolean(engine: Engine, token: Token) -> bool | None:
    name = engine.name(token)
    return engine.in_math if name == "mmode" else _switch(engine, f"\\if{name}")


def _compare(engine: Engine, token: Token) -> bool | None:
    left = number_in(engine, engine.stream.argument(token), token)
    relation = {"\\ifnumequal": "=", "\\ifnumgreater": ">", "\\ifnumless": "<"}.get(token.text) or engine.name(token)
    right = number_in(engine, engine.stream.argument(token), token)
    if left is None or right is None or relation not in COMPARISONS:
        return None
    return bool(COMPARISONS[relation](left, right))


def _expression(engine: Engine, token: Token) -> bool | None:
    r"""ifthen's test. It has no precedence: `\and` and `\or` are applied from left to right."""
    value = _operand(engine, token)
    while (word := engine.stream.next_visible()) and word.text != "\\)":
        if word.text.lower() not in ("\\and", "\\or"):
            return None
        decisive, other = word.text.lower() == "\\or", _operand(engine, token)
        value = decisive if decisive in (value, other) else None if None in (value, other) else not decisive
    return value


def _operand(engine: Engine, asker: Token) -> bool | None:
    token = engine.stream.next_visible()
    if token is None:
        return None
    with engine.nested(token):
        if token.text.lower() == "\\not":
            return _not(_operand(engine, asker))
        if token.text == "\\(":
            return _expression(engine, asker)
        if token.text in _ATOMS:
            return _ATOMS[token.text](engine, token)
        if isinstance(engine.meanings.of(token.text), Macro) and engine.expand(token):
            return _operand(engine, asker)
    engine.stream.put_back([token])
    left, relation = read_number(engine), accept(engine, *COMPARISONS)
    following: list[Token] = []
    while engine.stream.peek().lower() not in ("", "\\and", "\\or", "\\)"):
        following += filter(None, [engine.stream.next()])
    right = number_in(engine, following, asker)
    return None if left is None or right is None or not relation else bool(COMPARISONS[relation](left, right))


def _if_then_else(engine: Engine, token: Token) -> bool | None:
    with engine.reading(engine.stream.argument(token)):
        return _expression(engine, token)


def _is_blank(engine: Engine, token: Token) -> bool | None:
    return _same(stripped(engine.stream.argument(token)), [])


def _is(text: str) -> Test:
    return lambda engine, token: text_of(engine.stream.argument(token)) == text


def _is_loaded(engine: Engine, token: Token) -> bool | None:
    """An installed package or class may have loaded any other."""
    return True if engine.name(token) in engine.packages else None


def _has_option(engine: Engine, token: Token) -> bool | None:
    options, option = engine.packages.get(engine.name(token)), engine.name(token)
    return None if options is None else option in options


_ATOMS: dict[str, Test] = {
    "\\equal": _same_expanded,
    "\\boolean": _boolean,
    "\\isundefined": lambda engine, token: _not(_is_defined(engine, token)),
    "\\isempty": _is_blank,
    "\\isodd": lambda engine, token: (
        None if (number := number_in(engine, engine.stream.argument(token), token)) is None else number % 2 == 1
    ),
}
_TESTS: dict[str, Test] = {
    **dict.fromkeys(("\\@ifundefined", "\\ifundef", "\\ifcsundef"), _is_undefined),
    **dict.fromkeys(("\\ifdef", "\\ifcsdef"), _is_defined),
    **dict.fromkeys(("\\ifdefempty", "\\ifcsempty", "\\ifdefvoid", "\\ifcsvoid"), _is_empty_macro),
    **dict.fromkeys(("\\ifdefstring", "\\ifcsstring"), _macro_is),
    **dict.fromkeys(("\\ifnumcomp", "\\ifnumequal", "\\ifnumgreater", "\\ifnumless"), _compare),
    **dict.fromkeys(("\\ifblank", "\\@ifmtarg", "\\IfBlankTF", "\\@ifempty"), _is_blank),
    **dict.fromkeys(("\\@ifpackageloaded", "\\@ifclassloaded", "\\IfPackageLoadedTF"), _is_loaded),
    **dict.fromkeys(("\\@ifpackagewith", "\\@ifclasswith"), _has_option),
    **dict.fromkeys(("\\IfStrEq", "\\IfEq"), _same_expanded),
    "\\ifstrempty": lambda engine, token: _same(engine.stream.argument(token), []),
    "\\ifstrequal": lambda engine, token: _same(engine.stream.argument(token), engine.stream.argument(token)),
    "\\ifcsname@known": lambda engine, token: _name(engine, token) in engine.meanings.table,
    "\\ifbool": _boolean,
    "\\iftoggle": lambda engine, token: _switch(engine, f"\\toggle@{engine.name(token)}"),
    "\\ifthenelse": _if_then_else,
    "\\IfBooleanTF": _is("\\BooleanTrue"),
    "\\IfNoValueTF": _is(NO_VALUE),
}


def _choice(engine: Engine, token: Token) -> None:
    meaning = engine.meanings.of(token.text)
    token = token._replace(text=meaning.name) if isinstance(meaning, Primitive) else token
    value = _TESTS[token.text](engine, token)
    choose(engine, token, value, engine.stream.argument(token), engine.stream.argument(token))


def _if_next(engine: Engine, token: Token) -> None:
    stream = engine.stream
    wanted, yes, no = (stream.argument(token) for _ in "123")
    following = stream.next_visible()
    stream.put_back([following] if following else [])
    engine.push(yes if wanted and following and same_meaning(engine, wanted[0], following) else no, token)


EXPANDABLE: dict[str, Handler] = dict.fromkeys(_TESTS, _choice)
COMMANDS: dict[str, Handler] = dict.fromkeys(("\\@ifnextchar", "\\kernel@ifnextchar", "\\new@ifnextchar"), _if_next)
