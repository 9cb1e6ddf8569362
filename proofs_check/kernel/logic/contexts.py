"""A context is what is known at one arbitrary outcome and one choice of the variables in scope.

A fact has a value and is true there. Variables are not random: an expectation holds them fixed.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

from proofs_check.kernel import signs, terms
from proofs_check.kernel.logic import existence, symbols
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.forms import Forms
from proofs_check.kernel.logic.statements import OUTCOME, Place, negation
from proofs_check.kernel.polynomials import Atom, Poly, Rejected, lift
from proofs_check.kernel.signs import ANY, NONNEGATIVE, NULL, POSITIVE, RELATION, Sign, flip, within
from proofs_check.kernel.terms import Bind, Compare, Op, Term, Var

#: Where knowledge came from: hypotheses by their numbers, or whatever the caller says. It proves nothing.
Origins: TypeAlias = frozenset[object]
#: "written" means that the claim assumes a value to exist wherever its parts have values. "derived" only saves
#: showing again that a term has a value, so that the order of the questions makes no difference to the answers.
Status: TypeAlias = Literal["true", "defined", "written", "derived"]


class Missing(Rejected):
    """A step needs a fact that no earlier step established."""

    def __init__(self, statement: Term) -> None:
        super().__init__("a premise, or the existence of a term, is not established")
        self.statement = statement


@dataclass
class Context:
    """`late` has the variables that were chosen after the outcome, from sets that may be uncountable.

    `pending` is what will be learned on entering a place; each entry ends with its term
    as that place wraps it. `trail` collects the origins of all that is consulted.
    """

    forms: Forms
    scope: frozenset[str]
    late: frozenset[str] = frozenset()
    table: dict[Poly, tuple[Sign, Origins]] = field(default_factory=dict)
    marks: dict[tuple[Status, str], tuple[Term, Origins]] = field(default_factory=dict)
    pending: list[tuple[Place, Term, Status, Origins, Term]] = field(default_factory=list)
    contradiction: Origins | None = None
    trail: list[object] = field(default_factory=list)

    def copy(self) -> Context:
        return replace(self, table=dict(self.table), marks=dict(self.marks), pending=list(self.pending))

    def admit(self, term: Term, sort: str | None = None) -> None:
        """Refuse a term that has no meaning here."""
        if not self.forms.names(term) <= self.scope or not self.forms.is_supported(term):
            raise Rejected("a term has a name that is not in scope, or an operator that the rules do not cover")
        if sort not in (None, self.forms.sort(term)):
            raise Rejected(f"a {sort} is needed")

    def fresh(self, hint: str, domain: Term) -> str:
        hint = hint if hint[:1].isalpha() else "i"
        name, count = hint, 0
        while name in self.scope or name in self.forms.reserved or not self.forms.can_name(name, domain):
            name = f"{hint}{(count := count + 1)}"
        return name

    def apart(self, term: Bind) -> Bind:
        """The same binder, with a variable that captures nothing in scope."""
        x = self.forms.declare(self.fresh(term.variable, term.domain), term.domain)
        inside = (self.forms.put(part, term.variable, x) for part in terms.children(term)[1:])
        return Bind(term.kind, x.name, term.domain, *inside)

    def introduce(self, name: str, domain: Term, origins: Origins) -> None:
        """Bring a new variable into scope, as a member of the domain."""
        if name in self.scope or not name[:1].isalpha():
            raise Rejected("the variable is not fresh")
        x = self.forms.declare(name, domain)
        self.scope |= {name}
        self.late |= set() if name in self.forms.integers else {name}
        self.learn(st.member(x, domain), "true", origins)

    def enter(self, place: Place, name: str = "", origins: Origins = frozenset()) -> Context:
        """An arbitrary place of this kind, where all that was pending for it is known."""
        inner, forms = self.copy(), self.forms
        if place.domain is not None:
            self.demand_defined(place.domain)
            inner.introduce(name, place.domain, origins)
        elif place.condition is not None:
            self.demand_defined(place.condition)
            inner.learn(place.condition, "true", origins)
        else:
            inner.late = frozenset()
            inner.table = {p: entry for p, entry in self.table.items() if not symbols.is_random(p)}
            inner.marks = {key: entry for key, entry in self.marks.items() if not forms.is_random(entry[0])}
            inner.pending = [e for e in self.pending if not forms.is_random(e[-1])]
        for where, term, status, source, _ in self.pending:
            if where.domain is not None and place.domain is not None:
                if forms.form(where.domain) == forms.form(place.domain):
                    inner.learn(forms.put(term, where.variable, Var(name)), status, source)
            elif where.condition is not None and place.condition is not None:
                start = len(self.trail)
                if inner.truth(where.condition):
                    inner.learn(term, status, source | frozenset(self.trail[start:]))
                del self.trail[start:]
            elif where == place == OUTCOME:
                inner.learn(term, status, source)
        return inner

    # Learning

    def learn(self, term: Term, status: Status, origins: Origins) -> None:
        if status != "true" and existence.is_total(self.forms, term):
            return
        if (key := (status, self.forms.shape(term))) in self.marks:
            return
        self.marks[key] = (term, origins)
        if status == "true":
            self.learn(term, "defined", origins)
            self._learn_truth(term, origins)
        elif (meaning := st.unfolded(term)) is not None:
            self.learn(meaning, status, origins)
        else:
            for place, part, is_implied in existence.parts(term):
                if is_implied or status == "written":
                    self._learn_at(place, part, status, origins)
            for guard in existence.guards(self.forms, term) or ():
                if status == "defined":
                    self.learn(guard, "true", origins)
            if status == "written" and isinstance(term, Bind) and term.kind in ("sum", "prod"):
                self.learn(st.op("size", term.domain), status, origins)
            for total in existence.termwise_means(self.forms, term) if status == "written" else ():
                self.learn(total, status, origins)

    def _learn_at(self, place: Place | None, term: Term, status: Status, origins: Origins) -> None:
        if place is None:
            self.learn(term, status, origins)
            return
        self.pending.append((place, term, status, origins, place.wrap(term)))
        if status == "written" or (place == OUTCOME and status == "defined"):
            for part in self._steady_parts(place, term, status == "written"):
                self.learn(part, status, origins)

    def _steady_parts(self, place: Place, term: Term, lazy_too: bool) -> Iterator[Term]:
        """The largest parts that are the same at every such place."""
        if not (self.forms.is_random(term) if place == OUTCOME else place.variable in self.forms.names(term)):
            yield term
            return
        for where, part, _ in existence.parts(st.unfolded(term) or term):
            if where is None or (lazy_too and where.domain is None):
                yield from self._steady_parts(place, part, lazy_too)
            elif lazy_too:
                for inner in self._steady_parts(where, part, lazy_too):
                    yield from self._steady_parts(place, inner, lazy_too)

    def _learn_truth(self, statement: Term, origins: Origins) -> None:
        if (wrapped := st.unwrap(statement)) is not None:
            self._learn_at(*wrapped, "true", origins)
        match statement:
            case Compare(_, (relation,)):
                self._learn_sign(self.forms.gap(statement), RELATION[relation], origins)
                return
            case Op("not", (Compare(sides, (relation,)),)):
                consequences: list[Term] = [Compare(sides, (signs.SYMBOL[ANY ^ RELATION[relation]],))]
            case Compare():
                consequences = [*statement.links()]
            case Op("and", args) | Op("not", (Op("not", args),)):
                consequences = [*args]
            case Op("not", (Op("or", args),)):
                consequences = [*map(negation, args)]
            case Op("in", (x, domain)) if st.member(x, domain) != statement:
                consequences = [st.member(x, domain)]
            case _:
                consequences = []
                self._learn_sign(self.forms.form(statement) - 1, NULL, origins)
                if isinstance(statement, Op) and statement.name == "not":
                    self._learn_sign(self.forms.form(statement.args[0]), NULL, origins)
        for each in consequences:
            self.learn(each, "true", origins)

    def _learn_sign(self, p: Poly, sign: Sign, origins: Origins) -> None:
        start = len(self.trail)
        before = self.sign(p)
        origins = origins if within(sign, before) else origins | frozenset(self.trail[start:])
        del self.trail[start:]
        scale, key = p.primitive
        if not before & sign and self.contradiction is None:
            self.contradiction = origins
        elif not within(before, sign) or (key not in self.table and key.number is None):
            self.table[key] = (before & sign if scale > 0 else flip(before & sign), origins)

    # Asking

    def _listed(self, p: Poly) -> Sign:
        scale, key = p.primitive
        sign, origins = self.table.get(key, (ANY, frozenset()))
        self.trail.extend(origins)
        return sign if scale > 0 else flip(sign)

    def _sign_of_atom(self, factor: Atom) -> Sign:
        if factor.kind == "base":
            return self.sign(factor.args[0])
        if factor.kind == "exp" or (factor.kind, factor.name) == ("op", "pi"):
            return POSITIVE
        if (factor.kind, factor.name, symbols.sort_of(factor)) == ("op", "^", "number"):
            base = self.sign(factor.args[0])
            return self._listed(lift(factor)) & (base | POSITIVE if within(base, NONNEGATIVE) else ANY)
        never_negative = symbols.sort_of(factor) == "statement" or (factor.kind, factor.name) == ("op", "abs")
        return self._listed(lift(factor)) & (NONNEGATIVE if never_negative else ANY)

    def sign(self, p: Poly) -> Sign:
        """What the table and the signs of its terms say of the form of a term that has a value."""
        start, result = len(self.trail), NULL
        for monomial, c in p:
            term = signs.sign_of(c)
            for factor, exponent in monomial:
                term = signs.sign_product(term, signs.sign_power(self._sign_of_atom(factor), exponent) or ANY)
            if (result := signs.sign_sum(result, term)) == ANY:
                del self.trail[start:]
                break
        return result & self._listed(p)

    def truth(self, statement: Term) -> bool | None:
        """Of a statement that has a value, as far as the table tells."""
        start = len(self.trail)
        if (answer := self._truth(statement)) is None:
            del self.trail[start:]
        return answer

    def _truth(self, statement: Term) -> bool | None:
        match statement:
            case Compare(_, (relation,)):
                sign = self.sign(self.forms.gap(statement))
                return True if within(sign, RELATION[relation]) else None if sign & RELATION[relation] else False
            case Op("not", (inner,)):
                return None if (answer := self.truth(inner)) is None else not answer
            case Op("in", (x, domain)) if st.member(x, domain) != statement:
                return self.truth(st.member(x, domain))
            case Compare() | Op("and" | "or"):
                decisive, undecided = isinstance(statement, Op) and statement.name == "or", False
                for part in statement.links() if isinstance(statement, Compare) else statement.args:
                    if (answer := self.truth(part)) is decisive:
                        return decisive
                    undecided |= answer is None
                if not undecided:
                    return not decisive
        p = self.forms.form(statement)
        return True if self.sign(p - 1) == NULL else False if self.sign(p) == NULL else None

    def _is_marked(self, term: Term, status: Status) -> bool:
        if self.contradiction is not None:
            self.trail.extend(self.contradiction)
        elif (entry := self.marks.get((status, self.forms.shape(term)))) is not None:
            self.trail.extend(entry[1])
        else:
            return False
        return True

    def demand(self, statement: Term) -> None:
        if not self._is_marked(statement, "true"):
            self.demand_defined(statement)
            if not self.truth(statement):
                raise Missing(statement)

    def demand_defined(self, term: Term) -> None:
        """Raises Missing with a statement that would bring the term closer to having a value."""
        if existence.is_total(self.forms, term) or self._is_marked(term, "derived") or self._is_marked(term, "defined"):
            return
        start = len(self.trail)
        if (meaning := st.unfolded(term)) is not None:
            self.demand_defined(meaning)
        else:
            for place, part, _ in existence.parts(term):
                self._demand_defined_at(place, part)
            if (guards := existence.guards(self.forms, term)) is None and not self._exists(term):
                raise Missing(st.defined(term))
            for guard in guards or ():
                self.demand(guard)
        self.marks["derived", self.forms.shape(term)] = (term, frozenset(self.trail[start:]))

    def _demand_defined_at(self, place: Place | None, term: Term) -> None:
        if place is None:
            self.demand_defined(term)
        elif not existence.is_total(self.forms, term):
            if place.domain is not None:
                name = self.fresh(place.variable, place.domain)
                place, term = replace(place, variable=name), self.forms.put(term, place.variable, Var(name))
            inner = self.enter(place, place.variable)
            try:
                inner.demand_defined(term)
            except Missing as duty:
                raise Missing(place.wrap(duty.statement)) from None

    def _exists(self, term: Term) -> bool:
        """Whether a term whose parts have values has one by assumption, or as a combination of terms that have."""
        if self._is_assumed(term):
            return True
        if not st.is_linear(term) or (self.forms.is_random(term) and isinstance(term, Op) and self.is_late(term)):
            return False
        term = self.apart(term) if isinstance(term, Bind) else term
        return self._is_integrable(term, st.body_of(term))

    def _is_assumed(self, term: Term) -> bool:
        return ("written", self.forms.shape(term)) in self.marks and existence.is_assumed(self.forms, term)

    def _is_integrable(self, functional: Term, body: Term) -> bool:
        def steady(term: Term) -> bool:
            return existence.is_steady(self.forms, functional, term)

        is_mean = not isinstance(functional, Bind) or functional.kind == "expect"
        if (is_mean and steady(body)) or body == st.ZERO:
            return True
        if self._is_assumed(part := st.with_body(functional, body)):
            with suppress(Missing):
                self.demand_defined(part)
                return True
        if self._is_marked(part, "defined"):
            return True
        match body:
            case Op("+" | "-" | "neg" | "transpose" | "trace", args):
                return all(self._is_integrable(functional, arg) for arg in args)
            case Op("if", (_, *branches)):  # A series or an integral may converge only conditionally.
                return is_mean and all(self._is_integrable(functional, arg) for arg in branches)
            case Op("*" | "/" | "inner" | "outer" as name, (a, b)):
                pairs = ((b, a), (a, b)) if name != "/" else ((b, a),)
                return any(steady(c) and self._is_integrable(functional, rest) for c, rest in pairs)
        return False

    def is_late(self, term: Term) -> bool:
        """Whether the outcome may lie in the null set that the term has for the values of its variables."""
        return not self.late.isdisjoint(self.forms.names(term))
