"""Integers as TeX reads them, and the counters that a manuscript declares. Any other quantity is unknown: None."""

from string import ascii_lowercase

from exactwidth.manuscripts.tex.engine import Engine, Handler
from exactwidth.manuscripts.tex.meanings import Count, Macro
from exactwidth.manuscripts.tex.stream import Token, text_of, unreadable

LARGEST = 2**31 - 1
_DIGITS = frozenset("0123456789")
_ROMAN = list(
    zip(
        ["m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"],
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        strict=True,
    )
)


def visible(engine: Engine) -> Token | None:
    while (token := engine.next_expanded()) and token.text == " ":
        pass
    return token


def accept(engine: Engine, *texts: str) -> str:
    """Take the next token after expansion if it is one of these, and return it."""
    token = visible(engine)
    if token and token.text in texts:
        return token.text
    engine.stream.put_back([token] if token else [])
    return ""


def read_number(engine: Engine) -> int | None:
    sign = 1
    while mark := accept(engine, "+", "-"):
        sign *= -1 if mark == "-" else 1
    token = visible(engine)
    if token is None:
        return None
    value = None
    if token.text in _DIGITS:
        digits = token.text
        while (token := engine.next_expanded()) and token.text in _DIGITS:
            digits += token.text
        engine.stream.put_back([token] if token and token.text != " " else [])
        value = int(digits) if len(digits) <= len(str(LARGEST)) else None
    elif token.text == "`":
        character = engine.stream.next(this_file=True)
        value = ord(character.text[-1]) if character else None
        engine.stream.accept(" ", adjacent=True)
    elif token.text == "\\numexpr":
        with engine.nested(token):
            value = _sum(engine, token)
        accept(engine, "\\relax")
    elif isinstance(meaning := engine.meanings.table.get(token.text), Count):
        value = meaning.value
    return None if value is None else sign * value


def _sum(engine: Engine, asker: Token) -> int | None:
    value = _product(engine, asker)
    while sign := accept(engine, "+", "-"):
        value = _combine(value, sign, _product(engine, asker))
    return value


def _product(engine: Engine, asker: Token) -> int | None:
    value = _factor(engine, asker)
    while sign := accept(engine, "*", "/"):
        value = _combine(value, sign, _factor(engine, asker))
    return value


def _factor(engine: Engine, asker: Token) -> int | None:
    if not accept(engine, "("):
        return read_number(engine)
    with engine.nested(asker):
        value = _sum(engine, asker)
    return value if accept(engine, ")") else None


def _combine(left: int | None, sign: str, right: int | None) -> int | None:
    r"""`/` rounds half away from zero, as in `\numexpr`, and `:` truncates, as `\divide` does."""
    if left is None or right is None or (sign in "/:" and not right):
        return None
    if sign in "/:":
        size = (2 * abs(left) + abs(right) * (sign == "/")) // (2 * abs(right))
        return size if (left < 0) == (right < 0) else -size
    value = {"+": left + right, "-": left - right, "*": left * right}[sign]
    return value if abs(value) <= LARGEST else None


def number_in(engine: Engine, tokens: list[Token], asker: Token) -> int | None:
    """The value of an argument that is one integer expression."""
    with engine.reading(tokens):
        value = _sum(engine, asker)
        accept(engine, "\\relax")
        return None if visible(engine) else value


def assign_count(engine: Engine, token: Token) -> None:
    accept(engine, "=")
    engine.define(token.text, Count(read_number(engine)))


def _arithmetic(engine: Engine, token: Token) -> None:
    register = visible(engine)
    old = register and engine.meanings.table.get(register.text)
    if register and isinstance(old, Count):
        if accept(engine, "b"):
            accept(engine, "y")
        sign = {"\\advance": "+", "\\multiply": "*", "\\divide": ":"}[token.text]
        engine.define(register.text, Count(_combine(old.value, sign, read_number(engine))))
    engine.is_global = False


def _new_count(engine: Engine, token: Token) -> None:
    engine.define(text_of(engine.stream.argument(token)), Count(0), everywhere=True)


def _new_counter(engine: Engine, token: Token) -> None:
    """A counter that restarts with another is not followed, since sections are not counted."""
    name = engine.name(token)
    if engine.stream.option(token) is None:
        engine.define(f"\\c@{name}", Count(0), everywhere=True)
    engine.define(f"\\the{name}", Macro(("\\number", f"\\c@{name}")), everywhere=True)


def _set_counter(engine: Engine, token: Token) -> None:
    name = f"\\c@{engine.name(token)}"
    amount = 1 if "step" in token.text else number_in(engine, engine.stream.argument(token), token)
    if isinstance(old := engine.meanings.table.get(name), Count):
        value = amount if token.text == "\\setcounter" else _combine(old.value, "+", amount)
        engine.define(name, Count(value), everywhere=True)


def _roman(value: int) -> str:
    text = ""
    for letters, worth in _ROMAN:
        count, value = divmod(max(value, 0), worth)
        text += letters * count
    return text


def _print(engine: Engine, token: Token) -> None:
    value, name = read_number(engine), token.text
    if value is None or ("oman" in name and value > 5000) or ("lph" in name and not 0 < value <= len(ascii_lowercase)):
        engine.push([unreadable("this prints a number that only TeX knows", token.origin)], token)
        return
    text = _roman(value) if "oman" in name else ascii_lowercase[value - 1] if "lph" in name else str(value)
    engine.push([Token(letter, token.origin) for letter in (text.upper() if name[2] in "RA" else text)], token)


EXPANDABLE: dict[str, Handler] = dict.fromkeys(
    ("\\the", "\\number", "\\romannumeral", "\\@Roman", "\\@alph", "\\@Alph"), _print
)
COMMANDS: dict[str, Handler] = {
    **dict.fromkeys(("\\advance", "\\multiply", "\\divide"), _arithmetic),
    **dict.fromkeys(("\\setcounter", "\\addtocounter", "\\stepcounter", "\\refstepcounter"), _set_counter),
    "\\newcount": _new_count,
    "\\newcounter": _new_counter,
}
