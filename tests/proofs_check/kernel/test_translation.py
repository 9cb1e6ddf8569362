"""Random formulas mean the same to the translator, the evaluator and the oracle."""

import contextlib
from fractions import Fraction

import pytest

from proofs_check.kernel import evaluation, terms
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.scopes import Missing, Scope
from proofs_check.kernel.terms import Bind, Call, Entry, Num, Op, Var
from proofs_check.kernel.translation import Translator, Undecided


def untrue(scope, at):
    return [p for p, sign in scope.facts.items() if not at.sign_bit(p) & sign]


def test_a_goal_is_decided_only_if_it_has_that_value(chance, author, oracle):
    """The translator is told the true sign of whatever it asks about, until it answers or lacks a duty."""
    seen = []
    for _ in range(700):
        goal, at, scope, answer = chance.statement(3), oracle(chance.point()), Scope(), None
        with contextlib.suppress(oracle.Unclear, Rejected):
            for _ in range(100):
                try:
                    answer = Translator(author.claim("0 > 1"), scope, False).truth(goal, {})
                    break
                except Missing as missing:
                    bit = at.sign_bit(missing.term)
                    assert bit, "it asks only about terms that have values"
                    if not isinstance(missing, Undecided) and not bit & missing.sign:
                        break
                    scope.learn(missing.term, bit)
            assert answer == at.outcome(goal), (goal, at.point)
            assert not scope.closed
            assert not untrue(scope, at)
            seen.append(answer)
    assert min(map(seen.count, (True, False, None))) > 50


def test_only_truths_are_learned_from_a_hypothesis(chance, author, oracle):
    learned = 0
    for _ in range(700):
        given, at, scope = chance.statement(3), oracle(chance.point()), Scope()
        with contextlib.suppress(oracle.Unclear):
            if (truth := at.outcome(given)) is not None:
                for _ in range(4):
                    for case in Translator(author.claim("0 > 1"), scope, True).assume(given, {}, truth):
                        scope.learn(case.term, at.sign_bit(case.term))
                    assert not scope.closed, (given, at.point)
                assert not untrue(scope, at), (given, at.point)
                learned += len(scope.facts)
    assert learned > 500


def test_the_evaluator_agrees_with_the_oracle(chance, oracle):
    seen = []
    for _ in range(700):
        statement, point = chance.statement(3), chance.point()
        if not any(isinstance(node, Call | Entry) for node in terms.subterms(statement)):
            with contextlib.suppress(oracle.Unclear, evaluation.Undecided):
                expected = oracle(point).outcome(statement)
                try:
                    seen.append(evaluation.truth(statement, point))
                except evaluation.Undefined:
                    seen.append(None)
                assert seen[-1] == expected, (statement, point)
    assert min(map(seen.count, (True, False, None))) > 50


def over_n(index, body):
    return Bind("sum", index, Op("range", (Num(Fraction(1)), Var("n"))), body)


def value(author, term):
    return Translator(author.claim("0 > 1"), Scope(), True).value(term, {})


def test_names_like_those_of_places_are_not_captured(author):
    def double_sum(outer, inner, free):
        return over_n(outer, over_n(inner, Op("-", (Op("/", (Var(outer), Var(inner))), Var(free)))))

    (ranged,) = value(author, double_sum("#1", "#0", "#2")).atoms
    inner = ranged.body
    assert inner.body.args[0] == Op("/", (Var("#0"), Var(inner.variable)))
    assert inner.variable not in ("#0", "#1", "#2")
    assert [arg.text for arg in ranged.args[2:]] == ["1*n:Z", "1*'#2'"]


@pytest.mark.parametrize(
    "term",
    [
        over_n("i", Entry("i", Num(Fraction(1)))),
        over_n("i", Op("+", (Var("a"), Entry("a", Var("i"))))),
        Bind(
            "sum",
            "s",
            Op("tuples", (Op("range", (Num(Fraction(0)), Num(Fraction(1)))), Num(Fraction(1)))),
            over_n("i", Entry("s", Var("i"))),
        ),
    ],
)
def test_a_sequence_is_never_confused_with_a_bound_name(term, author):
    with pytest.raises(Rejected, match="sequence"):
        value(author, term)
