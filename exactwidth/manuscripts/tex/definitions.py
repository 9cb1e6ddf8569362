r"""The commands that define others: `\def`, `\let`, `\newcommand`, document commands, environments and their kin."""

import re
from collections.abc import Sequence
from dataclasses import replace

from exactwidth.manuscripts.tex.engine import NO_VALUE, Engine, Handler
from exactwidth.manuscripts.tex.meanings import Macro, Meaning, Parameter, Primitive, Uncertain
from exactwidth.manuscripts.tex.standard import DISPLAYS
from exactwidth.manuscripts.tex.stream import Stream, TexError, Token, braced, line_of, split, text_of, tokens_of

_DIGITS = frozenset("123456789")
_CLOSERS = ("\\]", "$$", *(f"\\end{{{name}" for name in DISPLAYS))
_OPENERS = ("\\[", "$$", *(f"\\begin{{{name}" for name in DISPLAYS))


def body_of(tokens: Sequence[Token], count: int = 9) -> tuple[str | int, ...]:
    """A definition's text, with `#1` as 0 and `##` as `#`."""
    body: list[str | int] = []
    texts = (token.text for token in tokens if token.text[0] != "%")
    for text in texts:
        following = next(texts, "#") if text == "#" else ""
        if following in _DIGITS and int(following) <= count:
            body.append(int(following) - 1)
        else:
            body += [text, following] if following not in ("", "#") else [text]
    return tuple(body)


def macro_of(tokens: Sequence[Token], parameters: Sequence[Parameter] = (), protected: bool = False) -> Macro:
    body = body_of(tokens, len(parameters))
    text = "" if parameters or len(body) != len(tokens) else "".join(map(str, body))
    if any(opener in text for opener in _OPENERS) and any(closer in text for closer in _CLOSERS):
        return Macro(body, protected=protected, origins=tuple(token.origin for token in tokens))
    return Macro(body, tuple(parameters), protected=protected)


def _command_name(engine: Engine, token: Token) -> str:
    tokens = [part for part in engine.stream.argument(token) if part.text != " "]
    if tokens and tokens[0].text == "\\csname":
        return "\\" + text_of(engine.expanded(tokens[1:-1]))
    return "".join(part.text for part in tokens) or "\\relax"


def _def(engine: Engine, token: Token) -> None:
    stream = engine.stream
    name = _command_name(engine, token)
    parts: list[list[str]] = [[]]
    text = iter(part.text for part in stream.until("{", token))
    for piece in text:
        if piece != "#":
            parts[-1].append(piece)
        elif next(text, None):
            parts.append([])
        elif len(parts) > 1:
            parts[-1].append("{")
    body = stream.until("}", token)
    if token.text in ("\\edef", "\\xdef"):
        with engine.nested(token):
            body = engine.expanded(body)
    parameters = [Parameter("until", closing=tuple(part)) if part else Parameter() for part in parts[1:]]
    macro = replace(macro_of(body, parameters, engine.is_protected), prefix=tuple(parts[0]))
    engine.define(name, macro, everywhere=token.text in ("\\gdef", "\\xdef"))


def _let(engine: Engine, token: Token) -> None:
    stream = engine.stream
    name = stream.next_visible()
    value = stream.next_visible()
    if value and value.text == "=":
        stream.accept(" ", adjacent=True)
        value = stream.next(this_file=True)
    if name is None or value is None:
        raise TexError(token, "`\\let` needs a name and a value; add them")
    engine.define(name.text, engine.meanings.of(value.text))


def _future_let(engine: Engine, token: Token) -> None:
    name, first = engine.stream.next_visible(), engine.stream.next(this_file=True)
    if name and first:
        engine.define(name.text, engine.meanings.of(engine.stream.peek() or "\\relax"))
        engine.stream.put_back([first])


def _copy(engine: Engine, token: Token) -> None:
    engine.define(_command_name(engine, token), engine.meanings.of(_command_name(engine, token)))


def _latex_parameters(engine: Engine, token: Token) -> list[Parameter]:
    count, default = text_of(engine.stream.option(token) or []), engine.stream.option(token)
    parameters = [Parameter()] * (int(count) if count in _DIGITS else 0)
    if default is not None and token.text.endswith("x"):  # xargs: [1=a, 3=b]
        for key, *value in (split(pair, "=") for pair in split(default)):
            if (number := text_of(key)) in _DIGITS and int(number) <= len(parameters):
                parameters[int(number) - 1] = Parameter("optional", "[", ("]",), body_of(value[0] if value else []))
    elif default is not None and parameters:
        parameters[0] = Parameter("optional", "[", ("]",), body_of(default, 0))
        if token.text.endswith("twoopt") and len(parameters) > 1:
            parameters[1] = replace(parameters[0], default=body_of(engine.stream.option(token) or [], 0))
    return parameters


def _declare(engine: Engine, token: Token, name: str, meaning: Meaning) -> None:
    r"""LaTeX refuses to make a name anew, and an author who ignores that error keeps the old meaning."""
    verb, old = token.text.lower(), engine.meanings.table.get(name)
    clashes = isinstance(old, Macro) and not old.provisional and old != meaning
    if verb.startswith("\\provide"):
        engine.meanings.provide(name, meaning, line_of(token))
    elif verb.startswith("\\new") and clashes and not engine.is_supplied(name):
        engine.define(name, Uncertain(f"is already defined when {line_of(token)} makes it anew; use \\renewcommand"))
    else:
        engine.define(name, meaning)


def _new_command(engine: Engine, token: Token) -> None:
    engine.stream.accept("*")
    name, parameters = _command_name(engine, token), _latex_parameters(engine, token)
    protected = "robust" in token.text.lower() or any(parameter.kind == "optional" for parameter in parameters)
    _declare(engine, token, name, macro_of(engine.stream.argument(token), parameters, protected))


def _document_parameters(engine: Engine, token: Token) -> list[Parameter] | None:
    """The parameters that an xparse specification describes, or None if one of them is not understood."""
    stream, parameters, adjacent = Stream(engine.stream.argument(token)), [], False
    absent: tuple[str | int, ...] = (NO_VALUE,)
    while letter := stream.next_visible():
        kind = letter.text
        if kind in "+!":
            adjacent |= kind == "!"
            continue
        if kind == "m":
            parameters.append(Parameter())
        elif kind in "st":
            parameters.append(Parameter("flag", "*" if kind == "s" else text_of(stream.argument(token))))
        elif kind in "oOdDrRgG":
            pair = {"o": "[]", "g": "{}"}.get(kind.lower()) or [text_of(stream.argument(token)) for _ in "12"]
            default = body_of(stream.argument(token)) if kind.isupper() else absent
            parameters.append(Parameter("optional", pair[0], (pair[1],), default, adjacent, nests=True))
        elif kind in "eE":
            signs = [sign.text for sign in stream.argument(token) if sign.text != " "]
            defaults = Stream(stream.argument(token) if kind == "E" else [])
            for sign in signs:
                default = body_of(defaults.argument(token)) if defaults.peek() else absent
                parameters.append(Parameter("script", sign, default=default))
        elif kind == "b":
            parameters.append(Parameter("until"))
        else:
            return None
        adjacent = False
    return parameters


def _document_command(engine: Engine, token: Token) -> None:
    name, parameters = _command_name(engine, token), _document_parameters(engine, token)
    body = engine.stream.argument(token)
    if parameters is None or Parameter("until") in parameters:
        _declare(engine, token, name, Uncertain("takes a kind of argument that only TeX can read"))
    else:
        _declare(engine, token, name, macro_of(body, parameters, protected="Expandable" not in token.text))


def _environment(engine: Engine, token: Token) -> None:
    engine.stream.accept("*")
    name, is_document = engine.name(token), "Document" in token.text
    parameters = _document_parameters(engine, token) if is_document else _latex_parameters(engine, token)
    opening = engine.stream.argument(token)
    closing = [] if token.text.endswith("Environ") else engine.stream.argument(token)
    if parameters is None:
        return
    end = tokens_of(f"\\end{{{name}}}", token.origin)
    whole = Parameter("until", closing=tuple(part.text for part in end))
    if token.text.endswith("Environ"):
        number = tokens_of(f"#{len(parameters) + 1}", token.origin)
        opening = [piece for part in opening for piece in (number if part.text == "\\BODY" else [part])]
        parameters.append(Parameter("until"))
    if Parameter("until") in parameters:
        parameters = [whole if parameter == Parameter("until") else parameter for parameter in parameters]
        opening, closing = [*opening, *closing, *end], []
    elif is_document and closing:  # its end sees the arguments too
        defining = [Token(text, token.origin) for text in ("\\def", f"\\end{name}")]
        opening = [*defining, *braced(closing, token.origin), *opening]
    if not token.text.lower().startswith("\\provide") or f"\\{name}" not in engine.meanings.table:
        engine.define(f"\\{name}", macro_of(opening, parameters))
        engine.define(f"\\end{name}", macro_of(closing))


def _paired_delimiter(engine: Engine, token: Token) -> None:
    r"""mathtools' `\abs*{x}` and `\abs[\big]{x}`, which are all given with `\left` and `\right`."""
    stream, origin = engine.stream, token.origin
    name, has_body = _command_name(engine, token), "X" in token.text
    count = len(_latex_parameters(engine, token._replace(text=""))) if has_body else 1
    before = stream.argument(token) if token.text.endswith("PP") else []
    left, right = (stream.argument(token) or [Token(".", origin)] for _ in "lr")
    after = stream.argument(token) if token.text.endswith("PP") else []
    inside = stream.argument(token) if has_body else tokens_of("#1", origin)
    tokens = [*before, Token("\\left", origin), *left, *inside, Token("\\right", origin), *right, *after]
    body = tuple(part + 2 if isinstance(part, int) else part for part in body_of(tokens, count))
    sizes = (Parameter("flag", "*"), Parameter("optional", "[", ("]",)))
    if has_body:
        body = ("\\begingroup", *body, "\\endgroup")
    engine.define(name, Macro(body, (*sizes, *[Parameter()] * count), protected=True))


def _math_operator(engine: Engine, token: Token) -> None:
    star = ("*",) * engine.stream.accept("*")
    name, body = _command_name(engine, token), body_of(engine.stream.argument(token), 0)
    engine.define(name, Macro(("\\operatorname", *star, "{", *body, "}"), protected=True))


def _new_if(engine: Engine, token: Token) -> None:
    name = _command_name(engine, token)
    engine.define(name, Primitive("\\iffalse"))
    for value in ("true", "false"):
        engine.define(f"\\{name[3:]}{value}", Macro(("\\let", name, f"\\if{value}")))


def _extend(engine: Engine, token: Token) -> None:
    name = _command_name(engine, token)
    added, old = body_of(engine.stream.argument(token), 0), engine.meanings.table.get(name)
    if isinstance(old, Macro):
        body = added + old.body if "pre" in token.text else old.body + added
        engine.define(name, replace(old, body=body, origins=()), everywhere=token.text.startswith("\\g"))


def _altered(engine: Engine, token: Token) -> None:
    """A command that gives its first argument a value which is not worked out here."""
    engine.stream.option(token)
    name = _command_name(engine, token)
    for _ in range(_ALTERING[token.text]):
        engine.stream.argument(token)
    if isinstance(engine.meanings.table.get(name), Macro) or "math" in token.text.lower()[:9]:
        engine.define(name, Uncertain(f"is set by `{token.text}` at {line_of(token)}, which only TeX can run"))


def _forget(engine: Engine, token: Token, name: str = "") -> None:
    """The name, which is the next argument unless it is given, becomes a symbol of its own."""
    name = name or _command_name(engine, token)
    if name in engine.meanings.table and not engine.is_supplied(name):
        engine.define(name, Primitive(name))


def _math_symbol(engine: Engine, token: Token) -> None:
    """A glyph from a font's slot. Of those, only the blackboard capitals are known by their slots."""
    _forget(engine, token, name := _command_name(engine, token))
    _, font, slot = (text_of(engine.stream.argument(token)) for _ in range(3))
    code = re.fullmatch(r'"([45][0-9A-F])|`\\?([A-Z])', slot)
    capital = code and (code[2] or chr(int(code[1], 16)))
    if font == "AMSb" and capital and capital.isalpha():
        engine.define(name, Macro(("\\mathbb", "{", capital, "}"), protected=True))


def _define_key(engine: Engine, token: Token) -> None:
    r"""keyval's `\define@key{family}{key}[default]{code}`, under the names that the package gives it."""
    name = f"\\KV@{engine.name(token)}@{engine.name(token)}"
    if (default := engine.stream.option(token)) is not None:
        engine.define(f"{name}@default", Macro((name, "{", *body_of(default, 0), "}")))
    engine.define(name, macro_of(engine.stream.argument(token), [Parameter()]))


def _set_keys(engine: Engine, token: Token) -> None:
    """Run the code of each key. A key that the manuscript has not defined is an installed package's."""
    engine.stream.accept("*")
    family, calls = engine.name(token), list[Token]()
    for pair in split(engine.stream.argument(token)):
        key, *values = split(pair, "=")
        name = f"\\KV@{family}@{text_of(key)}" + "@default" * (not values)
        if name in engine.meanings.table:
            calls += [Token(name, token.origin), *(braced(values[0], token.origin) if values else ())]
    engine.push(calls, token)


def _expl3(engine: Engine, token: Token) -> None:
    """Pass over code in LaTeX's programming layer. Any macro that it names may have been changed."""
    code = engine.stream.skip_raw(r".*?(?=\\ExplSyntaxOff|\Z)") or ""
    names = {part.text for part in tokens_of(code, token.origin)}
    engine.doubt_macros(names, f"may be changed by the expl3 code at {line_of(token)}")


def doubt_redefined(engine: Engine, text: str, token: Token, lasting: bool = False) -> None:
    """Doubt the macros that a text which is not run defines anew; if `lasting`, only those that outlast its group."""
    names = [found["name"] for found in _DEFINITION.finditer(text) if found["lasting"] or not lasting]
    engine.doubt_macros(names, f"may be defined anew by the text at {line_of(token)}, which is not followed")


def _hook(engine: Engine, token: Token) -> None:
    """The code runs after the whole preamble, so a definition further down there does not lift the doubt."""
    engine.stream.argument(token)
    engine.stream.option(token)
    code = engine.stream.argument(token)
    doubt_redefined(engine, text_of(code), token)
    if not engine.is_begun:
        opening, closing = Token("{", token.origin), Token("}", token.origin)
        engine.at_begin_document += [token, opening, closing, opening, *code, closing]


def _setter(engine: Engine, token: Token) -> None:
    """A package's command that sets a macro to a value which it works out."""
    target = engine.stream.argument(token)
    if token.text.startswith("\\Str"):
        while engine.stream.peek() == "{":
            engine.stream.argument(token)
        target = engine.stream.option(token) or []
    elif token.text.startswith("\\FP"):
        engine.stream.argument(token)
    stored = re.findall(r"store in *= *(\\[A-Za-z]+)", text_of(target))
    names = stored if token.text == "\\pgfkeys" else [each.text for each in target]
    engine.doubt_macros(names, f"is set by `{token.text}` at {line_of(token)}, which only TeX can follow")


def _prefix(engine: Engine, token: Token) -> None:
    engine.is_global |= token.text == "\\global"
    engine.is_protected |= token.text == "\\protected"


_DEFINITION = re.compile(
    r"(?:(?P<lasting>\\[gx]def|\\global\s*\\[a-z]+)|\\e?def|\\let|\\renewcommand\*?)\s*\{?(?P<name>\\[A-Za-z]+)"
)
#: How many arguments follow the name.
_ALTERING = {"\\patchcmd": 4, "\\xpatchcmd": 4, "\\apptocmd": 3, "\\pretocmd": 3, "\\eappto": 1, "\\xappto": 1}
_ALTERING |= {"\\pgfmathsetmacro": 1, "\\pgfmathtruncatemacro": 1}


def _each(names: str, handler: Handler) -> dict[str, Handler]:
    return {f"\\{name}": handler for name in names.split()}


_VERBS = ("New", "Renew", "Provide", "Declare")
COMMANDS: dict[str, Handler] = {
    **_each("def gdef edef xdef", _def),
    **_each("newcommand renewcommand providecommand DeclareRobustCommand", _new_command),
    **_each("newrobustcmd renewrobustcmd providerobustcmd newcommandx renewcommandx providecommandx", _new_command),
    **_each("newcommandtwoopt renewcommandtwoopt", _new_command),
    **{f"\\{verb}{kind}DocumentCommand": _document_command for verb in _VERBS for kind in ("", "Expandable")},
    **{f"\\{verb}DocumentEnvironment": _environment for verb in _VERBS},
    **_each("newenvironment renewenvironment provideenvironment NewEnviron RenewEnviron", _environment),
    **_each("DeclarePairedDelimiter DeclarePairedDelimiterX DeclarePairedDelimiterXPP", _paired_delimiter),
    **_each("NewCommandCopy RenewCommandCopy DeclareCommandCopy LetLtxMacro", _copy),
    **_each("g@addto@macro appto gappto preto gpreto", _extend),
    **_each("DeclareMathAccent DeclareMathDelimiter mathchardef chardef", _forget),
    **_each("DeclareMathAlphabet DeclareSymbolFontAlphabet", _forget),
    **_each("global long outer protected", _prefix),
    **dict.fromkeys(_ALTERING, _altered),
    "\\let": _let,
    "\\futurelet": _future_let,
    "\\DeclareMathOperator": _math_operator,
    "\\DeclareMathSymbol": _math_symbol,
    "\\define@key": _define_key,
    "\\setkeys": _set_keys,
    "\\newif": _new_if,
    "\\ExplSyntaxOn": _expl3,
    **_each("AddToHook AtBeginEnvironment AtEndEnvironment BeforeBeginEnvironment AfterEndEnvironment", _hook),
    **_each("FPeval FPset FPadd FPsub FPmul FPdiv FPround FPtrunc StrLen StrLeft StrRight StrMid StrCount", _setter),
    "\\pgfkeys": _setter,
}
