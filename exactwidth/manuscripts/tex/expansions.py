r"""The commands that steer expansion, such as `\expandafter` and `\csname`, and loops over lists."""

from exactwidth.manuscripts.document import UNREADABLE
from exactwidth.manuscripts.tex.conditionals import read_csname
from exactwidth.manuscripts.tex.engine import Engine, Handler
from exactwidth.manuscripts.tex.numbers import accept, read_number
from exactwidth.manuscripts.tex.stream import Stream, Token, braced, split, text_of, unreadable
from proofs_check.api.text import is_word

LONGEST_RANGE = 1_000  # of `\foreach`, which defines an alphabet's worth of macros or else draws
_LETTER = 11  # the category code


def _expand_after(engine: Engine, token: Token) -> None:
    held, following = engine.stream.next(this_file=True), engine.stream.next(this_file=True)
    if following and not (following.text[0] == "\\" and engine.expand(following)):
        engine.stream.put_back([following])
    engine.push([held] if held else [], token)


def _csname(engine: Engine, token: Token) -> None:
    name = read_csname(engine, token)
    if UNREADABLE in name:
        engine.from_csname = unreadable("this command's name depends on something that only TeX knows", token.origin)
    else:
        engine.from_csname = Token(name, token.origin)
    engine.push([engine.from_csname], token)


def _characters(tokens: list[Token], pad: str) -> list[Token]:
    """Commands as their letters. The backslash that is printed starts no command."""
    return [
        Token("⧵" if letter == "\\" else letter, token.origin)
        for token in tokens
        for letter in token.text + pad * is_word(token.text)
    ]


def _string(engine: Engine, token: Token) -> None:
    engine.push(_characters(list(filter(None, [engine.stream.next(this_file=True)])), ""), token)


def _general_text(engine: Engine, token: Token) -> list[Token]:
    engine.stream.put_back(list(filter(None, [engine.next_expanded()])))
    return engine.stream.argument(token)


def _change_case(engine: Engine, token: Token) -> None:
    change = str.upper if "upper" in token.text.lower() else str.lower
    tokens = _general_text(engine, token)
    tokens = engine.expanded(tokens) if "Make" in token.text else tokens
    engine.push([part._replace(text=change(part.text)) if len(part.text) == 1 else part for part in tokens], token)


def _loop(engine: Engine, token: Token, name: list[Token], values: list[list[Token]], body: list[Token]) -> None:
    for value in reversed(values):
        turn = [Token("\\def", token.origin), *name, *braced(value, token.origin), *body]
        engine.push(braced(turn, token.origin) if token.text == "\\foreach" else turn, token)


def _for(engine: Engine, token: Token) -> None:
    r"""LaTeX's `\@for\x:=a,b\do{...}` and `\@tfor\x:=ab\do{...}`."""
    stream = engine.stream
    name, listed = stream.until(":=", token), stream.until(["\\do"], token)
    if token.text == "\\@for":
        with engine.reading(listed):
            first = engine.stream.next()
            if first and not (first.text[0] == "\\" and engine.expand(first)):
                engine.stream.put_back([first])
            listed = list(iter(engine.stream.next, None))
        values = split(listed) if listed else []
    else:
        parts, values = Stream([part for part in listed if part.text != " "]), []
        while parts.peek():
            values.append(parts.argument(token))
    _loop(engine, token, name, values, stream.argument(token))


def _for_each(engine: Engine, token: Token) -> None:
    r"""pgffor's `\foreach \x in {A,...,Z} {...}`."""
    stream = engine.stream
    name = [part for part in stream.until("in", token) if part.text != " "]
    values, body = split(engine.expanded(stream.argument(token))), stream.argument(token)
    texts = [text_of(value) for value in values]
    if len(texts) == 3 and texts[1] == "...":
        first, last = texts[0], texts[2]
        if first.isdecimal() and last.isdecimal() and len(first + last) < 9 and int(last) - int(first) < LONGEST_RANGE:
            texts = [str(number) for number in range(int(first), int(last) + 1)]
        elif len(first) == len(last) == 1 and ord(last) - ord(first) < LONGEST_RANGE:
            texts = [chr(code) for code in range(ord(first), ord(last) + 1)]
        values = [[Token(letter, token.origin) for letter in text] for text in texts]
    if len(name) != 1 or "..." in texts or not texts:
        engine.push([unreadable("this loop is one that only TeX can run", token.origin)], token)
    else:
        _loop(engine, token, name, values, body)


def _for_list(engine: Engine, token: Token) -> None:
    action, values = engine.stream.argument(token), split(engine.stream.argument(token))
    engine.push([part for value in values if value for part in (*action, *braced(value, token.origin))], token)


def _make_at(engine: Engine, token: Token) -> None:
    engine.stream.at_is_letter = token.text == "\\makeatletter"


def _catcode(engine: Engine, token: Token) -> None:
    character, _, category = read_number(engine), accept(engine, "="), read_number(engine)
    if character == ord("@"):
        engine.stream.at_is_letter = category == _LETTER


def _nothing(engine: Engine, token: Token) -> None:
    pass


def _group(engine: Engine, token: Token) -> None:
    if token.text == "\\begingroup":
        engine.open_group(token)
    else:
        engine.meanings.close_group()


EXPANDABLE: dict[str, Handler] = {
    "\\expandafter": _expand_after,
    "\\csname": _csname,
    "\\string": _string,
    "\\detokenize": lambda engine, token: engine.push(_characters(_general_text(engine, token), " "), token),
    "\\unexpanded": lambda engine, token: engine.push(_general_text(engine, token), token),
    "\\expanded": lambda engine, token: engine.push(engine.expanded(_general_text(engine, token)), token),
    "\\forcsvlist": _for_list,
}
COMMANDS: dict[str, Handler] = {
    **dict.fromkeys(("\\uppercase", "\\lowercase", "\\MakeUppercase", "\\MakeLowercase"), _change_case),
    **dict.fromkeys(("\\relax", "\\protect", "\\noexpand", "\\endcsname", "\\ExplSyntaxOff"), _nothing),
    **dict.fromkeys(("\\makeatletter", "\\makeatother"), _make_at),
    **dict.fromkeys(("\\begingroup", "\\endgroup"), _group),
    **dict.fromkeys(("\\@for", "\\@tfor"), _for),
    "\\foreach": _for_each,
    "\\catcode": _catcode,
}
