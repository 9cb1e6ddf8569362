"""The five kinds of step. Each checks its conditions in a context, and returns the statement that it establishes."""

from __future__ import annotations

from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from proofs_check.kernel import certificates, signs, sorts, terms
from proofs_check.kernel.functions import ARITY
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic import symbols
from proofs_check.kernel.logic.contexts import Context, Origins
from proofs_check.kernel.logic.forms import Forms
from proofs_check.kernel.logic.infinities import without_infinity
from proofs_check.kernel.logic.laws import LAWS
from proofs_check.kernel.polynomials import Poly, Rejected
from proofs_check.kernel.signs import ANY, NONZERO, NULL, RELATION
from proofs_check.kernel.terms import Bind, Call, Claim, Compare, Entry, Num, Op, Term, Var


@dataclass(frozen=True, eq=False)
class Within:
    """A subproof. With a `variable`, which only a for-all uses, it takes place inside the statement's `Place`.

    The note says in words what it does, with {} for each of the subjects, and proves nothing.
    """

    statement: Term
    variable: str | None
    steps: tuple[Step, ...]
    note: str = ""
    subjects: tuple[Term, ...] = ()


@dataclass(frozen=True, eq=False)
class Choose:
    """Name an example of something that is known to exist."""

    statement: Term
    variable: str


@dataclass(frozen=True, eq=False)
class Apply:
    law: str
    args: tuple[Term, ...]


@dataclass(frozen=True, eq=False)
class Linear:
    """A comparison that is a constant plus rows, each a multiplier times a product of known comparisons."""

    statement: Term
    rows: tuple[tuple[Term, tuple[Term, ...]], ...]


@dataclass(frozen=True, eq=False)
class Scalar:
    """A proof of format 1, of the claim that `Abstraction` makes of the statement and the premises."""

    statement: Term
    premises: tuple[Term, ...]
    deep: bool
    certificate: dict[str, Any]


Step: TypeAlias = Within | Choose | Apply | Linear | Scalar


def opening(claim: Claim) -> Context:
    """The hypotheses hold, here and almost surely. The origin of each is its number."""
    forms = Forms(claim)
    context = Context(forms, forms.constants)
    context.admit(goal := without_infinity(claim.conclusion), "statement")
    for number, hypothesis in enumerate(claim.given):
        match hypothesis:
            case Compare((finite, Op("infinity")), ("<",)):
                hypothesis = st.defined(finite)
        if forms.is_supported(hypothesis):
            context.admit(hypothesis, "statement")
            for fact in (hypothesis, st.surely(hypothesis)) if forms.is_random(hypothesis) else (hypothesis,):
                context.learn(fact, "true", frozenset([number]))
    for written in (goal, st.surely(goal))[: 1 + forms.is_random(goal)] if goal is claim.conclusion else ():
        context.learn(written, "written", frozenset())
    for node in terms.subterms(st.both(*[goal] * (goal is claim.conclusion), *claim.given)):
        match node:  # A named set is finite if it is summed over or counted anywhere.
            case Bind("sum" | "prod", _, Var(name)) | Op("size", (Var(name),)) if name in claim.sets:
                context.learn(st.op("size", Var(name)), "written", frozenset())
    return context


def run(context: Context, steps: Sequence[Step]) -> None:
    """What a step establishes has the origins of all that the step consulted."""
    for number, step in enumerate(steps, 1):
        start = len(context.trail)
        try:
            fact = establish(context, step, frozenset())
        except Rejected as error:
            name = step.law if isinstance(step, Apply) else type(step).__name__.lower()
            raise Rejected(f"step {number} ({name}): {error}") from None
        context.learn(fact, "true", frozenset(context.trail[start:]))


def establish(context: Context, step: Step, origins: Origins) -> Term:
    if isinstance(step, Apply):
        return _apply(context, step, origins)
    context.admit(step.statement, "statement")
    if isinstance(step, Within):
        inner, goal = descend(context, step.statement, step.variable, origins)
        run(inner, step.steps)
        inner.demand(goal)
    elif isinstance(step, Choose):
        return _choose(context, step, origins)
    elif isinstance(step, Linear):
        _linear(context, step)
    else:
        certificates.check(Abstraction(context, step.deep).claim(step.statement, step.premises), step.certificate)
    return step.statement


def descend(context: Context, statement: Term, variable: str | None, origins: Origins) -> tuple[Context, Term]:
    """The context and the goal of a subproof."""
    if variable is None:
        return context.copy(), statement
    if (wrapped := st.unwrap(statement)) is None:
        raise Rejected("the statement is no for-all, implication or almost sure statement")
    place, goal = wrapped
    inner = context.enter(place, variable, origins)
    return inner, goal if place.domain is None else context.forms.put(goal, place.variable, Var(variable))


def _choose(context: Context, step: Choose, origins: Origins) -> Term:
    if not isinstance(some := step.statement, Bind) or some.kind != "any":
        raise Rejected("the statement does not say that something exists")
    context.demand(some)
    context.introduce(step.variable, some.domain, origins)
    example = some.body if some.condition is None else st.both(some.condition, some.body)
    return context.forms.put(example, some.variable, Var(step.variable))


def _apply(context: Context, step: Apply, origins: Origins) -> Term:
    if step.law not in LAWS:
        raise Rejected("there is no such law")
    for argument in step.args:
        context.admit(argument)
        context.forms.sort(argument)
    law = LAWS[step.law].instance(context, step.args)
    for statement in (*law.premises, law.conclusion):
        context.admit(statement, "statement")
    for premise in law.premises:
        context.demand(premise)
    trial = context.copy() if law.creates else context
    for term in law.creates:
        trial.learn(term, "defined", origins)
    trial.demand_defined(law.conclusion)
    return law.conclusion


def _linear(context: Context, step: Linear) -> None:
    def known(link: Term) -> tuple[Poly, int]:
        if not isinstance(link, Compare) or len(link.relations) != 1:
            raise Rejected("a comparison of two sides is needed")
        context.admit(link, "statement")
        context.demand_defined(link)
        return context.forms.gap(link), RELATION[link.relations[0]]

    (rest, wanted), sign = known(step.statement), NULL
    for multiplier, facts in step.rows:
        context.admit(multiplier, "number")
        context.demand_defined(multiplier)
        own = context.sign(row := context.forms.form(multiplier))
        for fact in facts:
            p, allowed = known(fact)
            context.demand(fact)
            row, own = symbols.times([row, p]), signs.sign_product(own, ANY if allowed == NONZERO else allowed)
        rest, sign = rest - row, signs.sign_sum(sign, own)
    if rest.number is None or not signs.within(signs.sign_sum(sign, signs.sign_of(rest.number)), wanted):
        raise Rejected("the rows do not add up to the comparison")


class Abstraction:
    """Makes a scalar claim by putting a variable for each largest part that is not arithmetic, one for each form.

    With `deep`, unknown functions of numbers and wholly scalar binders are kept. `parts` says what each variable was.
    """

    def __init__(self, context: Context, deep: bool) -> None:
        self.context, self.forms, self.deep = context, context.forms, deep
        self.variables: dict[Poly, Var] = {}
        self.parts: dict[str, Term] = {}
        self.integers: set[str] = set()

    def claim(self, statement: Term, premises: Sequence[Term]) -> Claim:
        conclusion = self._abstract(statement, True)
        for premise in premises:
            self.context.admit(premise, "statement")
            self.context.demand(premise)
        given = tuple(self._abstract(premise, False) for premise in premises)
        names = frozenset().union(*map(self.forms.names, (statement, *premises)))
        integers = sorted(self.integers | (names & self.forms.integers))
        monotone = [pair for pair in self.forms.claim.functions if pair[1] in ("increasing", "decreasing")]
        return Claim(conclusion, given, tuple(integers), tuple(monotone) if self.deep else ())

    def _abstract(self, term: Term, is_goal: bool) -> Term:
        if self._is_arithmetic(term):
            return terms.map_children(term, lambda child: self._abstract(child, is_goal))
        if self.deep and isinstance(term, Bind) and self._is_scalar(term):
            return term
        if is_goal:
            self.context.demand_defined(term)
        x = self.variables.setdefault(p := self.forms.form(term), Var(f"?{len(self.variables)}"))
        self.parts.setdefault(x.name, term)
        if terms.is_statement(term):
            return st.compare(x, ">", st.ZERO)
        self.integers.update([x.name] if symbols.is_whole(p) else [])
        return x

    def _is_arithmetic(self, term: Term) -> bool:
        if isinstance(term, Op):
            plain = term.name in ARITY or term.name in terms.CONNECTIVES
        else:
            plain = isinstance(term, Num | Var | Compare) or (self.deep and isinstance(term, Call | Entry))
        allowed: Container[str] = ("number",) if isinstance(term, Call) else ("number", "statement")
        return plain and all(self.forms.sort(part) in allowed for part in (term, *terms.children(term)))

    def _is_scalar(self, term: Bind) -> bool:
        claim, names = self.forms.claim, self.forms.names(term)
        others = {*claim.vectors, *claim.matrices, *claim.sets, *claim.events}
        others.update(name for name, sort in self.forms.sorts.items() if sort != "number")
        return names.isdisjoint(others) and sorts.is_scalar(Claim(st.defined(term)))
