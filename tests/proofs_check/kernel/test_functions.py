"""Every record, field by field, against Arb and SymPy. A new record is tested here with no edit."""

import itertools
import random
from fractions import Fraction

import pytest
import sympy
from flint import arb, ctx

from proofs_check.expressions.from_polynomials import as_term
from proofs_check.kernel import evaluation
from proofs_check.kernel.functions import BY_LAWS, FUNCTIONS, LAWS
from proofs_check.kernel.functions.record import applied, condition, formula, law
from proofs_check.kernel.numbers import intervals as iv
from proofs_check.kernel.polynomials import Rejected, atom, constant, lift
from proofs_check.kernel.rules import Checker
from proofs_check.kernel.scopes import Scope
from proofs_check.kernel.terms import Bind, Claim, Num, Op, Var, rational
from proofs_check.kernel.translation import Translator
from proofs_check.kernel.vocabulary import BINDERS
from proofs_check.notation import parse, to_latex, to_plain, to_unicode
from proofs_check.notation.sympy_terms import from_sympy, to_sympy
from proofs_check.numerics.balls import ball, compile_term
from proofs_check.numerics.effort import Meter

X, Y = sympy.symbols("x y", real=True)
PLACES = [
    Fraction(n) for n in ["-7/2", "-2", "-1", "-1/3", "0", "1/1000", "1/2", "1", "1.4616", "2", "3", "4.7", "7", "31/3"]
]
ARITHMETIC = {
    "+": lambda a, b: a + b,
    "-": lambda a, b: a - b,
    "*": lambda a, b: a * b,
    "/": lambda a, b: a / b,
    "^": lambda a, b: a**b,
    "neg": lambda a: -a,
    "infinity": lambda: sympy.oo,
    "log2": lambda a: sympy.log(a, 2),
    "log10": lambda a: sympy.log(a, 10),
}
CLAIM = Claim(formula("0 < 1"))


def having(field):
    return pytest.mark.parametrize("f", [pytest.param(f, id=f.name) for f in FUNCTIONS.values() if getattr(f, field)])


@pytest.fixture(autouse=True)
def precision(monkeypatch):
    monkeypatch.setattr(ctx, "prec", 600)


def symbolic(term):
    """SymPy's own functions, with no use of a record's formulas."""
    if isinstance(term, Num | Var):
        return sympy.Rational(term.value) if isinstance(term, Num) else {"x": X, "y": Y}[term.name]
    head = ARITHMETIC.get(term.name) or getattr(sympy, FUNCTIONS[term.name].sympy)
    return head(*map(symbolic, term.args)) if callable(head) else head


def calls(f):
    count = 2 if f.arity is None else f.arity
    return [Op(f.name, tuple(map(rational, args))) for args in itertools.product(PLACES[:: count or 1], repeat=count)]


def by_arb(term, **at):
    return compile_term(term, Meter())(at)


def agree(first, second):
    return abs(sympy.N(first, 30) - sympy.N(second, 30)) < 1e-20 * (1 + abs(sympy.N(second, 30)))


def kernel_value(term):
    try:
        return sympy.Rational(evaluation.enclose(term, bits=90).low.fraction())
    except evaluation.Undefined:
        return None


@having("name")
def test_the_kernel_arb_and_sympy_agree_on_values_and_on_where_there_are_none(f):
    for term in calls(f):
        ours, theirs = kernel_value(term), symbolic(term)
        assert by_arb(term).is_finite() == (ours is not None), term
        if ours is None:
            assert f.takes_integers or not theirs.is_real, term
        else:
            assert agree(ours, theirs), term
            assert abs(by_arb(term) - ball(Fraction(ours))) < 1e-18 * (1 + abs(float(ours))), term
            assert ours.is_integer or not f.gives_integers, term
            assert f.elsewhere or {">": ours > 0, ">=": ours >= 0, "any": True}[f.sign], term


@having("name")
def test_the_translation_has_the_same_value(f):
    for term in calls(f):
        if (expected := kernel_value(term)) is not None:
            assert agree(kernel_value(as_term(Translator(CLAIM, Scope(), True).value(term, {}))), expected), term


@having("enclosure")
@pytest.mark.parametrize("bits", [8, 53, 200])
def test_an_enclosure_holds_every_value_and_is_narrow_at_a_point(f, bits):
    chance = random.Random(bits)
    for _ in range(60):
        low = Fraction(chance.uniform(-8, 8)) * Fraction(10) ** chance.choice((-30, -2, -1, 0, 0, 0, 1, 9))
        low = abs(low) if f.domain else low
        width = Fraction(chance.random()) * chance.choice((0, 0, Fraction(1, 100), 1, 9))
        around = f.enclosure(iv.between(low, low + width, bits), bits)
        ends = [arb(end.top) / end.bottom * arb(2) ** end.shift for end in (around.low, around.high)]
        for k in range(17):
            value = f.ball(ball(low + width * k / 16))
            assert not (value < ends[0] or value > ends[1]), (low, width, k)
        assert width or bits < 200 or ends[1] - ends[0] < abs(value) * 1e-40, low


@having("derivative")
def test_the_derivative_is_sympys(f):
    ours, theirs = symbolic(formula(f.derivative)), sympy.diff(symbolic(Op(f.name, (Var("x"),))), X)
    assert all(agree(ours.subs(X, x), theirs.subs(X, x)) for x in PLACES if x > 0)


@having("exact")
def test_the_exact_values_are_right(f):
    known = {q: f.exact(q) for q in (Fraction(k, 12) for k in range(-30, 61)) if f.exact(q)}
    assert known
    for q, value in known.items():
        assert agree(symbolic(value), symbolic(Op(f.name, (Op("*", (rational(q), formula(f.unit))),)))), q


@having("parity")
def test_the_parity_is_right(f):
    assert all(by_arb(formula(f"{f.name}(-x) - {f.parity}*{f.name}(x)"), x=ball(x)).contains(0) for x in PLACES)


@having("inverse")
def test_the_inverse_undoes_a_rising_branch(f):
    points = [ball(Fraction(k, 3)) for k in (1, 2, 4)]
    values = [by_arb(formula(f"{f.name}(x)"), x=x) for x in points]
    assert values[0] < values[1] < values[2]
    assert all(abs(by_arb(formula(f.inverse), x=y) - x) < 1e-50 for x, y in zip(points, values, strict=True))


@having("name")
def test_the_limits_are_approached(f):
    for side, text in zip((-1, 1), f.limits, strict=True):
        if text:
            far, expected = by_arb(formula(f"{f.name}(x)"), x=arb(side * 10**30)), symbolic(formula(text))
            assert far * int(sympy.sign(expected)) > 20 if expected.is_infinite else abs(far - float(expected)) < 1e-12


@having("domain")
def test_a_domain_is_comparisons_with_zero(f):
    assert all(condition(text)[1] in (">", ">=", "!=") for text in f.domain)


def admitted(text):
    """Points, the ends of the laws' ranges among them, at which the law's conditions hold."""
    ends = [applied("x*pi/2", rational(k)) for k in range(-4, 6)]
    for x in [*map(rational, PLACES), *ends]:
        at = {"x": by_arb(x), "y": by_arb(formula("5/7"))}
        if all(by_arb(each, **at) == 1 for each in law(text)[1]):
            yield at


@pytest.mark.parametrize("text", sorted(LAWS))
def test_a_law_holds_wherever_its_conditions_do(text):
    points = list(admitted(text))
    assert points
    assert all(by_arb(law(text)[0], **at) == 1 for at in points)


@pytest.mark.parametrize("text", sorted(text for text in LAWS if law(text)[1]))
def test_the_kernel_demands_a_laws_conditions(text):
    for argument in (lift(atom("real", name="t")), constant(-20)):
        with pytest.raises(Rejected):
            Checker(CLAIM, []).apply(("law", text, [argument]))


def test_the_kernel_takes_no_law_that_no_record_has():
    with pytest.raises(Rejected, match="no function has this law"):
        Checker(CLAIM, []).apply(("law", "exp(x) < 0", [constant(1)]))


@pytest.mark.parametrize("name", sorted(BY_LAWS))
def test_a_law_needs_arguments_that_have_values(name):
    with pytest.raises(Rejected):
        Checker(CLAIM, []).apply(("law", FUNCTIONS[name].laws[-1], [lift(atom("real", name="t"), -1), constant(1)]))


@pytest.mark.parametrize("name", [name for name, record in BINDERS.items() if record.joins])
def test_the_kernel_and_arb_fold_a_range_alike(name):
    statement = BINDERS[name].gives == "statement"
    for last in (0, 1, 4):
        term = Bind(name, "x", Op("range", (rational(1), rational(last))), formula("x < 3" if statement else "1/x + x"))
        if last or BINDERS[name].empty is not None:
            exact = evaluation.truth(term) if statement else evaluation.value(term)
            assert by_arb(term).overlaps(ball(Fraction(exact)))
        else:
            assert kernel_value(term) is None and not by_arb(term).is_finite()


@pytest.mark.parametrize(
    "term", [Op("zeta", (rational(2),)), Bind("median", "x", Op("range", (rational(1), rational(3))), Var("x"))]
)
def test_every_pass_raises_on_a_name_that_has_no_record(term):
    with pytest.raises(KeyError):
        by_arb(term)
    with pytest.raises(evaluation.Undecided):
        evaluation.value(term)
    with pytest.raises(Rejected):
        Translator(CLAIM, Scope(), True).value(term, {})


@having("arity")
@pytest.mark.parametrize("printer", [to_plain, to_unicode, to_latex])
def test_every_printer_reads_back(f, printer):
    call = Op(f.name, (formula("x + 1"), Var("y"))[: f.arity])
    for term in (call, Op("^", (call, rational(2))), Op("*", (call, Var("y")))):
        assert parse(printer(term)) == term


@having("arity")
def test_the_bridge_to_sympy_keeps_the_value_both_ways(f):
    term = Op(f.name, (Var("x"), Var("y"))[: f.arity])
    for converted in (to_sympy(term), symbolic(from_sympy(to_sympy(term)))):
        assert agree(converted.subs({X: 3, Y: 2}), symbolic(term).subs({X: 3, Y: 2}))
