"""The entry points: formulas, definitions and claims from text, and a claim's reading as text."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Literal, TypeAlias

from proofs_check.errors import InputError
from proofs_check.kernel.sorts import SortError, check_sorts
from proofs_check.kernel.terms import Claim, Compare, Op, Term, Var, map_children, subterms
from proofs_check.notation.definitions import Definition, free_names
from proofs_check.notation.forms import ZERO
from proofs_check.notation.name_lists import read_names as read_names
from proofs_check.notation.parser.sentences import Sentences
from proofs_check.notation.printers.latex import to_latex
from proofs_check.notation.printers.spellings import is_invented
from proofs_check.notation.printers.text import to_plain
from proofs_check.notation.printers.unicode import to_unicode
from proofs_check.notation.reader import Reader, Warn
from proofs_check.notation.symbols import CONSTANTS

Let: TypeAlias = str | Iterable[str] | Mapping[str, Definition]
Functions: TypeAlias = str | Iterable[str | tuple[str, str]]

#: The keyword arguments that declare sorts, and the field of a claim that each fills. A flag's own name serves too.
SORTS = {
    **{name: name for name in ("random", "events", "vectors", "matrices", "sets", "independent", "large")},
    "event": "events",
    "vector": "vectors",
    "matrix": "matrices",
    "set": "sets",
}
_SORT_WORDS = {"integers": "integer", "random": "random", "events": "event", "vectors": "vector", "matrices": "matrix"}
_SORT_WORDS |= {"sets": "set", "large": "large"}


def _several(values: object) -> list[object]:
    """A lone string or formula counts as a list of one."""
    if values is None:
        return []
    return list(values) if isinstance(values, Iterable) and not isinstance(values, str | bytes) else [values]


def _text(definition: object) -> str:
    if not isinstance(definition, str):
        raise InputError(f'a definition is text, such as "t = D/alpha", not {type(definition).__name__}')
    return definition


def _declare_sorts(reader: Reader, integers: object, sorts: Mapping[str, object]) -> None:
    said = reader.said
    said.integers.update(name for listed in _several(integers) for name in read_names(listed, "the integer's name"))
    for keyword, values in sorts.items():
        if keyword not in SORTS:
            raise TypeError(f"unexpected keyword argument {keyword!r}; the sorts are {', '.join(SORTS)}")
        what = f"the name after --{_SORT_WORDS.get(SORTS[keyword], keyword)}"
        groups = [[name for part in _several(each) for name in read_names(part, what)] for each in _several(values)]
        if keyword != "independent":
            getattr(said, SORTS[keyword]).update(name for group in groups for name in group)
        else:
            said.independent += map(tuple, groups)
    reader.scope.declared.update(said.integers, said.random, said.events, said.vectors, said.matrices, said.sets)
    reader.scope.declared.update(said.large, *said.independent)


def _reader(let: Let, functions: Functions, reader: Reader) -> Reader:
    for function in _several(functions):
        reader.declare(function if isinstance(function, tuple) else str(function))
    reader.define(let if isinstance(let, Mapping) else [_text(definition) for definition in _several(let)])
    return reader


def _report(reader: Reader, warn: Warn | None) -> tuple[str, ...]:
    if warn is not None:
        for warning in reader.scope.warnings:
            warn(warning)
    return tuple(reader.scope.warnings)


def parse(
    text: object,
    *,
    functions: Functions = (),
    names: Iterable[str] = (),
    words: Iterable[str] = (),
    let: Let = (),
    log_base: str | int | None = None,
    latex: bool | None = None,
    warn: Warn | None = None,
    **sorts: object,
) -> Term:
    """Read a statement or an expression in plain text, Unicode or LaTeX, exactly as it is written.

    `functions` are the names that may be called. `names` are variables known beforehand, which stay whole in LaTeX.
    `words` are called where brackets follow them, and are variables elsewhere. `latex=True` reads LaTeX even where no
    backslash or brace shows it. `warn` is called with each warning. The `sorts` are those of `read_claim`.

    >>> to_plain(parse("2⌈3D/α⌉ + 1"))
    '2*ceil(3*D/alpha) + 1'
    """
    return parse_linked(text, functions, names, let, log_base, latex, warn, words, **sorts)[0]


def parse_linked(
    text: object,
    functions: Functions,
    names: Iterable[str],
    let: Let,
    log_base: str | int | None,
    latex: bool | None,
    warn: Warn | None,
    words: Iterable[str] = (),
    **sorts: object,
) -> tuple[Term, tuple[int, ...]]:
    """`parse`, and the offset in the text of each relation that stands outside all brackets."""
    reader = Reader(names, log_base, latex)
    reader.scope.words.update(words)
    _declare_sorts(reader, sorts.pop("integers", ()), sorts)
    sentence = _reader(let, functions, reader).sentence(text, "the formula", Sentences.expression)
    term = reader.settle(sentence.parts, statement=False).conclusion
    _report(reader, warn)
    return term, sentence.links


def read_definitions(
    let: Let, *, functions: Functions = (), log_base: str | int | None = None
) -> dict[str, Definition]:
    """Read definitions such as `t = D/alpha` and `h(u) = u^2`. The result may be passed on as `let`."""
    return _reader(let, functions, Reader((), log_base)).scope.definitions


def read_claim(
    claim: object,
    given: object = (),
    integers: object = (),
    let: Let = (),
    functions: Functions = (),
    log_base: str | int | None = None,
    latex: bool | None = None,
    warn: Warn | None = None,
    **sorts: Any,
) -> Claim:
    r"""Read a claim from text, terms or SymPy expressions, whose symbols' assumptions count as given.

    The `sorts` are `random`, `events`, `vectors`, `matrices`, `sets` and `large`, each some names; `independent`, a
    list of groups of names; and `fixed`, names that are no random variables although only an expectation has them.
    Declarations of names that the claim does not use are left out of the result.

    >>> reading(read_claim(r"\Pr[X \ge t] \le \mathbb{E}[X]/t", ["t > 0", "X >= 0"]))
    'prob(X >= t) <= expect(X)/t for t > 0, X >= 0, random X'
    """
    return read_linked_claim(claim, given, integers, let, functions, log_base, latex, warn, **sorts)[0]


def read_expression(expression: object, given: object = (), integers: object = (), **options: Any) -> Claim:
    """The claim `expression == 0`, so that an expression and its hypotheses are read together."""
    return read_linked_claim(expression, given, integers, is_expression=True, **options)[0]


def read_linked_claim(
    claim: object,
    given: object = (),
    integers: object = (),
    let: Let = (),
    functions: Functions = (),
    log_base: str | int | None = None,
    latex: bool | None = None,
    warn: Warn | None = None,
    *,
    fixed: object = (),
    indices: object = (),
    is_expression: bool = False,
    **sorts: object,
) -> tuple[Claim, tuple[int, ...]]:
    """`read_claim`, and the offset in the claim's text of each relation that stands outside all brackets."""
    reader, earlier = Reader((), log_base, latex), claim
    if isinstance(claim, Claim):
        given, integers = [*claim.given, *_several(given)], [*claim.integers, *_several(integers)]
        functions = [*claim.functions, *([functions] if isinstance(functions, str) else functions)]
        _declare_sorts(reader, (), {field: getattr(claim, field) for field in set(SORTS.values())})
        claim = claim.conclusion
    _declare_sorts(reader, integers, sorts)
    reader.said.fixed.update(name for listed in _several(fixed) for name in read_names(listed, "the name"))
    reader.said.indices.update(name for listed in _several(indices) for name in read_names(listed, "the name"))
    reader.scope.declared.update(name for name in reader.said.fixed if "_" in name)
    formulas, scope = _several(given), _reader(let, functions, reader).scope
    reader.survey(formulas, "the hypothesis")
    reader.survey([claim], "the formula" if is_expression else "the claim")
    hypotheses = [reader.sentence(formula, "the hypothesis", Sentences.hypotheses) for formula in formulas]
    if is_expression:
        sentence = reader.sentence(claim, "the formula", Sentences.quantity)
        forms: list[Term] = [Compare((sentence.parts[0], ZERO), ("==",))]
    else:
        sentence = reader.sentence(claim, "the claim", Sentences.claim)
        forms = [reader.demand_statement(sentence.parts[0], "the claim")]
    refuse_split_names((*formulas, claim), [each.parts for each in (*hypotheses, sentence)])
    forms += [reader.demand_statement(part, "the hypothesis") for each in hypotheses for part in each.parts]
    forms += sentence.conditions
    whole = reader.said.integers
    whole.update(name for each in (sentence, *hypotheses) for name in each.integers)
    if expressions := [formula for formula in (claim, *formulas) if hasattr(formula, "free_symbols")]:
        from proofs_check.notation.sympy_terms import assumptions

        signs, integral = assumptions(expressions)
        forms += [sign for sign in signs if sign not in forms]
        whole.update(integral)
    for name in sorted(whole & scope.definitions.keys()):
        raise InputError(
            f"`{name}` is a definition, so it cannot be declared an integer; assume {name} == floor({name})"
        )
    read = reader.settle(forms)
    try:
        check_sorts(read)
    except SortError as error:
        raise InputError(f"cannot read the claim: {error}; declare the sorts of its names") from None
    present = {*free_names(read.conclusion, *read.given), *dict(read.functions)}
    _warn_of_constants(read.given, scope.warn)
    _warn_of_abbreviations(free_names(read.conclusion), free_names(*read.given), scope.warn)
    for name in sorted(scope.declared - present):
        if name.swapcase() in present - scope.declared:
            sort = "an integer" if name in whole else "with a sort"
            scope.warn(f"{name} is declared {sort} but does not occur; did you mean {name.swapcase()}?")
    read = replace(read, warnings=_report(reader, warn))
    return _with_notes(read, earlier, present) if isinstance(earlier, Claim) else read, sentence.links


def _with_notes(claim: Claim, earlier: Claim, present: set[str]) -> Claim:
    """The claim with what was noted when its terms were first read."""
    kept = [name for name in earlier.standard if name in present or name.startswith("guess")]
    return replace(
        claim,
        standard=tuple(dict.fromkeys((*kept, *claim.standard))),
        spellings=tuple((dict(claim.spellings) | dict(earlier.spellings)).items()),
        aliases=tuple((dict(earlier.aliases) | dict(claim.aliases)).items()),
        assumes=tuple(dict.fromkeys((*earlier.assumes, *claim.assumes))),
        warnings=tuple(dict.fromkeys((*earlier.warnings, *claim.warnings))),
    )


def flat_names(claim: Claim) -> dict[str, Term]:
    """The quantities of the claim that also go by one word, such as `E_X` and `norm_x`."""
    return dict(claim.aliases)


def flattened(claim: Claim) -> Claim:
    """The claim with each such quantity as a variable. If only numbers are left, it is a stronger claim."""
    names = {term: name for name, term in claim.aliases}

    def flat(term: Term, bound: frozenset[str]) -> Term:
        if term in names and not bound & free_names(term):
            return Var(names[term])
        inner = bound | {getattr(term, "variable", "")}
        return map_children(term, lambda child: flat(child, inner))

    conclusion, *given = (flat(term, frozenset()) for term in (claim.conclusion, *claim.given))
    called = {getattr(node, "name", "") for term in (conclusion, *given) for node in subterms(term)}
    sorted_names = {field: tuple(name for name in getattr(claim, field) if name in called) for field in _SORT_WORDS}
    functions = tuple(pair for pair in claim.functions if pair[0] in called)
    standard = (*(name for name in claim.standard if name in called), *names.values())
    return replace(
        claim, conclusion=conclusion, given=tuple(given), functions=functions, standard=standard, **sorted_names
    )


def refuse_split_names(texts: Iterable[object], readings: Iterable[Iterable[Term]]) -> None:
    """Refuse a word that is one name in a plain formula of the claim, and a product of letters in a LaTeX one."""
    formulas = [(text, free_names(*terms)) for text, terms in zip(texts, readings, strict=True)]
    words = {name for _, names in formulas for name in names if len(name) > 1}
    for text, names in formulas:
        for word in re.findall(r"(?<![\\A-Za-z_])[A-Za-z]+", text) if isinstance(text, str) else ():
            if word in words and word not in names and set(word) <= names | {"e"}:
                raise InputError(
                    f"`{word}` is one name in plain text, but in `{str(text)[:60]}` a backslash or brace selects LaTeX,"
                    f" where its letters multiply; write \\mathit{{{word}}} there, or {'*'.join(word)} everywhere"
                )


def _warn_of_constants(hypotheses: Iterable[Term], warn: Warn) -> None:
    """Whoever assumes `0 < e < 1` or `pi > 0` takes the name for a variable."""
    links = [
        link for each in hypotheses for node in subterms(each) if isinstance(node, Compare) for link in node.links()
    ]
    sides = [side for link in links if not free_names(link) for side in link.sides]
    for name in sorted({side.name for side in sides if isinstance(side, Op) and side.name in CONSTANTS}):
        warn(f"{name} is the constant, although a hypothesis treats it as a variable; give the variable another name")


def _warn_of_abbreviations(concluded: set[str], assumed: set[str], warn: Warn) -> None:
    """A hypothesis on `eps` says nothing of `epsilon`, nor one on `x1` of `x_1`."""
    for free in sorted(concluded - assumed):
        for idle in sorted(assumed - concluded):
            short, long = sorted((free.replace("_", ""), idle.replace("_", "")), key=len)
            if short == long or (len(short) >= 3 and long.startswith(short) and (free + idle).isalpha()):
                warn(f"the hypotheses speak of {idle}, and the claim of {free}; if they are one variable, use one name")


def reading(claim: Claim, style: Literal["plain", "unicode", "latex"] = "plain") -> str:
    """The claim as it was understood, with every sort, such as `m < 2^m for m >= 0, integer m`."""
    spellings = dict(claim.spellings)
    invented = {
        name for name in spellings if is_invented(name, spellings) and (style != "plain" or name in claim.standard)
    }
    if style == "plain":  # Its names are those of flags and witnesses; only notation with no name is spelt out.
        spellings = {name: spellings[name] for name in invented}

    def show(term: Term) -> str:
        return {"plain": to_plain, "unicode": to_unicode, "latex": to_latex}[style](term, spellings)

    def listed(word: str, names: Iterable[str]) -> list[str]:
        shown = dict.fromkeys(show(Var(name)) for name in names if name not in invented)
        return [(f"\\text{{{word} }} " if style == "latex" else f"{word} ") + ", ".join(shown)] if shown else []

    conditions = [show(hypothesis) for hypothesis in claim.given]
    groups: list[tuple[str, Iterable[str]]] = [(direction, (name,)) for name, direction in claim.functions if direction]
    groups += [(word, getattr(claim, field)) for field, word in _SORT_WORDS.items()]
    groups += [("independent", group) for group in claim.independent]
    conditions += [line for group in groups for line in listed(*group)]
    if not conditions:
        return show(claim.conclusion)
    opening, comma = (" \\quad \\text{for } ", ",\\ ") if style == "latex" else (" for ", ", ")
    return show(claim.conclusion) + opening + comma.join(conditions)
