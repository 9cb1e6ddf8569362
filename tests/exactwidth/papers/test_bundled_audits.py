"""The audits of the two papers. Each is run once; the tests that alter a paper run only the altered step."""

from fractions import Fraction
from importlib.resources import files
from math import ceil, exp

import pytest

from exactwidth.audits import audit
from exactwidth.audits.running import run_step
from exactwidth.audits.targets import read_target
from exactwidth.report.terminal.audits import show_audit
from proofs_check.verification import verify

WIDTH, BOOLEAN = "sample-width", "boolean-combinations"
#: Far more than any step needs, so that a slow machine gives the same verdicts.
SECONDS = 60


@pytest.fixture(scope="module")
def both():
    return audit(timeout=SECONDS)


def ids(outcomes):
    return {outcome.id for outcome in outcomes}


def values(witness):
    return {name: Fraction(value) for name, value in witness.items()}


def test_every_step_has_the_verdict_that_it_expects(both):
    assert [outcome for outcome in both if outcome.differs or outcome.verdict == "unknown"] == []
    assert both.exit_code == 0
    assert [outcome for outcome in both if outcome.step.warnings] == []
    assert len(ids(both)) == len(list(both))


@pytest.mark.parametrize(
    ("name", "verdict"),
    [
        ("grid-size", "proved"),
        ("lipschitz", "checked"),
        ("lipschitz-in-general", "proved"),
        ("covering-theorem", "checked"),
        ("bounded-range", "refuted"),
        ("grid-rounding", "refuted"),
        ("margin-error-identity", "refuted"),
        ("zero-error-constants", "proved"),
        ("solve-for-epsilon", "proved"),
        ("cover-constant-42", "refuted"),
        ("log-absorption-13", "proved"),
        ("log-absorption-18", "proved"),
        ("error-transfer", "proved"),
        ("margin-transfer", "proved"),
        ("committee-uniform-constants", "proved"),
    ],
)
def test_main_verdicts(both, name, verdict):
    assert both.step(name).verdict == verdict


def test_every_proof_has_certificates_that_replay(both):
    proved = [outcome for outcome in both if outcome.verdict == "proved"]
    assert len(proved) >= 120
    for outcome in proved:
        assert outcome.evidence == "certificate", outcome.id
        assert "" in outcome.certificates or len(outcome.certificates) == len(outcome.links), outcome.id
        assert all(verify(certificate).valid for certificate in outcome.certificates.values()), outcome.id


def test_a_certificate_does_not_vouch_for_the_printed_constant(both):
    certificate = both.step("cover-constant-45").certificates[""]
    hypotheses = {"given": ["t >= 1", "m >= 1"], "integers": ["m"]}
    assert verify(certificate, "4*m*ceil(8*t + 2) + 1 <= 45*t*m", **hypotheses).valid
    assert not verify(certificate, "4*m*ceil(8*t + 2) + 1 <= 42*t*m", **hypotheses).valid


def test_every_failed_step_has_a_repair_that_holds(both):
    for paper in both.papers:
        for outcome in paper.steps:
            if outcome.verdict in ("refuted", "undefined"):
                assert {repair.verdict for repair in paper.repairs[outcome.id]} <= {"proved", "checked"}
                assert outcome.witness, outcome.id
                assert outcome.step.note, outcome.id


def test_no_theorem_is_open_and_each_names_its_repairs(both):
    theorems = {support.theorem: support for paper in both.papers for support in paper.theorems}
    assert [name for name, support in theorems.items() if support.open] == []
    assert "grid-rounding" in dict(theorems["covering-theorem"].repaired)
    assert "margin-error-identity" in dict(theorems["agnostic-theorem"].repaired)
    assert "margin-error-identity" not in dict(theorems["zero-error-theorem"].repaired)
    assert dict(theorems["committee-theorem"].repaired)["cover-constant-42"] == "cover-constant-45"
    assert "zhang-bound" in theorems["committee-theorem"].trusted


def test_each_general_proof_is_proved_and_the_page_names_the_theorems_that_rest_on_proofs(both, request):
    assert {outcome.verdict for outcome in both if outcome.step.generalises} == {"proved"}
    page = (request.config.rootpath / "docs" / "findings.md").read_text(encoding="utf-8")
    for support in (support for paper in both.papers for support in paper.theorems):
        (row,) = (line for line in page.splitlines() if f"| `{support.theorem}` |" in line)
        assert ("| yes |" in row) == support.rests_on_proofs
        assert all(f"`{name}`" in row for name in support.unproved if name != support.theorem)


def test_the_report_is_short_and_leads_with_the_statements_that_change(both, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    show_audit(both)
    printed = capsys.readouterr().out
    summary = " ".join(printed.partition("═")[0].split())
    assert "loses a factor of 2" in summary and "Theorem 4.2 is false" in summary
    assert printed.count("\n") < 200
    assert all(each.id in printed for paper in both.papers for each in (*paper.findings, *paper.misprints))


def test_misprints_are_kept_apart_from_findings(both):
    width, boolean = both.papers
    assert {"failure-probability", "first-distance-chain"} <= ids(width.misprints) - ids(width.findings)
    assert {"cover-constant-42", "any-margins"} <= ids(boolean.findings) - ids(boolean.misprints)


def test_the_page_of_findings_lists_every_finding(both, request):
    page = (request.config.rootpath / "docs" / "findings.md").read_text(encoding="utf-8")
    faults = [outcome for paper in both.papers for outcome in (*paper.findings, *paper.misprints)]
    assert [outcome.id for outcome in faults if f"`{outcome.id}`" not in page] == []


def test_counterexamples_fail_in_plain_arithmetic(both):
    at = values(both.step("cover-constant-42").witness)
    assert 4 * at["m"] * ceil(8 * at["t"] + 2) + 1 > 42 * at["t"] * at["m"]

    # On two points in different classes, each component of f is plus or minus their distance.
    for name in ("grid-rounding", "margin-error-identity"):
        assert sorted(both.step(name).witness["labels"]) == [1, 2]
    rounding, margin = (both.step(name).witness for name in ("grid-rounding", "margin-error-identity"))
    f, alpha = Fraction(rounding["distances"][0][1]), values(rounding["values"])["alpha"]
    assert min(f % alpha, -f % alpha) > alpha / 3
    f, gamma = Fraction(margin["distances"][0][1]), values(margin["values"])["gamma"]
    assert gamma < f < 2 * gamma


def test_the_hoeffding_step_notices_too_strong_a_constant(tmp_path):
    """The step must notice a constant that the exact tails contradict: all 15 signs agree with chance 2^-15."""
    assert exp(-(2**2) * 15 / 5) < 2**-15
    assert altered(tmp_path, BOOLEAN, "hoeffding-for-signs", "*m/8)", "*m/5)").verdict == "refuted"


def altered(folder, paper, name, old, new):
    """The step's outcome in a copy of the paper, where `old` is replaced in that step or else in the definitions."""
    blocks = (files("exactwidth") / "papers" / f"{paper}.claims.toml").read_text(encoding="utf-8").split("[[step]]")
    index = next((i for i, block in enumerate(blocks) if f'id = "{name}"' in block and old in block), 0)
    assert old in blocks[index]
    blocks[index] = blocks[index].replace(old, new)
    copy = folder / "copy.claims.toml"
    copy.write_text("[[step]]".join(blocks), encoding="utf-8")
    (step,) = (step for step in read_target(copy).steps if step.id == name)
    return run_step(step, SECONDS, propose=False)


@pytest.mark.parametrize(
    ("paper", "name", "old", "new", "verdict"),
    [
        (WIDTH, "grid-size", "<= 9*D", "<= 8.999*D", "refuted"),
        (WIDTH, "zero-error-constants", "log2(36*D", "log2(35*D", "refuted"),
        (WIDTH, "lipschitz-with-empty-classes", "2*d(x, z)", "1.99*d(x, z)", "refuted"),
        (WIDTH, "symmetrisation", "<= 2*sum", "<= (1/2)*sum", "refuted"),
        (WIDTH, "swap-count", "2^(m - r(z))", "2^(m - r(z) + 1)", "refuted"),
        (BOOLEAN, "cantelli-in-general", "v + g^2", "v + 2*g^2", "refuted"),
        (BOOLEAN, "error-transfer-in-general", "f_hat[i]) < gamma", "f_hat[i]) <= gamma", "refuted"),
        (BOOLEAN, "cover-constant-42", "42*t*m", "45*t*m", "proved"),
        (BOOLEAN, "log-absorption-18", "18*m", "17*m", "refuted"),
        (BOOLEAN, "committee-uniform-constants", "(864*log2(18*m)", "(863*log2(18*m)", "refuted"),
        (BOOLEAN, "signs-agree", "abs(f - f_hat) <", "abs(f - f_hat) <=", "refuted"),
    ],
)
def test_a_changed_constant_changes_the_verdict(tmp_path, paper, name, old, new, verdict):
    outcome = altered(tmp_path, paper, name, old, new)
    assert (outcome.verdict, outcome.differs) == (verdict, True)


def test_the_tutorial_has_one_slip_and_the_repaired_constant_mends_it(tmp_path, request):
    example = request.config.rootpath / "examples" / "grid-bound.claims.toml"
    text = example.read_text(encoding="utf-8")
    tutorial = (request.config.rootpath / "docs" / "tutorial.md").read_text(encoding="utf-8")
    assert all(step.strip() in tutorial for step in text.split("[[step]]")[1:])

    before = audit(example, timeout=SECONDS, jobs=1).papers[0]
    assert (ids(before.findings), before.theorems[0].open) == ({"grid-points"}, ("grid-points",))
    (mended := tmp_path / example.name).write_text(text.replace("3/r", "4/r"), encoding="utf-8")
    after = audit(mended, timeout=SECONDS, jobs=1)
    assert (after.exit_code, after.papers[0].theorems[0].open) == (0, ())
