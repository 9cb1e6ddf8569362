r"""`\input` and its kin, and packages and classes with their options."""

from functools import cache
from importlib.resources import files
from pathlib import Path

from exactwidth.manuscripts.document import Source
from exactwidth.manuscripts.tex.conditionals import choose
from exactwidth.manuscripts.tex.definitions import macro_of
from exactwidth.manuscripts.tex.engine import Engine, Handler, Loading
from exactwidth.manuscripts.tex.meanings import Primitive
from exactwidth.manuscripts.tex.standard import words
from exactwidth.manuscripts.tex.stream import Token, line_of, split, text_of, tokens_of
from proofs_check.errors import InputError

#: Packages that projects carry a copy of. They define no mathematics, and their tricks are beyond this reader.
_PASSED_OVER = words("""
    natbib fancyhdr algorithm algorithmic algorithmicx algpseudocode algorithm2e hyperref url eso-pic cleveref
    amsmath amsthm amssymb mathtools etoolbox xcolor graphicx booktabs microtype enumitem caption subcaption
    subfigure lineno todonotes thmtools thm-restate ifthen xspace bm forloop
""")
_CLASS = "class options"


@cache
def supplied(package: str) -> Source | None:
    """The macros that stand in for an installed package."""
    known = {entry.name: entry for entry in (files(__package__) / "packages").iterdir()}
    entry = known.get(f"{package}.tex")
    return Source(f"({package})", entry.read_text(encoding="utf-8")) if entry else None


def _permitted(engine: Engine, token: Token, names: list[str]) -> Path | None:
    """The file, unless it is missing or may not be read, which costs a warning."""
    path = engine.files.find(names, token.origin.source)
    if path is None:
        engine.warn(token, f"there is no file {names[-1][:80]}, so it is left out")
        return None
    if rival := engine.files.rival(path, names):
        engine.warn(token, f"{path} is read, and not {rival} in the working directory")
    allowed, warning = engine.files.objection(path, names[-1])
    if warning:
        engine.warnings[f"{line_of(token)}: {warning}"] = None
    return path if allowed else None


def _open(engine: Engine, token: Token, name: str, folder: str | None = None) -> None:
    """Read the file next. While it is open, its own inputs are also looked for in its `folder`."""
    path = _permitted(engine, token, [str(Path(folder or "", f"{name}.tex")), str(Path(folder or "", name))])
    if path is None:
        return
    source, folders = engine.files.read(path, line_of(token)), engine.files.folders
    if source in (sources := engine.stream.sources):
        if engine.meanings.doubt:  # a guard that cannot be decided
            return
        cycle = " -> ".join(file.file for file in [*sources[sources.index(source) :], source])
        raise InputError(f"{line_of(token)}: the files input each other in a cycle ({cycle}); remove one \\input")
    count = len(folders)
    folders += [] if folder is None else [path.parent]
    engine.stream.open(source, lambda: folders.__delitem__(slice(count, None)))


def _input(engine: Engine, token: Token) -> None:
    if engine.stream.accept("{"):
        named = engine.expanded(engine.stream.until("}", token))
    else:
        named = []
        while (part := engine.next_expanded()) and part.text != " ":
            if part.text[0] in "\\}%":
                engine.stream.put_back([part])
                break
            named.append(part)
    _open(engine, token, text_of(named).replace('"', ""), "" if token.text == "\\subfile" else None)


def _import(engine: Engine, token: Token) -> None:
    engine.stream.accept("*")
    folder, name = engine.name(token), engine.name(token)
    _open(engine, token, name, folder)


def _include(engine: Engine, token: Token) -> None:
    r"""A chapter that `\includeonly` leaves out is still read, but what it defines anew becomes uncertain."""
    name, opened = engine.name(token), engine.stream.open_files
    _open(engine, token, name)
    if engine.included is not None and name.strip() not in engine.included and engine.stream.open_files > opened:
        engine.doubt_rest_of_file(token)


def _include_only(engine: Engine, token: Token) -> None:
    engine.included = {name.strip() for name in engine.name(token).split(",")}


def _if_file_exists(engine: Engine, token: Token) -> None:
    """A package or a font's file may be installed, so that its absence here decides nothing."""
    name = engine.name(token)
    yes, no = engine.stream.argument(token), engine.stream.argument(token)
    exists = engine.files.find([f"{name}.tex", name], token.origin.source) is not None
    if exists and token.text == "\\InputIfFileExists":
        yes += [Token(text, token.origin) for text in ("\\input", "{", *name, "}")]
    choose(engine, token, exists or (None if name.endswith((".sty", ".cls", ".fd", ".def")) else False), yes, no)


def _end_input(engine: Engine, token: Token) -> None:
    if not engine.meanings.doubt:
        engine.stream.end_file(after_this_line=True)
    elif not engine.loading:  # a package's guard against being read twice is left aside
        engine.doubt_rest_of_file(token)


def _options(engine: Engine, tokens: list[Token] | None) -> list[str]:
    return [text for part in split(engine.expanded(tokens or [])) if (text := text_of(part))]


def _use(engine: Engine, token: Token) -> None:
    stream, is_class = engine.stream, "class" in token.text.lower()
    options = _options(engine, stream.option(token))
    if token.text.endswith("WithOptions") and engine.loading:
        options = engine.loading[-1].options
    first, *others = _options(engine, stream.argument(token)) or [""]
    stream.option(token)
    if others:  # each is looked at when the one before it has been read
        engine.push(tokens_of(f"\\RequirePackage[{','.join(options)}]{{{','.join(others)}}}", token.origin), token)
    if token.text == "\\documentclass":
        if engine.is_begun:  # a part that can also be compiled alone
            if first == "subfiles":
                begin = tokens_of("\\begin{document}", token.origin)
                stream.until([part.text for part in begin], token)
                stream.put_back(begin)
            return
        engine.in_preamble, engine.passed_options[_CLASS] = True, options
        if first == "subfiles" and options:
            engine.only_preamble = engine.stream.open_files + 1
            _open(engine, token, options[0], "")
            return
    if first not in engine.packages:
        engine.packages[first] = options = [*options, *engine.passed_options.get(first, [])]
        name = f"{first}.{'cls' if is_class else 'sty'}"
        is_local = first not in _PASSED_OVER and engine.files.find([name], token.origin.source)
        if source := supplied(first):
            load(engine, source, options)
        elif is_local and (path := _permitted(engine, token, [name])):
            load(engine, engine.files.read(path, line_of(token)), options)
        else:  # Authors clear a name with `\let\name\relax` so that the next package can define it.
            for cleared in [name for name, meaning in engine.meanings.table.items() if meaning == Primitive("\\relax")]:
                engine.define(cleared, Primitive(cleared))


def load(engine: Engine, source: Source, options: list[str]) -> None:
    """Read a package next. Whatever it leaves open is closed at its end."""
    stream, meanings = engine.stream, engine.meanings
    state = stream.at_is_letter, meanings.depth, len(engine.tests), len(meanings.doubts)

    def finish() -> None:
        stream.at_is_letter = state[0]
        meanings.abandon_groups(state[1])
        del engine.tests[state[2] :], meanings.doubts[state[3] :]
        stream.put_back(engine.loading.pop().at_end)

    engine.loading.append(Loading(options, source.file.endswith(".cls"), source not in engine.files.paths))
    stream.at_is_letter = True
    stream.open(source, finish)


def _declare_option(engine: Engine, token: Token) -> None:
    name = "*" if engine.stream.accept("*") else engine.name(token)
    code = engine.stream.argument(token)
    if engine.loading:
        engine.loading[-1].declared[name] = code


def _run_options(engine: Engine, token: Token) -> None:
    """Options run in the order of their declaration, or with a star in the order given. The class's count too."""
    loading = engine.loading[-1] if engine.loading else Loading([])
    if token.text == "\\ExecuteOptions":
        chosen = [name for name in _options(engine, engine.stream.argument(token)) if name in loading.declared]
    else:
        given = [name for name in engine.passed_options.get(_CLASS, []) if name in loading.declared] + loading.options
        order = given if engine.stream.accept("*") else [*loading.declared, *given]
        chosen = [name for name in dict.fromkeys(order) if name in given]
    for name in reversed(chosen):
        code = loading.declared.get(name, loading.declared.get("*", []))
        engine.push([*tokens_of(f"\\def\\CurrentOption{{{name}}}", token.origin), *code], token)


def _pass_options(engine: Engine, token: Token) -> None:
    options = _options(engine, engine.stream.argument(token))
    engine.passed_options.setdefault(engine.name(token), []).extend(options)


def _hook(engine: Engine, token: Token) -> None:
    code = engine.stream.argument(token)
    if engine.meanings.doubt:
        code = [Token("\\ifdim", token.origin), *code, Token("\\fi", token.origin)]
    if token.text.startswith("\\AtEndOf") and engine.loading:
        engine.loading[-1].at_end += code
    elif engine.is_begun:
        engine.push(code, token)
    else:
        engine.at_begin_document += code


def _glossary_entry(engine: Engine, token: Token) -> None:
    r"""Keep each field of the entry as the macro `\glossary@LABEL@FIELD`."""
    label = engine.name(token)
    for pair in split(engine.stream.argument(token)):
        key = next((position for position, part in enumerate(pair) if part.text == "="), 0)
        if key:
            value = split(pair[key + 1 :], separator="")[0]
            engine.define(f"\\glossary@{label}@{text_of(pair[:key])}", macro_of(value), everywhere=True)


COMMANDS: dict[str, Handler] = {
    **dict.fromkeys(("\\input", "\\@input", "\\@@input", "\\subfile", "\\loadglsentries"), _input),
    **dict.fromkeys(("\\import", "\\subimport", "\\inputfrom", "\\subinputfrom", "\\includefrom"), _import),
    **dict.fromkeys(("\\IfFileExists", "\\InputIfFileExists"), _if_file_exists),
    **dict.fromkeys(("\\usepackage", "\\RequirePackage", "\\RequirePackageWithOptions"), _use),
    **dict.fromkeys(("\\documentclass", "\\LoadClass", "\\LoadClassWithOptions"), _use),
    **dict.fromkeys(("\\ExecuteOptions", "\\ProcessOptions"), _run_options),
    **dict.fromkeys(("\\PassOptionsToPackage", "\\PassOptionsToClass"), _pass_options),
    **dict.fromkeys(("\\AtBeginDocument", "\\AtEndPreamble", "\\AtEndOfPackage", "\\AtEndOfClass"), _hook),
    **dict.fromkeys(("\\newglossaryentry", "\\longnewglossaryentry"), _glossary_entry),
    "\\include": _include,
    "\\includeonly": _include_only,
    "\\subfileinclude": _include,
    "\\endinput": _end_input,
    "\\DeclareOption": _declare_option,
}
