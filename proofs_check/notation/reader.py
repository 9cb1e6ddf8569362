"""Reads the formulas of one claim in one shared scope, expands definitions, and checks how each name is used."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from typing import TypeVar

from proofs_check.errors import InputError
from proofs_check.kernel.sorts import is_scalar
from proofs_check.kernel.terms import (
    Bind,
    Call,
    Claim,
    Op,
    Term,
    children,
    free_sequences,
    free_variables,
    rational,
    subterms,
)
from proofs_check.notation import limits
from proofs_check.notation.definitions import Definition, MisusedName, define
from proofs_check.notation.forms import is_op, states
from proofs_check.notation.meaning.interpretation import interpret
from proofs_check.notation.meaning.naming import Declarations
from proofs_check.notation.name_lists import read_names
from proofs_check.notation.parser.scope import Place, Scope
from proofs_check.notation.parser.sentences import Sentence, Sentences
from proofs_check.notation.printers.text import to_plain
from proofs_check.notation.symbols import FONT_SUFFIXES
from proofs_check.notation.tokens.latex import scan_latex
from proofs_check.notation.tokens.plain import NotationError, check_letters, scan_plain
from proofs_check.notation.tokens.tree import Row, leaves, nest

_Read = TypeVar("_Read")
Warn = Callable[[str], object]
_ARITIES = {"increasing": 1, "decreasing": 1, "convex": 1, "concave": 1, "metric": 2}


class Latex(str):
    """Text that is LaTeX even if it has no backslash or brace, because it comes from a `.tex` file."""


def is_latex(text: str) -> bool:
    return isinstance(text, Latex) or any(sign in text for sign in "\\{}")


class Reader:
    """Reads a claim's definitions, hypotheses and conclusion, so that a name means the same in all of them."""

    def __init__(self, names: Iterable[str] = (), log_base: str | int | None = None, latex: bool | None = None) -> None:
        if log_base is not None and str(log_base) not in ("e", "2", "10"):
            raise InputError(f"the base of `log` cannot be {log_base!r}; give e, 2 or 10")
        self.scope = Scope(names=set(names), log_base=None if log_base is None else str(log_base))
        self.latex = latex
        self.said = Declarations()
        self._trees: dict[tuple[str, bool], Row] = {}

    @contextmanager
    def _blaming(self, what: str, text: str) -> Iterator[None]:
        try:
            yield
        except NotationError as error:
            raise NotationError(error.cause, text, error.offset, what) from None
        except MisusedName as error:
            if place := self.scope.places.get(error.name):
                raise NotationError(str(error), place.text, place.offset, place.what) from None
            raise InputError(f"cannot read {what}: {error}") from None
        except InputError as error:
            raise InputError(f"cannot read {what}: {error}") from None
        except RecursionError:
            raise InputError(f"cannot read {what}: it is nested too deeply; name its inner parts with --let") from None

    def _tree(self, text: str, what: str, latex: bool) -> Row:
        if (text, latex) in self._trees:
            return self._trees[text, latex]
        scope = self.scope
        if len(text) > limits.LENGTH:
            raise InputError(f"it is longer than {limits.LENGTH:,} characters; split it into smaller steps")
        if latex:
            known = {*scope.names, *scope.functions, *scope.words, *scope.definitions}
            if what == "the definition":  # Letters on the left of a definition cannot be a product.
                known.update(re.findall(r"(?<![\\\w{])[A-Za-z][A-Za-z_]+", text.partition("=")[0]))
            tokens = scan_latex(text, known, scope.warn)
        else:
            tokens = scan_plain(text)
        if not tokens:
            raise InputError("it is empty; write a formula, such as x^2 >= 0")
        check_letters(tokens)
        tree = self._trees[text, latex] = nest(tokens)
        scope.usage.add(tree, lenient=False)
        # Plain text has no fonts, so its H is a formula's 𝓗, unless one formula or LaTeX has both.
        letters = [token for token in leaves(tree) if token.kind == "name"]
        if latex or any(token.style in FONT_SUFFIXES and token.style != "variant" for token in letters):
            scope.unadorned.update(token.text for token in letters if token.style in ("", "variant", "italic"))
        return tree

    def _is_latex(self, text: str) -> bool:
        return is_latex(text) or bool(self.latex)

    def survey(self, formulas: Iterable[object], what: str) -> None:
        """Note how the formulas use their letters, before any of them is read."""
        for text in formulas:
            if isinstance(text, str):
                with self._blaming(what, text):
                    self._tree(text, what, self._is_latex(text))

    def _parse(self, text: str, what: str, read: Callable[[Sentences], _Read]) -> _Read:
        with self._blaming(what, text):
            latex = self._is_latex(text)
            parser = Sentences(self._tree(text, what, latex), self.scope, latex, Place(what, text, 0))
            result = read(parser)
            parser.finish()
        return result

    def declare(self, function: str | tuple[str, str]) -> None:
        """Declare `N`, `N:decreasing`, or several with commas between them."""
        directions = self.said.directions
        for declaration in (function if isinstance(function, str) else ":".join(function)).split(","):
            listed, _, direction = (part.strip() for part in declaration.partition(":"))
            if direction and direction not in _ARITIES:
                mend = "after `:` write increasing or decreasing, convex, concave or metric"
                raise InputError(f"cannot read the function {declaration!r}: {mend}")
            for name in read_names(listed, "the function's name"):
                if direction and directions.get(name) not in (None, "", direction):
                    raise InputError(f"{name} is declared both {directions[name]} and {direction}; keep one")
                directions[name] = direction or directions.get(name, "")
                self.scope.functions.add(name)

    def define(self, let: Iterable[str] | Mapping[str, Definition]) -> None:
        """Read definitions in order. Each may use those before it."""
        definitions = self.scope.definitions
        if isinstance(let, Mapping):
            definitions.update(let)
            return
        used: dict[str, str] = {}
        for text in let:
            name, written = self._parse(text, "the definition", Sentences.definition)
            with self._blaming("the definition", text):
                if name in definitions or name in self.scope.functions:
                    raise MisusedName(f"`{name}` is already defined or declared; rename one of the two", name)
                definition = replace(define(written.parameters, written.body, definitions), family=written.family)
                if name in used:
                    raise MisusedName(f"`{name}` is used by `{used[name]}` before it is defined; define it first", name)
                if name in definition.used_names:
                    raise MisusedName(f"`{name}` is defined in terms of itself; give the new quantity a new name", name)
                used.update(dict.fromkeys(definition.used_names, name))
                definitions[name] = definition

    def sentence(self, formula: object, what: str, read: Callable[[Sentences], Sentence]) -> Sentence:
        """Read text, a term, a number or a SymPy expression, with definitions expanded."""
        sentence = self._parse(formula, what, read) if isinstance(formula, str) else Sentence((_convert(formula),))
        with self._blaming(what, formula if isinstance(formula, str) else ""):
            parts = tuple(define((), part, self.scope.definitions).body for part in sentence.parts)
            conditions = tuple(define((), part, self.scope.definitions).body for part in sentence.conditions)
        return replace(sentence, parts=parts, conditions=conditions)

    def demand_statement(self, form: Term, what: str) -> Term:
        if not (states(form) or is_op(form, "?event")):
            shown = to_plain(self.settle([form], statement=False).conclusion)
            shown = shown if len(shown) <= 40 else shown[:37] + "..."
            raise InputError(f"{what} `{shown}` is a number, not a statement; compare it with something, as in x > 0")
        return form

    def settle(self, forms: Sequence[Term], statement: bool = True) -> Claim:
        """The claim whose conclusion is the first form, with the use of every name checked."""
        with self._blaming("the formula", ""):
            claim = interpret(forms, self.scope, self.said, statement).claim
            self._check_uses(claim)
        joined = self._warn_of_names(free_variables(claim.conclusion, *claim.given))
        # Beside X and Y, the XY of E[XY] is surely a product, so no counterexample may give it a value of its own.
        return claim if is_scalar(claim) else replace(claim, standard=(*claim.standard, *joined))

    def _warn_of_names(self, variables: tuple[str, ...]) -> list[str]:
        """Warn of the words that may be products, and return them."""
        letters, products = {name for name in variables if len(name) == 1}, []
        for name in variables:
            spelt = set(name.rstrip("0123456789"))
            if 1 < len(name) <= 3 and spelt & letters and spelt <= letters | {"e"} and name not in self.scope.names:
                self.scope.warn(f"{name} is read as one name; for a product or a power, write `*` or `^`")
                products.append(name)
            if joined := re.fullmatch(r"(ln|log|exp|sqrt)([A-Za-z]|[0-9]+)", name):
                self.scope.warn(f"{name} is read as one name; for the function, write {joined[1]}({joined[2]})")
        return products

    def _check_uses(self, claim: Claim) -> None:
        arities: dict[str, int] = {}
        terms = (claim.conclusion, *claim.given)
        variables, sequences = free_variables(*terms), free_sequences(*terms)
        for name in sequences:
            if name in variables:
                raise MisusedName(f"`{name}` is used both as a sequence and as a number; rename one of the two", name)
        for node in (node for term in terms for node in subterms(term)):
            if isinstance(node, Bind):
                _check_bound_variable(node)
            if not isinstance(node, Call) or node.name in self.scope.words:
                continue
            name, direction = node.name, self.said.directions.get(node.name)
            if name in variables or name in sequences:
                raise MisusedName(f"`{name}` is used both as a function and as a variable; rename one of the two", name)
            if arities.setdefault(name, len(node.args)) != len(node.args):
                counts = f"{arities[name]} and with {len(node.args)} arguments"
                raise MisusedName(f"`{name}` is called with {counts}; use two names", name)
            if direction and len(node.args) != _ARITIES[direction]:
                count = "two arguments" if direction == "metric" else "one argument"
                raise MisusedName(f"`{name}` is declared {direction}, so it takes {count}", name)


def _convert(formula: object) -> Term:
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


def _check_bound_variable(binder: Bind) -> None:
    name, scope = binder.variable, children(binder)[1:]
    if isinstance(binder.domain, Op) and binder.domain.name == "tuples":
        if name in free_variables(*scope):
            raise MisusedName(f"`{name}` is a tuple, not a number; use its entries, as in {name}[1]", name)
    elif name in free_sequences(*scope):
        raise MisusedName(f"`{name}` is an index, and has no entries; rename the index or the sequence", name)
