"""Printing a term and reading it back gives the same term, in each of the three notations."""

import random
from fractions import Fraction
from xml.etree import ElementTree

import pytest

from proofs_check.kernel.functions import ARITY
from proofs_check.kernel.terms import RELATIONS, Bind, Call, Compare, Entry, Num, Op, Var, rational
from proofs_check.notation import parse, to_latex, to_mathml, to_plain, to_unicode

NAMES = """
    x y d l n m O o E T gamma Delta epsilon lambda Omega Sigma ell eps diam_X x_1 x_12 x_i gamma_j gamma_2 x_max d_VC
    x_prime theta_star mu_hat_n x_t_plus_1 x_ a_1 N_1 pi_1 e_1 x2 sample_size
"""
NUMBERS = [Num(Fraction(text)) for text in ("0", "1", "2", "3", "10", "42", "1000", "0.5", "8.999", "1e-20")]
FUNCTIONS = {"N": 1, "cover": 1, "g_1": 2, "phi": 1}
OPERATIONS = [*ARITY, *["+", "-", "*", "*", "/", "^", "neg"] * 4]


def number(rng, depth, indices=(), tuples=()):
    def smaller():
        return number(rng, depth - 1, indices, tuples)

    choice = rng.random()
    if depth <= 0 or choice < 0.1:
        return rng.choice(NUMBERS) if rng.random() < 0.4 else Var(rng.choice([*NAMES.split(), *indices * 10]))
    if choice < 0.17:
        return Entry(rng.choice(["a", "beta", "weights", "w_hat", *tuples]), smaller())
    if choice < 0.22:
        name = rng.choice(list(FUNCTIONS))
        return Call(name, tuple(smaller() for _ in range(FUNCTIONS[name])))
    if choice < 0.3:
        return binder(rng, rng.choice(["sum", "prod", "min", "max"]), number, depth, indices, tuples)
    name = rng.choice(OPERATIONS)
    if name == "if":
        return Op(name, (statement(rng, depth - 1, indices, tuples), smaller(), smaller()))
    return Op(name, tuple(smaller() for _ in range(rng.randint(1, 3) if ARITY[name] is None else ARITY[name])))


def binder(rng, kind, body, depth, indices, tuples):
    domain = Op("range", (number(rng, depth - 2, indices, tuples), number(rng, depth - 2, indices, tuples)))
    if rng.random() < 0.2:
        variable, domain, tuples = "s", Op("tuples", (domain, number(rng, 0))), (*tuples, "s")
    else:
        variable = rng.choice(["k", "t", "k_", "idx"])
        domain, indices = Var("classes") if rng.random() < 0.1 else domain, (*indices, variable)
    condition = statement(rng, depth - 2, indices, tuples) if rng.random() < 0.3 else None
    return Bind(kind, variable, domain, body(rng, depth - 1, indices, tuples), condition)


def statement(rng, depth, indices=(), tuples=()):
    choice = rng.random()
    if depth <= 0 or choice < 0.6:
        relations = tuple(rng.choices(RELATIONS, k=rng.randint(1, 2)))
        return Compare(tuple(number(rng, depth - 1, indices, tuples) for _ in range(len(relations) + 1)), relations)
    if choice < 0.7:
        return binder(rng, rng.choice(["all", "any"]), statement, depth, indices, tuples)
    name = rng.choice(["and", "or", "not"])
    return Op(name, tuple(statement(rng, depth - 1, indices, tuples) for _ in range(1 if name == "not" else 2)))


def terms(count, seed=0):
    rng = random.Random(seed)
    return [rng.choice([number, statement])(rng, rng.randint(1, 4)) for _ in range(count)]


@pytest.mark.parametrize("show", [to_plain, to_unicode, to_latex])
def test_a_printed_term_reads_back_as_itself(show):
    for term in terms(700):
        assert parse(show(term), functions=FUNCTIONS, latex=show is to_latex) == term, show(term)


def test_printed_latex_is_recognised_wherever_it_differs_from_plain_text():
    for term in terms(300, seed=1):
        assert parse(to_latex(term), functions=FUNCTIONS) == term, to_latex(term)


def test_mathml_is_well_formed_and_gives_each_script_its_arguments():
    arity = {"msup": 2, "msub": 2, "mfrac": 2, "munder": 2, "mover": 2, "munderover": 3}
    for term in terms(300):
        root = ElementTree.fromstring(to_mathml(term))
        assert root.get("alttext") == to_plain(term)
        assert all(len(node) == arity[node.tag] for node in root.iter() if node.tag in arity)


def test_names_stay_text_in_mathml_and_latex():
    hostile = Var("<script>\\input{x}")
    assert "<script>" not in to_mathml(hostile)
    assert "\\input" not in to_latex(hostile)


@pytest.mark.parametrize(
    "text",
    [
        "9*D/alpha",
        "2*ceil(3*t) + 1",
        "a - (b + c)",
        "a/(b*c)",
        "-x^2",
        "(-x)^2",
        "x^(-1)",
        "(a^b)^c",
        "a*(-b)",
        "8.999*t",
        "0.00000000000000000001",
        "0 < a <= D and (x > 0 or y > 0)",
        "sum(1/gamma[i]^2 for i in 1..(k - 1) if i != j)",
    ],
)
def test_plain_text_has_only_the_brackets_that_it_needs(text):
    assert to_plain(parse(text)) == text


def test_the_three_notations_of_one_formula():
    term = parse("2*ceil(3*D/alpha) + 1 <= epsilon^2*sqrt(m)")
    assert to_unicode(term) == "2·⌈3·D/α⌉ + 1 ≤ ε²·√(m)"
    assert to_latex(term) == r"2 \left\lceil \frac{3 D}{\alpha} \right\rceil + 1 \le \epsilon^{2} \sqrt{m}"


def test_numbers_that_no_decimal_spells_print_as_quotients():
    assert to_plain(Op("^", (Num(Fraction(-7, 9)), Num(Fraction(-1))))) == "(-7/9)^(-1)"
    assert to_plain(rational(10**5000)) == "1" + "0" * 5000
