"""The entry points: formulas, definitions and claims from text, and a claim's reading as text."""

import re
from collections.abc import Iterable, Mapping
from typing import Literal, TypeAlias

from proofs_check.errors import InputError
from proofs_check.kernel.terms import Call, Claim, Compare, Op, Term, Var, subterms
from proofs_check.notation.definitions import Definition, free_names
from proofs_check.notation.reader import Reader, Warn, named_sets
from proofs_check.notation.sentences import Sentences
from proofs_check.notation.symbols import CONSTANTS
from proofs_check.notation.text import to_plain, to_unicode

Let: TypeAlias = str | Iterable[str] | Mapping[str, Definition]
Functions: TypeAlias = str | Iterable[str | tuple[str, str]]


def _several(values: object) -> list[object]:
    """A lone string or formula counts as a list of one."""
    if values is None:
        return []
    return list(values) if isinstance(values, Iterable) and not isinstance(values, str | bytes) else [values]


def _text(definition: object) -> str:
    if not isinstance(definition, str):
        raise InputError(f'a definition is text, such as "t = D/alpha", not {type(definition).__name__}')
    return definition


def _reader(
    let: Let,
    functions: Functions,
    names: Iterable[str],
    log_base: str | int | None,
    latex: bool | None,
    warn: Warn | None,
) -> Reader:
    reader = Reader(names, log_base, latex, warn)
    for function in _several(functions):
        reader.declare(function if isinstance(function, tuple) else str(function))
    reader.define(let if isinstance(let, Mapping) else [_text(definition) for definition in _several(let)])
    return reader


def parse(
    text: object,
    *,
    functions: Functions = (),
    names: Iterable[str] = (),
    let: Let = (),
    log_base: str | int | None = None,
    latex: bool | None = None,
    warn: Warn | None = None,
) -> Term:
    """Read a statement or an expression in plain text, Unicode or LaTeX, exactly as it is written.

    `functions` are the names that may be called. `names` are variables known beforehand, which stay whole in LaTeX.
    `latex=True` reads LaTeX even where no backslash or brace shows it. `warn` is called with each warning.

    >>> to_plain(parse("2⌈3D/α⌉ + 1"))
    '2*ceil(3*D/alpha) + 1'
    """
    return parse_linked(text, functions, names, let, log_base, latex, warn)[0]


def parse_linked(
    text: object,
    functions: Functions,
    names: Iterable[str],
    let: Let,
    log_base: str | int | None,
    latex: bool | None,
    warn: Warn | None,
) -> tuple[Term, tuple[int, ...]]:
    """`parse`, and the offset in the text of each relation that stands outside all brackets."""
    reader = _reader(let, functions, names, log_base, latex, warn)
    sentence = reader.sentence(text, "the formula", Sentences.expression)
    return reader.settle(list(sentence.parts))[0], sentence.links


def read_definitions(
    let: Let, *, functions: Functions = (), log_base: str | int | None = None
) -> dict[str, Definition]:
    """Read definitions such as `t = D/alpha` and `h(u) = u^2`. The result may be passed on as `let`."""
    return _reader(let, functions, (), log_base, None, None).scope.definitions


def read_names(text: str) -> list[str]:
    r"""The names in a list such as `m, \ell, x'`, as the notation spells them."""
    return Reader((), None, None, None).names(text, "the name")


def read_claim(
    claim: object,
    given: object = (),
    integers: object = (),
    let: Let = (),
    functions: Functions = (),
    log_base: str | int | None = None,
    latex: bool | None = None,
    warn: Warn | None = None,
) -> Claim:
    """Read a claim about numbers from text, terms or SymPy expressions, whose symbols' assumptions count as given.

    Declarations of names that the claim does not use are left out of the result.
    """
    return read_linked_claim(claim, given, integers, let, functions, log_base, latex, warn)[0]


def read_linked_claim(
    claim: object,
    given: object = (),
    integers: object = (),
    let: Let = (),
    functions: Functions = (),
    log_base: str | int | None = None,
    latex: bool | None = None,
    warn: Warn | None = None,
) -> tuple[Claim, tuple[int, ...]]:
    """`read_claim`, and the offset in the claim's text of each relation that stands outside all brackets."""
    if isinstance(claim, Claim):
        given, integers = [*claim.given, *_several(given)], [*claim.integers, *_several(integers)]
        functions = [*claim.functions, *([functions] if isinstance(functions, str) else functions)]
        claim = claim.conclusion
    reader = _reader(let, functions, (), log_base, latex, warn)
    whole = {name for listed in _several(integers) for name in reader.names(listed, "the integer's name")}
    formulas = _several(given)
    hypotheses = [reader.sentence(formula, "the hypothesis", Sentences.hypotheses) for formula in formulas]
    sentence = reader.sentence(claim, "the claim", Sentences.claim)
    refuse_split_names((*formulas, claim), [each.parts for each in (*hypotheses, sentence)])
    terms = [reader.demand_statement(sentence.parts[0], "the claim")]
    terms += [reader.demand_statement(part, "the hypothesis") for each in hypotheses for part in each.parts]
    terms += sentence.conditions
    whole.update(name for each in (sentence, *hypotheses) for name in each.integers)
    if expressions := [formula for formula in (claim, *formulas) if hasattr(formula, "free_symbols")]:
        from proofs_check.notation.sympy_terms import assumptions

        signs, integral = assumptions(expressions)
        terms += [sign for sign in signs if sign not in terms]
        whole.update(integral)
    terms = reader.settle(terms)
    for name in named_sets(terms):
        raise InputError(f"`{name}` is not a range; in a claim about numbers an index runs over one, such as 1..k")
    for name in sorted(whole & reader.scope.definitions.keys()):
        raise InputError(
            f"`{name}` is a definition, so it cannot be declared an integer; assume {name} == floor({name})"
        )
    called = {node.name for term in terms for node in subterms(term) if isinstance(node, Call)}
    present = free_names(*terms) | called
    _warn_of_constants(terms[1:], reader.warn)
    _warn_of_abbreviations(free_names(terms[0]), free_names(*terms[1:]), reader.warn)
    for name in sorted(whole - present):
        if name.swapcase() in present - whole:
            reader.warn(f"{name} is declared an integer but does not occur; did you mean {name.swapcase()}?")
    directions = tuple((name, reader.directions.get(name, "")) for name in sorted(called))
    return Claim(terms[0], tuple(terms[1:]), tuple(sorted(whole & present)), directions), sentence.links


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
    """The claim as it was understood, such as `m < 2^m for m >= 0, integer m`."""
    from proofs_check.notation.latex import to_latex

    show = {"plain": to_plain, "unicode": to_unicode, "latex": to_latex}[style]
    word = "\\text{{{} }} " if style == "latex" else "{} "
    conditions = [show(hypothesis) for hypothesis in claim.given]
    conditions += [word.format(direction) + show(Var(name)) for name, direction in claim.functions if direction]
    if claim.integers:
        conditions.append(word.format("integer") + ", ".join(show(Var(name)) for name in claim.integers))
    if not conditions:
        return show(claim.conclusion)
    opening, comma = (" \\quad \\text{for } ", ",\\ ") if style == "latex" else (" for ", ", ")
    return show(claim.conclusion) + opening + comma.join(conditions)
