"""Random steps on the real checker at a secret point, where the oracle checks each fact that is learned.

When a step lacks a side condition that is true at the point, it is given that much and tried again. So each rule is
applied wherever it says that it may be.
"""

import contextlib

import pytest

from proofs_check.kernel import atoms
from proofs_check.kernel.axioms import INVERSE_SQUARE
from proofs_check.kernel.polynomials import ZERO, Rejected, atom, constant, lift, product, total
from proofs_check.kernel.rules import SIGNATURES, Checker, Lemma
from proofs_check.kernel.scopes import Missing
from proofs_check.kernel.signs import NONNEGATIVE, POSITIVE
from proofs_check.kernel.terms import Call, Op
from proofs_check.kernel.translation import Undecided

X, Y, K = lift(atom("real", name="x")), lift(atom("real", name="y")), lift(atom("integer", name="k"))
TOTAL = ("sin", "cos", "arctan", "erf")
#: These read the claim or hold further steps. The frozen samples and the forged proofs cover them, and
#: test_functions.py covers `law`.
STRUCTURAL = {"read_given", "conclude", "evaluate", "contradict", "generalise", "law"}


def random_step(name, chance, checker):
    def term():
        p = chance.poly(lambda: chance.expression(chance.choice((0, 0, 1, 1, 2))))
        if chance.random() < 0.15:  # A certificate may hold atoms that the translator would simplify.
            return lift(atom(chance.choice(("base", "exp", "ln", "floor", "factorial")), (p,)), chance.number())
        return p

    def factors():
        return [(term(), chance.number()) for _ in range(chance.randint(1, 2))]

    def multiplied(parts):
        return product(atoms.power(*part) for part in parts)

    def ranged(*kinds):
        body = chance.statement if (kind := chance.choice(kinds)) == "all" else chance.expression
        p = chance.poly(lambda: chance.binder(kind, body, chance.randint(1, 2)))
        return lift(p.atoms[0]) if p.atoms else p

    match name:
        case "combine":
            products = [factors() for _ in range(chance.randint(1, 2))]
            return total(map(multiplied, products)), products
        case "ln_product":
            return multiplied(parts := factors()), parts
        case "power_product":
            return multiplied(parts := factors()), chance.number(), parts
        case "congruence":
            return term() * term(), chance.choice((X, K)), term(), chance.choice((term(), constant(chance.number())))
        case "declared_monotone":
            function = chance.choice("DN")
            return [chance.poly(lambda: Call(function, (chance.expression(1),))) for _ in range(2)]
        case "binomial_value":
            return [chance.poly(lambda: Op("binomial", (chance.expression(1), chance.leaf("kn"))))]
        case "basel":
            body = chance.choice((INVERSE_SQUARE, INVERSE_SQUARE, INVERSE_SQUARE.args[0]))
            return [lift(atom("sum", (constant(chance.choice((1, 1, -2))), term()), "", body))]
        case "empty_range":
            return [ranged("sum", "prod", "all")]
        case "peel":
            return ranged("sum", "prod", "max", "min"), chance.random() < 0.5
        case "subrange":
            return ranged("all"), term(), term()
        case "specialise":
            return ranged("all"), term()
        case "enclose":
            box = [(x, low := chance.number(), low + 2) for x in (X, Y)]
            p, *facts = (chance.poly(lambda: chance.smooth(2, more=TOTAL)) for _ in range(chance.randint(1, 2)))
            return p, box, facts, 16
        case "use":
            lemma = Lemma([(p := term(), chance.randint(1, 7)), (q := term(), chance.randint(1, 7))], [])
            inside = checker.enter_lemma(lemma).scope
            checker.lemmas[:] = [Lemma(lemma.hypotheses, [(p * q, inside.known(p * q))])]
            return 0, [(x, term()) for x in chance.sample((X, Y, K), 2)]
        case "monotone":
            f, limit = chance.poly(lambda: chance.smooth(chance.randint(1, 3), more=TOTAL)), chance.random() < 0.5
            bounds = [X, X, Y, -X, X - Y, 1 - X, X + 1, X * Y, X * Y + 1]
            hypotheses = [(p, chance.choice((POSITIVE, POSITIVE, NONNEGATIVE))) for p in chance.sample(bounds, 2)]
            checker.lemmas[:] = [Lemma(hypotheses, [])]
            return 0, f, X, ZERO if limit else term(), term(), limit
    return [term() if shape == "term" else chance.number() for shape in SIGNATURES[name]]


def applies(checker, step, at):
    for _ in range(15):
        try:
            checker.apply(step)
        except Missing as missing:
            bit = at.sign_bit(missing.term)
            if not bit or not (bit & missing.sign or isinstance(missing, Undecided)):
                return False
            checker.scope.learn(missing.term, bit | (missing.sign if bit & missing.sign else 0))
        else:
            return True
    return False


@pytest.mark.parametrize("name", sorted(SIGNATURES.keys() - STRUCTURAL))
def test_a_rule_learns_only_what_is_true(name, chance, author, oracle, monkeypatch):
    monkeypatch.setattr("proofs_check.kernel.enclosure.MAX_BOXES", 10)
    applied = 0
    for _ in range(40):
        at, checker = oracle(point := chance.point()), Checker(author.claim("0 > 1"), [])
        with contextlib.suppress(oracle.Unclear):
            for _ in range(6):
                before, step = dict(checker.scope.facts), None
                with contextlib.suppress(Rejected):
                    applied += applies(checker, step := (name, *random_step(name, chance, checker)), at)
                assert not checker.scope.closed, (step, point)
                for p, sign in checker.scope.facts.items() - before.items():
                    assert at.sign_bit(p) & sign, (step, point, p)
    assert applied >= 5
