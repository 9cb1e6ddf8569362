"""Reads the formulas of one claim in one shared scope, expands definitions, and checks how each name is used."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TypeVar

from proofs_check.errors import InputError
from proofs_check.kernel.terms import (
    Bind,
    Call,
    Entry,
    Op,
    Term,
    Var,
    children,
    free_sequences,
    free_variables,
    is_statement,
    map_children,
    rational,
    substitute,
    subterms,
)
from proofs_check.notation import limits
from proofs_check.notation.cursor import Scope
from proofs_check.notation.definitions import Definition, MisusedName, define, free_names
from proofs_check.notation.sentences import Sentence, Sentences
from proofs_check.notation.text import to_plain
from proofs_check.notation.tokens.plain import NotationError, check_letters, scan_plain

_Read = TypeVar("_Read")
Warn = Callable[[str], object]


@dataclass(frozen=True, slots=True)
class _Place:
    what: str
    text: str
    offset: int


class Latex(str):
    """Text that is LaTeX even if it has no backslash or brace, because it comes from a `.tex` file."""


def is_latex(text: str) -> bool:
    return isinstance(text, Latex) or any(sign in text for sign in "\\{}")


class Reader:
    """Reads a claim's definitions, hypotheses and conclusion, so that a name means the same in all of them."""

    def __init__(self, names: Iterable[str], log_base: str | int | None, latex: bool | None, warn: Warn | None) -> None:
        if log_base is not None and str(log_base) not in ("e", "2", "10"):
            raise InputError(f"the base of `log` cannot be {log_base!r}; give e, 2 or 10")
        self.scope = Scope(names=set(names), log_base=None if log_base is None else str(log_base))
        self.latex = latex
        self.directions: dict[str, str] = {}
        self._warn = warn
        self._warned: set[str] = set()
        self._places: dict[str, _Place] = {}

    def warn(self, message: str) -> None:
        if self._warn is not None and message not in self._warned:
            self._warned.add(message)
            self._warn(message)

    @contextmanager
    def _blaming(self, what: str, text: str) -> Iterator[None]:
        try:
            yield
        except NotationError as error:
            raise NotationError(error.cause, text, error.offset, what) from None
        except MisusedName as error:
            if place := self._places.get(error.name):
                raise NotationError(str(error), place.text, place.offset, place.what) from None
            raise InputError(f"cannot read {what}: {error}") from None
        except InputError as error:
            raise InputError(f"cannot read {what}: {error}") from None
        except RecursionError:
            raise InputError(f"cannot read {what}: it is nested too deeply; name its inner parts with --let") from None

    def _parse(self, text: str, what: str, read: Callable[[Sentences], _Read], latex: bool | None = None) -> _Read:
        with self._blaming(what, text):
            if len(text) > limits.LENGTH:
                raise InputError(f"it is longer than {limits.LENGTH:,} characters; split it into smaller steps")
            as_latex = is_latex(text) or bool(self.latex if latex is None else latex)
            if as_latex:
                from proofs_check.notation.latex_tokens import scan_latex

                known = {*self.scope.names, *self.scope.functions, *self.scope.definitions}
                if what == "the definition":  # Letters on the left of a definition cannot be a product.
                    known.update(re.findall(r"(?<![\\\w{])[A-Za-z][A-Za-z_]+", text.partition("=")[0]))
                tokens = scan_latex(text, known, self.warn)
            else:
                tokens = scan_plain(text)
            if not tokens:
                raise InputError("it is empty; write a formula, such as x^2 >= 0")
            check_letters(tokens)
            parser = Sentences(text, tokens, self.scope, as_latex)
            result = read(parser)
            parser.finish()
        self._places.update({name: _Place(what, text, token.start) for name, token in parser.places.items()})
        for warning in parser.warnings:
            self.warn(warning)
        return result

    def names(self, listed: object, what: str) -> list[str]:
        r"""The names in `m, k` or `\ell, n_1`."""
        return self._parse(str(listed), what, Sentences.name_list, latex=False) if str(listed).strip() else []

    def declare(self, function: str | tuple[str, str]) -> None:
        """Declare `N`, `N:decreasing`, or several with commas between them."""
        for declaration in (function if isinstance(function, str) else ":".join(function)).split(","):
            listed, _, direction = (part.strip() for part in declaration.partition(":"))
            if direction not in ("", "increasing", "decreasing"):
                raise InputError(f"cannot read the function {declaration!r}: after `:` write increasing or decreasing")
            for name in self.names(listed, "the function's name"):
                if direction and self.directions.get(name) not in (None, "", direction):
                    raise InputError(f"{name} is declared both increasing and decreasing; keep one")
                self.directions[name] = direction or self.directions.get(name, "")
                self.scope.functions.add(name)

    def define(self, let: Iterable[str] | Mapping[str, Definition]) -> None:
        """Read definitions in order. Each may use those before it."""
        definitions = self.scope.definitions
        if isinstance(let, Mapping):
            definitions.update(let)
            return
        used: dict[str, str] = {}
        for text in let:
            name, parameters, body = self._parse(text, "the definition", Sentences.definition)
            with self._blaming("the definition", text):
                if name in definitions or name in self.scope.functions:
                    raise MisusedName(f"`{name}` is already defined or declared; rename one of the two", name)
                definition = define(parameters, body, definitions)
                if name in used:
                    raise MisusedName(f"`{name}` is used by `{used[name]}` before it is defined; define it first", name)
                if name in definition.outer_names:
                    raise MisusedName(f"`{name}` is defined in terms of itself; give the new quantity a new name", name)
                used.update(dict.fromkeys(definition.outer_names, name))
                definitions[name] = definition

    def sentence(self, formula: object, what: str, read: Callable[[Sentences], Sentence]) -> Sentence:
        """Read text, a term, a number or a SymPy expression, with definitions expanded."""
        sentence = self._parse(formula, what, read) if isinstance(formula, str) else Sentence((self._convert(formula),))
        with self._blaming(what, formula if isinstance(formula, str) else ""):
            parts = tuple(define((), part, self.scope.definitions).body for part in sentence.parts)
            conditions = tuple(define((), part, self.scope.definitions).body for part in sentence.conditions)
        return replace(sentence, parts=parts, conditions=conditions)

    def _convert(self, formula: object) -> Term:
        if isinstance(formula, Term):
            return formula
        if isinstance(formula, bool):
            raise InputError(f"the formula is already {formula}: Python compared its sides; pass it as text")
        if isinstance(formula, int | Fraction):
            return rational(formula)
        if isinstance(formula, float) and formula - formula == 0:
            return rational(Fraction(repr(float(formula))))
        if any(kind.__module__.startswith("sympy.") for kind in type(formula).__mro__):
            from proofs_check.notation.sympy_terms import from_sympy

            return from_sympy(formula)
        raise InputError(f"a formula is text or a SymPy expression, not {type(formula).__name__} {formula!r:.40}")

    def demand_statement(self, term: Term, what: str) -> Term:
        if not is_statement(term):
            shown = to_plain(term)
            shown = shown if len(shown) <= 40 else shown[:37] + "..."
            raise InputError(f"{what} `{shown}` is a number, not a statement; compare it with something, as in x > 0")
        return term

    def settle(self, terms: list[Term]) -> list[Term]:
        """Make the terms of one claim agree on which names are sequences, and check the use of every name."""
        terms = self._separate_sequences(self._join_entries(terms))
        with self._blaming("the formula", ""):
            self._check_sorts(terms)
        self._warn_of_names(free_variables(*terms))
        return terms

    def _warn_of_names(self, variables: tuple[str, ...]) -> None:
        letters = {name for name in variables if len(name) == 1}
        for name in variables:
            spelt = set(name.rstrip("0123456789"))
            if 1 < len(name) <= 3 and spelt & letters and spelt <= letters | {"e"} and name not in self.scope.names:
                self.warn(f"{name} is read as one name; for a product or a power, write `*` or `^`")
            if joined := re.fullmatch(r"(ln|log|exp|sqrt)([A-Za-z]|[0-9]+)", name):
                self.warn(f"{name} is read as one name; for the function, write {joined[1]}({joined[2]})")
            if (compound := self.scope.compounds.get(name)) and not compound.base:
                self.warn(f"{name} stands for {compound.source}, an opaque quantity: a witness may not be realisable")

    def _join_entries(self, terms: list[Term]) -> list[Term]:
        r"""Where `gamma` is a sequence, `\gamma_1` and `\gamma_k` are its entries, if the claim has a `k`."""
        sequences, variables = free_sequences(*terms), free_variables(*terms)
        entries: dict[str, Term] = {}
        for name in variables:
            compound = self.scope.compounds.get(name)
            if compound and compound.base in sequences and compound.index is not None:
                index = define((), compound.index, self.scope.definitions).body
                if free_names(index) <= {*variables, *sequences}:
                    entries[name] = Entry(compound.base, index)
                else:
                    self.warn(f"{name} is read as a variable of its own, and not as an entry of {compound.base}")
        return [substitute(term, entries) for term in terms] if entries else terms

    def _separate_sequences(self, terms: list[Term]) -> list[Term]:
        r"""In print, `n` and `n_i` are different things, so such a sequence gets a name of its own."""
        for name in sorted(self.scope.subscripted & {*free_sequences(*terms)} & {*free_variables(*terms)}):
            fresh = f"{name}_seq"
            while fresh in free_variables(*terms):
                fresh += "_"
            terms = [_rename_sequence(term, name, fresh) for term in terms]
            self.warn(f"{name} is also a variable, so the sequence {name} is named {fresh}")
        return terms

    def _check_sorts(self, terms: list[Term]) -> None:
        arities: dict[str, int] = {}
        variables, sequences = free_variables(*terms), free_sequences(*terms)
        for name in sequences:
            if name in variables:
                raise MisusedName(f"`{name}` is used both as a sequence and as a number; rename one of the two", name)
        for node in (node for term in terms for node in subterms(term)):
            if isinstance(node, Bind):
                _check_bound_variable(node)
            if not isinstance(node, Call):
                continue
            name = node.name
            if name in variables or name in sequences:
                raise MisusedName(f"`{name}` is used both as a function and as a variable; rename one of the two", name)
            if arities.setdefault(name, len(node.args)) != len(node.args):
                counts = f"{arities[name]} and with {len(node.args)} arguments"
                raise MisusedName(f"`{name}` is called with {counts}; use two names", name)
            if self.directions.get(name) and len(node.args) != 1:
                raise MisusedName(
                    f"`{name}` is {self.directions[name]}, so it takes one argument; drop the others", name
                )


def _check_bound_variable(binder: Bind) -> None:
    name, scope = binder.variable, children(binder)[1:]
    if isinstance(binder.domain, Op) and binder.domain.name == "tuples":
        if name in free_variables(*scope):
            raise MisusedName(f"`{name}` is a tuple, not a number; use its entries, as in {name}[1]", name)
    elif name in free_sequences(*scope):
        raise MisusedName(f"`{name}` is an index, and has no entries; rename the index or the sequence", name)


def _rename_sequence(term: Term, old: str, new: str) -> Term:
    if isinstance(term, Bind) and term.variable == old:
        return replace(term, domain=_rename_sequence(term.domain, old, new))
    term = map_children(term, lambda child: _rename_sequence(child, old, new))
    return Entry(new, term.index) if isinstance(term, Entry) and term.name == old else term


def named_sets(terms: Iterable[Term]) -> list[str]:
    """The names that stand where a binder's range should."""
    domains = [node.domain for term in terms for node in subterms(term) if isinstance(node, Bind)]
    domains += [domain.args[0] for domain in domains if isinstance(domain, Op) and domain.name == "tuples"]
    return [domain.name for domain in domains if isinstance(domain, Var)]
