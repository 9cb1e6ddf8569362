"""The sort of a form, as far as the sorts of its names settle it."""

from collections.abc import Mapping, Sequence

from proofs_check.kernel.functions import ARITY
from proofs_check.kernel.terms import CONNECTIVES, Bind, Compare, Num, Op, Term, Var, children
from proofs_check.kernel.vocabulary import BINDERS, OPERATORS
from proofs_check.notation.forms import (
    ONE,
    ZERO,
    is_op,
)
from proofs_check.notation.meaning.habits import may_be_matrix, sort_of_shape
from proofs_check.notation.meaning.walking import Bound, Use, factors_of, use_of
from proofs_check.notation.parser.scope import Scope

VALUES = ("number", "vector", "matrix")
SET_SIGNS = ("union", "intersection", "difference")
TRANSPOSED = {"vector": "row", "row": "vector", "matrix": "matrix", "number": "number"}
_NUMBER_DOMAINS = ("range", "tuples", "measure", "between", "reals", "integers", "towards", "from_above", "from_below")
_DOMAIN_MEMBERS = {**dict.fromkeys((*_NUMBER_DOMAINS, "along_integers"), "number"), "vectors": "vector"}
_DOMAIN_MEMBERS |= {"matrices": "matrix", "vector_law": "vector"}
_KEEPING_MATRICES = ("#(#)^{#}", "## \\otimes #", "## \\odot #", "## \\circ #")
PASSED_ON = ("+", "-", "neg", "/", "expect")


def member_use(use: Use) -> Use:
    """The key under which the sort of a set's members is kept."""
    return use[0], f"∈{use[1]}"


def argument_use(use: Use, position: int) -> Use:
    """The key under which the sort of a function's argument is kept."""
    return use[0], f"{use[1]}@{position}"


def fold(sorts: Sequence[str | None]) -> str | None:
    """The sort of a product, as far as the known sorts of its factors settle it."""
    shaped = [sort for sort in sorts if sort != "number"]
    result: str | None = "number"
    for at, sort in enumerate(shaped):
        if sort is None and result == "row" and "vector" in shaped[at:]:
            continue  # It stands inside a quadratic form.
        if sort is None:
            result = "number" if result == "row" and shaped[-1] != "matrix" else result if result == "vector" else None
        elif (result, sort) in (("row", "vector"), ("vector", "vector")):
            result = "number"
        elif (result, sort) == ("vector", "row"):
            result = "matrix"
        elif result not in ("row", "vector"):
            result = sort
    return None if None in shaped and "row" in shaped and shaped[-1] == "matrix" else result


def point_of(form: Term, bound: Bound) -> Term | None:
    """Where a derivative is taken, if the form is its variable."""
    domain = bound.get(form.name) if isinstance(form, Var) else None
    return children(domain)[0] if domain is not None and is_op(domain, "at") else None


class Sorts:
    """`sorts` has the sort of each use of a name that is known so far."""

    def __init__(self, scope: Scope, sorts: Mapping[Use, str]) -> None:
        self.scope, self.sorts = scope, dict(sorts)
        self._has_matrices = False
        self._known: dict[int, tuple[Term, str | None]] = {}  # by the form's identity

    def matrix_argument(self, form: Op) -> Term | None:
        """What an exponential, a logarithm or a root is taken of, if that may be a matrix."""
        if self._has_matrices and self.scope.lenient and form.name == "max" and form.args[1:] == (ZERO,):
            return form.args[0] if may_be_matrix(form.args[0]) else None  # `(A)^+` is a pseudo-inverse.
        if not self._has_matrices or not (form.name in ("exp", "ln", "sqrt") or form.args[:1] == (Op("e"),)):
            return None
        return form.args[-1] if form.name in ("exp", "ln", "sqrt", "^") and may_be_matrix(form.args[-1]) else None

    def known(self, form: Term, bound: Bound) -> str | None:
        if (entry := self._known.get(id(form))) is None:
            entry = self._known[id(form)] = form, self._sort(form, bound)
        return entry[1]

    def _sort(self, form: Term, bound: Bound) -> str | None:
        if use := use_of(form):
            fixed = self.members(bound[use[0]], bound) if use[0] in bound and not use[1] else None
            return fixed if point_of(form, bound) else fixed or self.sorts.get(use)
        match form:
            case Num():
                return None if form == ZERO else "number"
            case Compare():
                return "statement"
            case Bind(kind, variable, domain, body, _):
                inner = {**bound, variable: domain}
                if kind in ("argmin", "argmax", "derivative"):
                    own = self.known(Var(variable), inner)
                    return own if own != "number" or kind != "derivative" else self.known(body, inner)
                gives = BINDERS[kind].gives if kind in BINDERS else "value"
                return self.known(body, inner) if gives == "value" else gives
        assert isinstance(form, Op)
        name, args = form.name, form.args
        if name[0] == "#":
            decorated = name in _KEEPING_MATRICES and self.known(args[0], bound) == "matrix"
            return "matrix" if decorated else sort_of_shape(name[1:])
        if inside := self.matrix_argument(form):
            return sort if (sort := self.known(inside, bound)) in ("matrix", None) else "number"
        if name in ("*", "?dot"):
            return fold([self.known(factor, bound) for factor in factors_of(form)])
        if name in ("+", "-", "if", *SET_SIGNS):
            sorts = [sort for arg in args[name == "if" :] if (sort := self.known(arg, bound))]
            return next((sort for sort in sorts if sort != "number"), sorts[0] if sorts else None)
        if name in ("transpose", "?T"):
            opaque = name == "transpose" and isinstance(args[0], Op) and args[0].name.startswith("#\\nabla_")
            return "row" if opaque else TRANSPOSED.get(self.known(args[0], bound) or "")
        if name in (*PASSED_ON, "^"):
            return self.known(args[0], bound)
        if name in OPERATORS:
            return None if name in ("big_o", "little_o") and self.scope.lenient else OPERATORS[name].gives
        if name in ("?event", *CONNECTIVES):
            return "statement"
        return "number" if name in ARITY else "set" if name in ("?space", "?usual") else None

    def members(self, domain: Term, bound: Bound) -> str | None:
        """The sort of a variable that runs over the domain."""
        if use := use_of(domain):
            is_power_set = use == ("subsets", "call") and "subsets" in self.scope.words
            return "set" if is_power_set else self.sorts.get(member_use(use))
        outer = {name: each for name, each in bound.items() if each is not domain}
        match domain:
            case Op("?space", lengths):
                return "vector" if len(lengths) == 1 else "matrix"
            case Op("?usual", (_, counted)):
                return "number" if counted == ONE and not self.scope.lenient else None
            case Op("at" | "listed", (first, *_)):
                return self.known(first, outer)
            case Op(name, (first, _)) if name in SET_SIGNS:
                return self.members(first, outer)
            case Bind("set", variable, inner, body, _):
                return self.known(body, {**outer, variable: inner})
        return _DOMAIN_MEMBERS.get(domain.name) if isinstance(domain, Op) else None
