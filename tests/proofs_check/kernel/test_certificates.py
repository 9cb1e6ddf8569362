"""Frozen certificates of format 1 stay valid, and no change to them proves a false claim or escapes `Rejected`."""

import contextlib
import itertools
import json
import re
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

from proofs_check.kernel import atoms, terms
from proofs_check.kernel.certificates import check, stated_claim
from proofs_check.kernel.functions import BY_LAWS, LAWS
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.rules import SIGNATURES
from proofs_check.kernel.terms import Compare, Op, rational

LINES = Path(__file__).with_name("format_1.jsonl").read_text().splitlines()
SPECIFICATION = Path(__file__).parents[3] / "docs" / "certificates.md"
KINDS = {*atoms.FIXED, *atoms.UNKNOWN, *atoms.RANGED}
samples = pytest.mark.parametrize("line", LINES, ids=map(str, range(len(LINES))))


@samples
def test_a_frozen_sample_is_valid(line):
    certificate = json.loads(line)
    assert check(stated_claim(certificate), certificate) is None
    with pytest.raises(Rejected):
        check(stated_claim(certificate), certificate | {"steps": certificate["steps"][:-1]})


def test_the_samples_use_every_rule_and_every_kind_of_atom():
    assert {*SIGNATURES, *KINDS} - BY_LAWS <= set(re.findall(r'\["([a-z_ ]+)"', "".join(LINES)))


def test_the_specification_names_every_rule_and_kind_and_its_example_is_valid():
    text = SPECIFICATION.read_text(encoding="utf-8")
    assert set(SIGNATURES) <= set(re.findall(r"^\| `(\w+)", text, re.MULTILINE))
    assert [kind for kind in KINDS if f"`{kind}`" not in text] == []
    assert [law for law in LAWS if f"`{law}`" not in text] == []
    example = json.loads(re.search(r"```json\n(.*?)```", text, re.DOTALL)[1])
    check(stated_claim(example), example)


def nudges(term):
    """The term with one number or one relation changed."""
    if isinstance(term, terms.Num):
        yield from (rational(term.value + step) for step in (-1, 1, Fraction(1, 1000), Fraction(-1, 1000)))
    if isinstance(term, Compare):
        for i, relation in itertools.product(range(len(term.relations)), terms.RELATIONS):
            yield replace(term, relations=(*term.relations[:i], relation, *term.relations[i + 1 :]))
    parts = terms.children(term)
    for i, part in enumerate(parts):
        for new in nudges(part):
            changed = iter((*parts[:i], new, *parts[i + 1 :]))
            yield terms.map_children(term, lambda _, changed=changed: next(changed))


def false_variants(claim, chance, oracle, most):
    variants = [replace(claim, conclusion=new) for new in nudges(claim.conclusion)] + [replace(claim, integers=())]
    for i, hypothesis in enumerate(claim.given):
        for new in [(), *((changed,) for changed in nudges(hypothesis))]:
            variants.append(replace(claim, given=(*claim.given[:i], *new, *claim.given[i + 1 :])))
    chance.shuffle(variants)

    def fails(variant):
        names = terms.free_variables(variant.conclusion, *variant.given)
        point = {name: chance.randint(-1, 3) if name in variant.integers else chance.number() for name in names}
        with contextlib.suppress(oracle.Unclear):
            at = oracle(point)
            return all(map(at.outcome, variant.given)) and not at.outcome(variant.conclusion)

    # The oracle's own functions and sequences need not be of the declared kinds.
    nodes = [node for term in (claim.conclusion, *claim.given) for node in terms.subterms(term)]
    declared = {*claim.integers, *dict(claim.functions)}
    if not any(isinstance(node, terms.Call | terms.Entry) and node.name in declared for node in nodes):
        yield from itertools.islice((v for v in variants if any(fails(v) for _ in range(10))), most)
    yield replace(claim, conclusion=Op("not", (claim.conclusion,)))  # The hypotheses of each sample can be met.


JUNK = (
    None,
    True,
    0,
    1,
    -1,
    10**30,
    0.5,
    "",
    "0",
    "-1",
    "1/2",
    "1/0",
    "#0",
    ">",
    "any",
    "exp",
    "integer",
    [],
    [[]],
    {},
)


def mutate(certificate, chance):
    def places(data):
        for i, item in enumerate(data):
            yield data, i
            yield from places(item) if isinstance(item, list) else ()

    everywhere = list(places([certificate[key] for key in ("terms", "lemmas", "steps")]))
    for _ in range(chance.choice((1, 1, 2, 4))):
        data, i = chance.choice(everywhere)
        if i >= len(data):
            continue
        if (roll := chance.random()) < 0.15:
            del data[i]
        elif roll < 0.3:
            data[i] = json.loads(json.dumps(chance.choice(JUNK)))
        else:
            alike = [other[j] for other, j in everywhere if j < len(other) and type(other[j]) is type(data[i])]
            data[i] = json.loads(json.dumps(chance.choice(alike)))
    return certificate


@samples
def test_neither_a_sample_nor_its_mutants_prove_a_false_variant(line, chance, oracle):
    claim = stated_claim(json.loads(line))
    for variant in false_variants(claim, chance, oracle, 6):
        for certificate in (json.loads(line), *(mutate(json.loads(line), chance) for _ in range(4))):
            with pytest.raises(Rejected):
                check(variant, certificate)


ONE = ["num", "1"]
TRUE = ["compare", [ONE, ONE], ["=="]]
X = ["real", [], "x", []]
VALID = {"kind": "proof", "format": 1, "claim": [TRUE, [], [], []], "terms": [X], "lemmas": [], "steps": [["conclude"]]}


def replay(**changes):
    certificate = {key: value for key, value in (VALID | changes).items() if value is not None}
    check(stated_claim(certificate), certificate)


def test_the_certificate_that_the_next_tests_spoil_is_valid():
    assert replay() is None
    assert replay(terms=[X, ["sum", [0, 0, 0], "", [["var", "#1"]]], ["+", ["-0x1f/0x2", [[1, "1/2"]]]]]) is None


@pytest.mark.parametrize(
    "changes",
    [
        *({key: value} for key in VALID for value in (None, "x", [None], {})),
        *({"format": version} for version in (0, 2, True, 1.0, "1")),
        {"kind": "cover"},
        {"lemmas": [[["", []], [], [[0, "=>"]], [], []]]},
        {"lemmas": [[["", []], [], [[0, ">"]], [], []]], "granted": [0]},
        *({"steps": [step, ["conclude"]]} for step in (
            [], ["close", []], ["apply"], ["atom_of", 0], ["conclude", 0], ["floor_bounds"], ["floor_bounds", 1],
            ["floor_bounds", -1], ["floor_bounds", False], ["floor_bounds", 0.0], ["peel", 0, 1], ["use", "0", []],
            ["enclose", 0, [], [], 10**9],
        )),
    ],
    ids=str,
)  # fmt: skip
def test_a_malformed_certificate_is_rejected(changes):
    with pytest.raises(Rejected):
        replay(**changes)


@pytest.mark.parametrize(
    "row",
    [
        ["real", [], "", []], ["real", [0], "x", []], ["ln", [], "", []], ["ln", [0], "x", []], ["ln", [2], "", []],
        ["ln", [0], "", [ONE]], ["zeta", [0], "", []], ["call", [0], "", []], ["entry", [0, 0], "a", []],
        ["sum", [0], "", [ONE]], ["sum", [0, 0], "", []], ["sum", [0, 0], "s", [ONE]],
        ["sum", [0, 0], "", [["var", "x"]]], ["sum", [0, 0], "", [["var", "#1"]]],
        ["sum", [0, 0], "", [["entry", "#0", ONE]]], ["sum", [0, 0], "", [["num", "0x" + "f" * 9000 + "/0x1"]]],
        ["+", ["1", [[1, "1"]]]],
        *(["+", [number, []]] for number in (1, "", "1/0", "0.5", "1e9", "1/-2", "1\n", "١", "nan", "9" * 5000)),
    ],
    ids=lambda row: ascii(row)[:50],
)  # fmt: skip
def test_a_malformed_term_is_rejected(row):
    with pytest.raises(Rejected):
        replay(terms=[X, ["+", ["2", []]], row])


@pytest.mark.parametrize(
    "formula",
    [
        ["compare", [ONE], []], ["compare", [ONE, ONE], ["any"]], ["compare", [ONE, ONE, ONE], ["<"]],
        ["op", "and", []], ["op", "or", [TRUE]], ["op", "+", [ONE]], ["op", "max", []], ["op", "zeta", [ONE]],
        ["bind", "integral", "i", ONE, ONE, []], ["num", 1], ["var"], ["lambda"],
    ],
    ids=str,
)  # fmt: skip
def test_a_malformed_formula_is_rejected(formula):
    with pytest.raises(Rejected):
        replay(claim=[TRUE, [formula], [], []])


def test_deep_nesting_and_doubling_terms_are_rejected():
    formula, steps = TRUE, []
    for _ in range(5000):
        formula, steps = ["op", "not", [formula]], [["contradict", 0, ">", steps]]
    doubling = [X, *(["max", [i, i], "", []] for i in range(100))]
    for changes in ({"claim": [formula, [], [], []]}, {"steps": steps}, {"terms": doubling}):
        with pytest.raises(Rejected, match="too"):
            replay(**changes)


def test_only_the_caller_can_vouch_for_a_lemma(author):
    claim = author.claim("x > 0")
    certificate = author.certificate(claim, [("use", 0, []), "conclude"], [("", "x > 0", [])])
    check(claim, certificate, granted={0})
    with pytest.raises(Rejected, match=r"lemma 0: it is not established that 1\*x > 0"):
        check(claim, certificate)
