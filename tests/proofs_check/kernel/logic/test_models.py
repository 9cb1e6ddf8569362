"""The normal form, the laws and whole proofs, against an evaluator for finite models that shares no code with them."""

import itertools
import math
import operator
import random
from dataclasses import replace
from fractions import Fraction

import pytest

from proofs_check.kernel.logic.forms import Forms
from proofs_check.kernel.logic.laws import LAWS
from proofs_check.kernel.logic.statements import compare, op
from proofs_check.kernel.logic.steps import opening
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.terms import Bind, Call, Claim, Compare, Entry, Num, Op, Var, rational, subterms
from proofs_check.prover.structured.attempts import finished
from proofs_check.prover.structured.proofs import Proof
from proofs_check.prover.structured.search import Search
from proofs_check.prover.structured.writing import written

RELATIONS = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">": operator.gt,
    ">=": operator.ge,
}
PLAIN = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "neg": operator.neg,
    "abs": abs,
}
PLAIN |= {"max": max, "min": min, "floor": lambda x: Fraction(math.floor(x)), "size": lambda s: Fraction(len(s))}
PLAIN |= {"not": operator.not_, "in": lambda x, s: x in s, "subset": operator.le, "union": operator.or_}
PLAIN |= {"intersection": operator.and_, "difference": operator.sub, "^": lambda x, k: x ** whole(k)}
JOINS = {"sum": sum, "prod": math.prod, "max": max, "sup": max, "min": min, "inf": min, "all": all, "any": any}
SORTS = {"integers": ("n", "m"), "random": ("X", "Y", "Z", "W"), "sets": ("S", "U"), "independent": (("X", "Y"),)}
EVERY_NAME = compare(op("+", Entry("a", Var("n")), Call("f", (Var("c"),))), "==", Var("m"))


def whole(x):
    if x != int(x):
        raise ArithmeticError
    return int(x)


class Model:
    """X and Y are independent, and Z and the W[i] are any functions of them. A term without a value raises an error."""

    def __init__(self, seed):
        self.seed, self.cache = seed, {}
        p, q = (random.Random(f"{seed}{k}").choice([Fraction(1, 2), Fraction(1, 3)]) for k in "pq")
        self.outcomes = {(i, j): u * v for i, u in enumerate((p, 1 - p)) for j, v in enumerate((q, 1 - q))}

    def unknown(self, name, args, w):
        key = (name, args, {"X": w[0], "Y": w[1], "Z": w, "W": w}.get(name))
        if key not in self.cache:
            draw = random.Random(f"{self.seed}{key}")
            members = frozenset(map(Fraction, draw.sample(range(-1, 3), draw.randint(1, 3))))
            number = draw.choice([-1, 0, 1, 2, 3] if name in "nm" else [-1, 0, 0, 1, 2, Fraction(1, 2)])
            self.cache[key] = members if name in "SU" else Fraction(number)
        return self.cache[key]

    def mean(self, quantity, given, w, at):
        conditions = given[0].args if given else ()
        if conditions and isinstance(self.value(conditions[0], w, at), bool):
            cell = [v for v in self.outcomes if self.value(conditions[0], v, at)]
        else:
            cell = [v for v in self.outcomes if all(self.value(c, v, at) == self.value(c, w, at) for c in conditions)]
        return sum(self.outcomes[v] * quantity(v) for v in cell) / sum(self.outcomes[v] for v in cell)

    def value(self, term, w, at):
        def of(part, outcome=w):
            return self.value(part, outcome, at)

        match term:
            case Num(number):
                return number
            case Var(name):
                return at[name] if name in at else self.unknown(name, (), w)
            case Entry(name, index):
                return self.unknown(name, (whole(of(index)),), w)
            case Call(name, args):
                return self.unknown(name, tuple(map(Fraction, map(of, args))), w)
            case Compare(sides, relations):
                values = [of(side) for side in sides]
                return all(RELATIONS[r](a, b) for r, (a, b) in zip(relations, itertools.pairwise(values), strict=True))
            case Bind(kind, x, domain, body, condition):
                points = [{**at, x: member} for member in sorted(of(domain))]
                values = [self.value(body, w, p) for p in points if condition is None or self.value(condition, w, p)]
                return JOINS[kind](values) if kind in ("all", "any") else Fraction(JOINS[kind](values))
            case Op("and" | "or" as name, args):
                return (all if name == "and" else any)(map(of, args))
            case Op("if", (condition, yes, no)):
                return of(yes if of(condition) else no)
            case Op("range", (low, high)):
                return frozenset(map(Fraction, range(whole(of(low)), whole(of(high)) + 1)))
            case Op("expect" | "prob", (body, *given)):
                return self.mean(lambda v: of(body, v), given, w, at)
            case Op("variance", (body, *given)):
                centre = of(op("expect", body, *given))
                return self.mean(lambda v: (of(body, v) - centre) ** 2, given, w, at)
        return PLAIN[term.name](*map(of, term.args))

    def get(self, term, w):
        try:
            return self.value(term, w, {})
        except (ArithmeticError, ValueError):
            return None


class Terms:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def pick(self, *makers):
        return self.random.choice(makers)()

    def index(self, bound):
        return self.random.choice([rational(1), Var("n"), Var("m"), *(Var(x) for x in bound if x in "ij")])

    def domain(self, bound=()):
        if self.random.random() < 0.65:
            return op("range", self.random.choice([rational(1), self.index(bound)]), self.index(bound))
        return self.random.choice([Var("S"), Var("U"), op("difference", Var("S"), Var("U"))])

    def binder(self, kinds, depth, bound=()):
        kind, domain = self.random.choice(kinds.split()), self.domain(bound)
        x = self.random.choice("ij" if isinstance(domain, Op) and domain.name == "range" else "uv")
        body = (self.statement if kind in ("all", "any") else self.number)(depth - 1, (*bound, x))
        return Bind(kind, x, domain, body, self.statement(0, (*bound, x)) if self.random.random() < 0.2 else None)

    def mean(self, depth, bound=()):
        given = self.pick(list, list, lambda: [self.statement(0, bound)], lambda: [Var(self.random.choice("XYZ"))])
        name = self.random.choice(["expect", "expect", "prob", "variance"])
        body = (self.statement if name == "prob" else self.number)(depth - 1, bound)
        return op(name, body, *([op("given", *given)] if given else []))

    def number(self, depth, bound=()):
        def part():
            return self.number(depth - 1, bound)

        if depth <= 0:
            names = [*"XYZc", *bound, *bound]
            return self.pick(
                lambda: Var(self.random.choice(names)),
                lambda: Var(self.random.choice(names)),
                lambda: Entry(self.random.choice("aaW"), self.index(bound)),
                lambda: rational(self.random.choice([0, 1, 2])),
            )
        return self.pick(
            *[lambda: op(self.random.choice("+-**/"), part(), part())] * 3,
            *[lambda: self.binder("sum sum sum max inf prod", depth, bound), lambda: self.mean(depth, bound)] * 2,
            lambda: op("if", self.statement(depth - 1, bound), part(), self.number(0, bound)),
            lambda: self.pick(
                lambda: op("abs", part()), lambda: op("^", part(), rational(2)), lambda: Call("f", (part(),))
            ),
            lambda: self.number(0, bound),
        )

    def statement(self, depth, bound=()):
        if depth > 0 and self.random.random() < 0.4:
            parts = [self.statement(depth - 1, bound) for _ in range(2)]
            connective = op(self.random.choice(["and", "or"]), *parts)
            return self.random.choice([connective, op("not", parts[0]), self.binder("all any", depth, bound)])
        return compare(self.number(depth, bound), self.random.choice(list(RELATIONS)), self.number(0, bound))


AT_LEAST_ONE = compare(Var("n"), ">=", rational(1))
MODELS = [Model(seed) for seed in range(12)]
POINTS = [(model, w) for model in MODELS for w in [(0, 0), (1, 1)]]


def test_a_normal_form_has_the_value_of_its_term():
    terms, forms, compared = Terms(0), Forms(Claim(EVERY_NAME, **SORTS)), 0
    for _ in range(120):
        term = terms.number(3)
        other = written(forms.form(term))
        for model, w in POINTS[::3]:
            if None not in (values := (model.get(term, w), model.get(other, w))):
                compared += 1
                assert values[0] == values[1], term
    assert compared > 400


def arguments(terms):
    """For each group of laws, a maker of arguments that often fit, and now and then nearly do."""
    pick, number, binder = terms.pick, lambda: terms.number(terms.random.choice([0, 0, 1])), terms.binder
    total, mean = binder("sum sum prod", 2), op("expect", terms.number(1), *pick(list, lambda: [op("given", Var("Y"))]))
    functional = pick(lambda: total, lambda: mean)

    def like(term, body=None):
        body = body or terms.number(1, (term.variable,) if isinstance(term, Bind) else ())
        return (
            Bind(term.kind, term.variable, term.domain, body, term.condition)
            if isinstance(term, Bind)
            else op("expect", body, *term.args[1:])
        )

    extreme = binder("max min sup inf", 2)
    return {
        "instance": lambda: [binder("all", 2), number()],
        "example": lambda: [binder("any", 2), number()],
        "induction": lambda: [binder("all", 1)],
        "equal_bodies lift lift_strictly lift_product": lambda: [functional, like(functional)],
        "exchange termwise": lambda: [
            like(
                functional,
                pick(lambda: binder("sum", 2, (total.variable,) if functional is total else ()), lambda: mean),
            )
        ],
        "split single": lambda: [total, terms.index(())],
        "reindex": lambda: [total, terms.index(()), rational(terms.random.choice([0, 1]))],
        "empty bounds_terms constant_product has_terms independent_product independent_sum": lambda: [total],
        "extend": lambda: [total, terms.domain()],
        "count whole_size inhabited": lambda: [terms.domain()],
        "indicator_of_all": lambda: [binder("all", 2)],
        "bounds_values has_values attained finite_extreme": lambda: [extreme],
        "least_bound": lambda: [extreme, number()],
        "tower": lambda: [mean, op("expect", mean.args[0], op("given", *map(Var, terms.random.sample("XYZ", 2))))],
        "independent": lambda: [op("*", terms.number(1), terms.number(1))],
        "irrelevant": lambda: [mean],
        "union_bound": lambda: [binder("any", 2)],
    }


@pytest.mark.parametrize(("group", "name"), [(group, name) for group in arguments(Terms(0)) for name in group.split()])
def test_a_law_holds_in_finite_models(group, name):
    terms, context, applied = Terms(name), opening(Claim(EVERY_NAME, **SORTS)), 0
    for _ in range(2000):
        try:
            instance = LAWS[name].instance(context, args := arguments(terms)[group]())
            for statement in (*instance.premises, instance.conclusion):
                context.admit(statement, "statement")
        except Rejected:
            continue
        for model, w in terms.random.sample(POINTS, 3):
            if all(model.get(premise, w) for premise in instance.premises):
                applied += 1
                assert model.get(instance.conclusion, w) is not False, args
                assert all(model.get(term, w) is not None for term in instance.creates), args
        if applied > 60:
            break
    assert applied > 10


def near(terms, term):
    """The term with one part changed, so that comparing the two often needs a proof."""
    part = terms.random.choice([node for node in subterms(term) if isinstance(node, Var | Entry)] or [term])
    new = terms.pick(lambda: op("abs", part), lambda: op("+", part, Var("c")), lambda: op("*", part, part))

    def change(node):
        if node is part:
            return new
        if isinstance(node, Bind):
            return Bind(node.kind, node.variable, node.domain, change(node.body), node.condition)
        return Op(node.name, tuple(map(change, node.args))) if isinstance(node, Op) and node.name != "given" else node

    return change(term)


def random_claim(terms):
    """Two sides that are nearly the same, or that a known inequality nearly relates; and perhaps a hypothesis."""
    left, mean = terms.number(2), terms.mean(2)
    total, extreme, body = terms.binder("sum", 2), terms.binder("max inf sup", 2), terms.number(1)

    def inside(binder):
        return replace(binder, body=op("expect", binder.body))

    def squared(term):
        return op("^", term, rational(2))

    sides = terms.pick(
        *[lambda: (left, near(terms, left))] * 3,
        lambda: (mean, near(terms, mean)),
        lambda: (op("expect", total), inside(total)),
        lambda: (inside(extreme), op("expect", extreme)),
        lambda: (squared(op("expect", body)), op("expect", squared(near(terms, body)))),
        lambda: (op("expect", op("*", body, Var("Y"))), op("*", op("expect", body), op("expect", Var("Y")))),
        lambda: (op("expect", op("expect", body, op("given", Var("Z")))), op("expect", near(terms, body))),
        lambda: (extreme, replace(extreme, kind="sum", body=op("abs", extreme.body))),
    )
    hypothesis = terms.pick(lambda: terms.statement(0), lambda: terms.binder("all", 1), lambda: AT_LEAST_ONE)
    conclusion = compare(sides[0], terms.random.choice(["<=", "<=", ">=", "=="]), sides[1])
    return Claim(conclusion, (compare(Var("c"), ">=", rational(0)), hypothesis), **SORTS)


class Credulous(Search):
    """It tries false subgoals too, so that only the kernel stands between it and a false claim."""

    def seems_false(self, proof, goal):
        return None


def count_proofs(seed, rounds, budget):
    """Of random claims. Each must hold wherever its hypotheses do, and may lack a value only by an empty extreme."""
    terms, proved = Terms(seed), 0
    for _ in range(rounds):
        claim = random_claim(terms)
        proof = Proof(opening(claim), Credulous(patience=0.2, turn=0.2, is_first_round=True), budget)
        if not proof.prove(claim.conclusion):
            continue
        finished(claim, proof, strict=True)
        extremes = [n for n in subterms(claim.conclusion) if isinstance(n, Bind) and n.kind in ("max", "inf", "sup")]
        models = [m for m in MODELS if all(m.get(h, w) for h in claim.given for w in m.outcomes)]
        proved += bool(models) and claim.conclusion.sides[0] != claim.conclusion.sides[1]
        for model, w in itertools.product(models, MODELS[0].outcomes):
            assert model.get(claim.conclusion, w) in ((True, None) if extremes else (True,)), claim
    return proved


@pytest.mark.parametrize(("rounds", "budget"), [(40, 0), (12, 1)])
def test_whatever_is_proved_holds_in_finite_models(rounds, budget):
    assert count_proofs(budget, rounds, budget) > rounds / 12
