"""What can be read off a term without any fact: its names, its sort, its shape, and whether it is random."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from proofs_check.kernel import sorts, terms
from proofs_check.kernel.logic.statements import AVERAGES, INFINITY, INTEGERS, REALS, is_infinite, op
from proofs_check.kernel.polynomials import MAX_TEXT, Rejected
from proofs_check.kernel.terms import Bind, Call, Claim, Compare, Entry, Num, Op, Term, Var, children
from proofs_check.kernel.vocabulary import OPERATORS, Sort

T = TypeVar("T")
S = TypeVar("S", bound="Syntax")

#: Two occurrences of an order of growth are two different unknowns, and a tuple is no value.
_UNSUPPORTED = ("big_o", "big_omega", "big_theta", "little_o", "lesssim", "tuples", "infinity")
_TAKE_INFINITY = ("range", "between", "towards", "from_above", "from_below", "norm")


def _is_read_as_written(term: Term) -> bool:
    """The rules look inside a condition, a law or a domain, so a test cannot choose between two."""
    return isinstance(term, Op) and term.name in OPERATORS and OPERATORS[term.name].gives in ("given", "law", "domain")


def remembered(method: Callable[[S, Term], T]) -> Callable[[S, Term], T]:
    """Cache by identity, since hashing a term walks all of it. The entry keeps the term alive."""

    @wraps(method)
    def lookup(self: S, term: Term) -> T:
        if (entry := self.cache.get(key := (method, id(term)))) is None:
            entry = self.cache[key] = (method(self, term), term)
        result: T = entry[0]
        return result

    return lookup


class Syntax:
    """The names of one proof. Whatever is computed of a term is kept until one of its names changes its sort."""

    def __init__(self, claim: Claim) -> None:
        self.claim = claim
        self.cache: dict[tuple[object, int], Any] = {}
        self.instances: dict[object, tuple[Term, ...]] = {}  # of `put`: one object each, so that the cache knows it
        self.sorts: dict[str, Sort] = {}
        self.reserved: set[str] = set()  # The steps of a certificate will name these, so no law may give them a sort.
        self.integers = set(claim.integers)
        self.random = {*claim.random, *claim.events}
        declared = (*claim.integers, *claim.vectors, *claim.matrices, *claim.sets, *self.random, *dict(claim.functions))
        self.constants = frozenset(declared).union(*map(self.names, (claim.conclusion, *claim.given)))
        if any(name.startswith(("#", "?")) for name in self.constants):
            raise Rejected("a name of the claim begins with # or ?")

    def kind_of_members(self, domain: Term) -> tuple[Sort, bool]:
        """Their sort, and whether they are integers."""
        sort = sorts.member_sort(domain, self.claim, self.sorts)
        named = isinstance(domain, Var | Entry | Call) and domain.name in self.claim.integers
        return sort, sort == "number" and (named or (isinstance(domain, Op) and domain.name in ("range", "integers")))

    def can_name(self, name: str, domain: Term) -> bool:
        if name not in self.sorts:
            return name not in self.constants
        return (self.sorts[name], name in self.integers) == self.kind_of_members(domain)

    def declare(self, name: str, domain: Term) -> Var:
        """The name must not be in scope, unless it keeps its sort."""
        if name in self.constants:
            raise Rejected(f"the name {name[:40]!a} is taken")
        if not name.startswith("#") and not (name in self.sorts and self.can_name(name, domain)):
            self.forget(name)
            self.integers.discard(name)
        self.sorts[name], is_whole = self.kind_of_members(domain)
        self.integers.update([name] if is_whole else [])
        return Var(name)

    def forget(self, name: str) -> None:
        """Drop what was computed of a binder's body while its variable had no sort, or another."""
        self.cache = {key: entry for key, entry in list(self.cache.items()) if name not in self.names(entry[1])}

    @remembered
    def sort(self, term: Term) -> Sort:
        try:
            return sorts.sort_of(term, self.claim, self.sorts)
        except sorts.SortError as error:
            raise Rejected(str(error)) from None

    @remembered
    def names(self, term: Term) -> frozenset[str]:
        """The free variables, and the names of the sequences and functions."""
        if isinstance(term, Bind):
            return self.names(term.domain).union(*(self.names(part) - {term.variable} for part in children(term)[1:]))
        own = frozenset([term.name] if isinstance(term, Var | Entry | Call) else [])
        return own.union(*map(self.names, children(term)))

    @remembered
    def is_supported(self, term: Term) -> bool:
        parts = children(term)
        if isinstance(term, Op) and term.name in _TAKE_INFINITY:
            ends = (op("neg", INFINITY), INFINITY) if term.name in ("range", "between") else None
            parts = tuple(x for k, x in enumerate(parts) if not (x == ends[k % 2] if ends else is_infinite(x)))
        elif isinstance(term, Op) and (
            term.name in _UNSUPPORTED
            or (term.name == "given" and len(parts) > 1 and any(map(terms.is_statement, parts)))
            or (term.name == "if" and any(map(_is_read_as_written, parts)))
        ):
            return False
        elif isinstance(term, Bind):
            inside = (node for part in parts[1:] for node in terms.subterms(part))
            if any(isinstance(node, Entry | Call) and node.name == term.variable for node in inside):
                return False
            if term.kind in ("sum", "prod") and term.domain in (REALS, INTEGERS):
                return False
            if term.condition is not None and term.kind in ("expect", "integral", "limit", "derivative"):
                return False
        return all(map(self.is_supported, parts))

    def put(self, term: Term, name: str, value: Term) -> Term:
        """Substitute for a variable. Parts that do not mention it stay the very same objects."""
        if name not in self.names(term) or (isinstance(value, Var) and value.name == name):
            return term
        if isinstance(term, Var):
            return value
        if isinstance(term, Bind) and (term.variable == name or term.variable in self.names(value)):
            return terms.substitute(term, {name: value})
        if (key := (name, id(term), value.name if isinstance(value, Var) else id(value))) not in self.instances:
            self.instances[key] = terms.map_children(term, lambda child: self.put(child, name, value)), term, value
        return self.instances[key][0]

    @remembered
    def height(self, term: Term) -> int:
        """How deeply binders nest. A size is a sum."""
        binds = isinstance(term, Bind) or (isinstance(term, Op) and term.name == "size")
        return max(map(self.height, children(term)), default=0) + binds

    def place_holder(self, height: int, domain: Term) -> Var:
        sort, is_whole = self.kind_of_members(domain)
        return self.declare(f"#{height}{'integer' if is_whole else sort}", domain)

    @remembered
    def standard(self, term: Term) -> Term:
        """A binder whose variable is named after its height and sort, which no free variable is."""
        if not isinstance(term, Bind):
            return term
        x = self.place_holder(self.height(term), term.domain)
        return Bind(term.kind, x.name, term.domain, *(self.put(part, term.variable, x) for part in children(term)[1:]))

    @remembered
    def shape(self, term: Term) -> str:
        """Text that is the same for two terms just if they differ only in the names of bound variables."""
        match term := self.standard(term):
            case Num(value):
                return f"{value.numerator:x}/{value.denominator:x}"
            case Compare(_, relations):
                head = " ".join(relations)
            case _:
                head = type(term).__name__[0] + repr(term.kind if isinstance(term, Bind) else term.name)
        if len(text := f"{head}({','.join(map(self.shape, children(term)))})") > MAX_TEXT:
            raise Rejected("a term is too large")
        return text

    @remembered
    def is_random(self, term: Term) -> bool:
        match term := self.standard(term):
            case Var(name) | Entry(name, _) | Call(name, _) if name in self.random:
                return True
            case Op(name, (*_, Op("given", conditions))) if name in AVERAGES and not terms.is_statement(conditions[0]):
                return any(map(self.is_random, conditions))
            case Op(name, _) if name in AVERAGES:
                return False
        return any(map(self.is_random, children(term)))

    def at(self, term: Term, name: str, value: Term) -> Term:
        """The term with the variable at this value. An average holds a variable fixed, but not a random value."""
        if self.is_random(value):
            averages = (node for node in terms.subterms(term) if isinstance(node, Op) and node.name in AVERAGES)
            if any(name in self.names(node) for node in averages):
                raise Rejected("a random value cannot be put inside an expectation")
        return self.put(term, name, value)
