"""Builds the well-sorted term of each form."""

from collections.abc import Sequence

from proofs_check.kernel.functions import ARITY
from proofs_check.kernel.terms import CONNECTIVES, Bind, Compare, Num, Op, Term, Var, children, is_statement, subterms
from proofs_check.kernel.vocabulary import OPERATORS
from proofs_check.notation.forms import (
    AVERAGES,
    ONE,
    TWO,
    ZERO,
    conjunction,
    implication,
    is_call,
    is_op,
    mentioned,
    shaped,
)
from proofs_check.notation.meaning.domains import Domains
from proofs_check.notation.meaning.habits import Rank, is_capital
from proofs_check.notation.meaning.products import Sorted
from proofs_check.notation.meaning.sorts import SET_SIGNS, TRANSPOSED, VALUES
from proofs_check.notation.meaning.walking import Bound, use_of

_MINUS_ONE = Op("neg", (ONE,))
_COMPLEMENTS = (Var("c"), Var("C"), Var("c_rm"), Var("C_rm"))
_ARITHMETIC = ("+", "-", "neg", "*", "/")
_EVENTS = ("event", "statement")
_MEASURING = ("inner", "norm", "some_norm", "transpose", "?T", "?dot")


class Elaboration(Domains):
    def build(self, form: Term, bound: Bound, hint: str | None = None) -> Sorted:
        if isinstance(form, Num):
            return Sorted(form, "number")
        if use := use_of(form):
            return self.named(form, use, bound, hint)
        if self.inference.has_numbers_alone and isinstance(form, Op) and form.name in _ARITHMETIC:
            return Sorted(Op(form.name, tuple([self.demand(arg, "number", bound) for arg in form.args])), "number")
        match form:
            case Compare():
                return Sorted(self._comparison(form, bound), "statement")
            case Bind():
                return self.binder(form, bound, hint)
        assert isinstance(form, Op)
        name, args = form.name, form.args
        if (inside := self.inference.matrix_argument(form)) and self.inference.known(inside, bound) == "matrix":
            function = "exp" if name == "^" else name
            shape = {"sqrt": "\\sqrt{#}", "max": "(#)^{+}"}.get(name, f"\\operatorname{{{function}}}(#)")
            return self.unknown(shape, "matrix", [self.demand(inside, "matrix", bound)], f"matrix_{function}")
        match name[0], name:
            case "#", _:
                sort = self.inference.known(form, bound) or hint
                key = id(form) if "\\pm" in name or "\\mp" in name else None  # Each may take another sign.
                return self.unknown(name[1:], sort, [self.argument(arg, bound) for arg in args], key=key)
            case "@", _:
                return self.compound(form, bound, hint)
            case _, "*" | "?dot":
                return self.product(form, bound, hint)
            case _, "+" | "-" | "neg" | "if":
                built = self._alike(args[name == "if" :], bound, hint)
                condition = [self.demand(args[0], "statement", bound)] if name == "if" else []
                if name == "-" and built[0].sort == "set":
                    self.scope.misfits += [each for each in mentioned(form) if each[0].islower()]
                    return Sorted(Op("difference", (built[0].term, built[1].term)), "set")
                sort = built[0].sort if built[0].sort in (*VALUES, "row") or name == "if" else "number"
                terms = [self.coerce(each, sort, arg) for each, arg in zip(built, args[name == "if" :], strict=True)]
                return Sorted(Op(name, (*condition, *terms)), sort)
            case _, "/":
                top = self._value(args[0], bound, hint)
                return Sorted(Op(name, (top.term, self.demand(args[1], "number", bound))), top.sort)
            case _, "^":
                return self._power(args[0], args[1], bound, hint)
            case _, "transpose" | "?T":
                return self._transpose(form, bound, hint)
            case _, "abs" | "norm" | "some_norm":
                return Sorted(self._magnitude(form, bound), "number")
            case _, "?event":
                return Sorted(self.demand(args[0], "statement", bound), "statement")
            case _, "in":
                return Sorted(self.membership(args[0], args[1], bound), "statement")
            case _, "?space" | "?usual":
                return Sorted(self.domain(form, None, bound), "set")
        if name in (*SET_SIGNS, "subset"):
            return self._of_sets(name, args, bound, hint)
        if name in AVERAGES:
            return self._average(form, bound, hint)
        if name in ARITY or name in CONNECTIVES:
            sort = "statement" if name in CONNECTIVES else "number"
            return Sorted(Op(name, tuple(self.demand(arg, sort, bound) for arg in args)), sort)
        return self._operator(form, bound, hint)

    def _value(self, form: Term, bound: Bound, hint: str | None) -> Sorted:
        built = self.build(form, bound, hint if hint in (*VALUES, "row") else None)
        return built if built.sort in (*VALUES, "row") else Sorted(self.coerce(built, "number", form), "number")

    def _alike(self, forms: Sequence[Term], bound: Bound, hint: str | None) -> list[Sorted]:
        """The terms of forms that must share a sort."""
        known = [sort for form in forms if (sort := self.inference.known(form, bound))]
        wanted = hint
        hint = next((sort for sort in known if sort != "number"), known[0] if known else hint)
        built = [self.build(form, bound, hint) for form in forms]
        sort = next((each.sort for each in built if each.sort != "number"), "number")
        sort = "statement" if sort in _EVENTS else sort
        if not self.scope.lenient and any(each.sort == wanted and each.term != ZERO for each in built):
            sort = wanted or sort  # So that the other side gets the blame.
        if self.scope.lenient and sort == "matrix" and not self.has_rectangles:
            built = [self._times_identity(each, form) for each, form in zip(built, forms, strict=True)]
        return [Sorted(self.coerce(each, sort, form), sort) for each, form in zip(built, forms, strict=True)]

    def _times_identity(self, built: Sorted, form: Term) -> Sorted:
        """A number among matrices, as in `(A + 1)x`. It counts as a misfit, in case other sorts explain it."""
        if built.sort != "number" or built.term == ZERO or any(name[0].isupper() for name in mentioned(form)):
            return built
        self.scope.misfits += mentioned(form)
        self.scope.guess(guess := "a number among matrices is a multiple of the identity")
        self.scope.assume(guess)
        return Sorted(Op("*", (built.term, Op("identity"))), "matrix")

    def _comparison(self, form: Compare, bound: Bound) -> Term:
        sorts = {self.inference.known(side, bound) for side in form.sides if side != ZERO}
        if self.scope.lenient and sorts == {"vector"} and set(form.relations) <= {"<=", ">="}:
            if "matrix" not in self.inference.sorts.values():  # Other sorts may explain it better.
                self.scope.misfits += mentioned(form)
            self.scope.assume("vectors are compared entry by entry")
            sides = [self.demand(side, "vector", bound) for side in form.sides]
            return self.everywhere(sides, lambda *entries: Compare(entries, form.relations))
        if not set(form.relations) <= {"==", "!="}:
            return Compare(tuple(self.demand(side, "number", bound) for side in form.sides), form.relations)
        built = self._alike(form.sides, bound, None)
        chain, sort = Compare(tuple(each.term for each in built), form.relations), built[0].sort
        if sort not in ("set", "statement"):
            return chain if sort in (*VALUES, "row") else self.refuse(form.sides[0], sort, "number")
        parts = []
        for link in chain.links():
            one, other = link.sides
            within = [
                Op("subset", pair) if sort == "set" else implication(*pair) for pair in ((one, other), (other, one))
            ]
            parts.append(conjunction(within) if link.relations == ("==",) else Op("not", (conjunction(within),)))
        return conjunction(parts)

    def _power(self, base: Term, exponent: Term, bound: Bound, hint: str | None) -> Sorted:
        built = self.build(base, bound, hint if hint in (*_EVENTS, "set", "matrix") else None)
        if built.sort in _EVENTS and exponent in _COMPLEMENTS:
            return Sorted(Op("not", (self.coerce(built, "statement", base),)), "statement")
        if built.sort == "matrix" and self.has_rectangles and not isinstance(exponent, Num):
            return self.unknown("{#}^{#}", "matrix", [built.term, self.argument(exponent, bound)], "raised", "matrix")
        if built.sort == "matrix" and exponent == _MINUS_ONE:
            return Sorted(Op("inverse", (built.term,)), "matrix")
        whole = isinstance(exponent, Num) and exponent.value.denominator == 1
        if built.sort == "number" or (built.sort == "matrix" and (whole or self.naming.is_whole(exponent, bound))):
            if self.scope.lenient and use_of(base) and use_of(exponent) and built.sort == "number":
                self.scope.guess("a letter as a superscript is a power, and no label")
            return Sorted(Op("^", (built.term, self.demand(exponent, "number", bound))), built.sort)
        if not self.scope.lenient and built.sort not in ("matrix", "set"):
            self.refuse(base, built.sort, "number")
        if built.sort == "vector" and exponent == TWO and hint != "vector":
            self.scope.guess(guess := "the square of a vector is that of its Euclidean norm")
            self.scope.assume(guess)
            return Sorted(Op("^", (Op("norm", (built.term, TWO)), TWO)), "number")
        return self.unknown("{#}^{#}", built.sort, [built.term, self.argument(exponent, bound)], "raised", built.sort)

    def _transpose(self, form: Op, bound: Bound, hint: str | None) -> Sorted:
        definite = form.name == "transpose" or self.inference.is_transposed(form)
        built = self._value(
            form.args[0], bound, TRANSPOSED.get(hint or "") if hint == "matrix" else "vector" if definite else None
        )
        if built.sort == "matrix":
            return Sorted(Op("transpose", (built.term,)), "matrix")
        if built.sort != "number":
            return Sorted(built.term, TRANSPOSED[built.sort])
        if form.name == "?T":
            if is_capital(form.args[0]) and not self.inference.has_horizon:
                self.scope.guess("a superscript T is a power, and no transpose")
            return Sorted(Op("^", (built.term, self.demand(form.args[1], "number", bound))), "number")
        return Sorted(self.coerce(built, "vector", form.args[0]), "row")

    def _magnitude(self, form: Op, bound: Bound) -> Term:
        """Single or double bars, around a number, a vector, a matrix or a set."""
        name, (inside, *rest) = form.name, form.args
        term, sort = self.build(inside, bound, None if name == "abs" else "vector")
        weight = children(rest[0])[0] if name == "some_norm" and is_op(rest[0], "##") else None
        if weight is not None and sort == "vector" and self.inference.known(weight, bound) == "matrix":
            return Op("sqrt", (Op("inner", (term, Op("*", (self.demand(weight, "matrix", bound), term)))),))
        if name == "some_norm" and rest[0] in self.spaces and sort == "vector":
            return Op("norm", (self._embedded(term, rest[0], bound), TWO))
        if name == "some_norm" and rest[0] == ONE and sort in ("vector", "row"):
            self.scope.assume("a starred norm is the dual of the one with no subscript")
        elif name == "some_norm" and rest[0] == ONE:
            rest = [shaped("\\ast")]  # Of a matrix it is the nuclear norm.
        if name == "some_norm" and sort in (*VALUES, "row"):
            return Op(name, (term, *(self.argument(each, bound) for each in rest)))
        order = self.demand(rest[0], "number", bound) if rest and name == "norm" else None
        if sort in ("vector", "row"):
            self._assume_vectors(inside)
            if order is None and self.has_other_norms:
                return Op("some_norm", (term, ZERO))
            if order is None:
                self.scope.assume("a norm with no subscript is Euclidean")
            return Op("norm", (term, order or TWO))
        if sort == "number" and (name == "abs" or not self.scope.lenient):
            return Op("abs", (term,))
        if sort == "set" and name == "abs":
            return Op("size", (term,))
        if sort == "matrix" and name == "norm" and order in (None, TWO):
            self.scope.assume("the norm of a matrix is its operator norm")
            return Op("operator_norm", (term,))
        if sort == "matrix" and name == "abs" and not self.has_rectangles:
            self.scope.guess("bars around a matrix are its determinant")
            return Op("determinant", (term,))
        if sort in VALUES:
            self.scope.misfits += mentioned(inside) if sort == "number" else ()
            tag = self.naming.unknown("{#}" if order else "{}", "number", [order] if order else [], "kind")
            return Op("some_norm", (term, tag))
        return self.unknown("\\lvert #\\rvert", "number", [self.coerce(Sorted(term, sort), "number", inside)]).term

    def _embedded(self, vector: Term, space: Term, bound: Bound) -> Term:
        """The vector where the inner product with this subscript is the usual one. If it is the only one, it is."""
        measures = [node for node, _ in self.inference.nodes if is_op(node, *_MEASURING)]
        sorts = {(use[0], self.inference.sorts.get(use)) for use in self.inference.uses if use[1][:1] != "("}
        has_coordinates = any((name, "vector") in sorts for name, sort in sorts if sort != "vector")
        varies = any(name in bound or not name[0].isupper() for name in mentioned(space))
        if all(children(node)[-1] == space for node in measures) and not (has_coordinates or varies):
            return vector
        return Op("*", (self.unknown("R_{#}", "matrix", [self.argument(space, bound)], "embedding").term, vector))

    def _in_space(self, one: Term, other: Term, space: Term, bound: Bound) -> Term:
        """An inner product with a subscript, which is a matrix or names a space."""
        left, right, weight = self.demand(one, "vector", bound), self.demand(other, "vector", bound), children(space)[0]
        if self.inference.known(weight, bound) == "matrix":
            return Op("inner", (left, Op("*", (self.demand(weight, "matrix", bound), right))))
        self.scope.assume("a norm and an inner product with one subscript belong together")
        return Op("inner", (self._embedded(left, space, bound), self._embedded(right, space, bound)))

    def _assume_vectors(self, form: Term) -> None:
        """In a norm, these letters may as well be matrices, random variables or functions."""
        for use in filter(None, map(use_of, subterms(form))):
            doubtful = use[0][0].isupper() or use == ("f", "")
            firm = self.inference.ranks.get(use) in (Rank.CERTAIN, Rank.TOLD) and use[0] != "f"
            if doubtful and not firm and self.inference.sorts.get(use) == "vector" and not is_call(use[1]):
                self.scope.assume(f"{self.scope.spellings.get(use[0], use[0])} is a vector")

    def _of_sets(self, name: str, args: tuple[Term, ...], bound: Bound, hint: str | None) -> Sorted:
        """The algebra of sets, or that of events, which is the algebra of statements."""
        sorts = {self.inference.known(arg, bound) for arg in args}
        eventful = sorts & {*_EVENTS} or (hint in _EVENTS and name != "subset" and "set" not in sorts)
        one, other = (self.demand(arg, "statement" if eventful else "set", bound) for arg in args)
        if not eventful:
            self.share_members(one, other)
            return Sorted(Op(name, (one, other)), "statement" if name == "subset" else "set")
        if name == "subset":
            return Sorted(implication(one, other), "statement")
        other = Op("not", (other,)) if name == "difference" else other
        return Sorted(Op("or" if name == "union" else "and", (one, other)), "statement")

    def _average(self, form: Op, bound: Bound, hint: str | None) -> Sorted:
        self.averaging += 1
        conditions = [arg for arg in form.args if isinstance(arg, Op) and arg.name == "given"]
        subjects = form.args[: len(form.args) - len(conditions)]
        if form.name == "prob":
            built = [Sorted(self.demand(subjects[0], "statement", bound), "number")]
        else:
            built = [self._value(subject, bound, hint if form.name == "expect" else None) for subject in subjects]
        given = [self._given(each.args, bound) for each in conditions]
        self.averaging -= 1
        term = Op(form.name, (*(each.term for each in built), *given))
        mixed = any(len(parts := children(each)) > 1 and is_statement(parts[0]) for each in given)
        if not mixed and (form.name == "expect" or all(each.sort == "number" for each in built)):
            return Sorted(term, built[0].sort)
        if not (mixed or self.scope.lenient):
            self.refuse(subjects[0], next(each.sort for each in built if each.sort != "number"), "number")
        return self.opaque(term, form.name, built[0].sort if form.name in ("expect", "prob") or mixed else "matrix")

    def _given(self, forms: Sequence[Term], bound: Bound) -> Term:
        built = [self.build(form, bound) for form in forms]
        statements = [
            self.coerce(each, "statement", form)
            for each, form in zip(built, forms, strict=True)
            if each.sort in _EVENTS
        ]
        quantities = [each.term for each in built if each.sort not in _EVENTS]
        return Op("given", (*([conjunction(statements)] if statements else []), *quantities))

    def _operator(self, form: Op, bound: Bound, hint: str | None) -> Sorted:
        name, args = form.name, form.args
        if name not in OPERATORS:
            self.refuse(form, f"name `{name}`", "known operator")
        record = OPERATORS[name]
        if name == "distributed":
            value = self._value(args[0], bound, None)
            return Sorted(Op(name, (value.term, self.law(args[1], value.sort, bound))), "statement")
        if name == "inner" and len(args) > 2:
            return Sorted(self._in_space(args[0], args[1], args[2], bound), "number")
        if name == "inner" and "matrix" in {self.inference.known(arg, bound) for arg in args}:
            one, other = (self.demand(arg, "matrix", bound) for arg in args)
            return Sorted(Op("trace", (Op("*", (Op("transpose", (one,)), other)),)), "number")
        if name == "trace" and self.inference.known(args[0], bound) == "number":
            if not any(is_op(node, "transpose", "?T", "inner") for node in subterms(args[0])):
                self.refuse(args[0], "number", "matrix")  # Read as numbers, its matrices would commute.
            return self.build(args[0], bound)
        if name == "determinant" and self.has_rectangles:
            return self.unknown("\\det(#)", "number", [self.demand(args[0], "matrix", bound)])
        if name in ("big_o", "little_o") and hint in ("vector", "matrix"):
            return self.unknown(
                f"{'O' if name == 'big_o' else 'o'}(#)", hint, [self.argument(args[0], bound)], key=id(form)
            )
        if name == "listed" and args:
            return Sorted(Op(name, tuple(each.term for each in self._alike(args, bound, None))), "set")
        if name == "tuples":
            return Sorted(
                Op(name, (self.demand(args[0], "set", bound), self.demand(args[1], "number", bound))), "domain"
            )
        if name == "range":
            self.count_with(args, bound)
        places = [*record.takes, *record.takes[-1:] * len(args)]
        terms = [
            self.argument(arg, bound) if place in ("any", "value") else self.demand(arg, place, bound)
            for arg, place in zip(args, places, strict=False)
        ]
        return Sorted(Op(name, tuple(terms)), record.gives)
