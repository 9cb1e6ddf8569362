import threading
from pathlib import Path

import pytest

import exactwidth
from exactwidth.audits import running
from exactwidth.audits.results import Outcome
from exactwidth.audits.steps import Step, ends
from proofs_check import InputError, parse
from proofs_check.notation import to_plain
from proofs_check.results import Result
from proofs_check.runtime import worker

SAMPLE = Path(__file__).with_name("format-1.toml")


@pytest.fixture
def audit(tmp_path):
    def run(*steps, **options):
        path = tmp_path / "p.claims.toml"
        path.write_text("".join(f'[[step]]\nid = "s{n}"\n{step}\n' for n, step in enumerate(steps)))
        return exactwidth.audit(path, **{"timeout": 120, "jobs": 1} | options)

    return run


@pytest.fixture
def scripted(monkeypatch):
    """Stands in for the prover, so that verdicts which depend on its power or on the clock can be tested."""

    def script(verdicts):
        def decide(claim, seconds, up_to, proving):
            verdict, _, evidence = verdicts.get(to_plain(claim.conclusion), "unknown").partition(" by ")
            certificate = {"of": to_plain(claim.conclusion)} if evidence == "certificate" else None
            return Result(verdict, claim, evidence or None, certificate)

        monkeypatch.setattr(running, "decide", decide)

    return script


def test_the_frozen_sample_keeps_its_verdicts():
    result = exactwidth.audit(SAMPLE, timeout=120, jobs=1)
    (paper,) = result.papers
    verdicts = "refuted proved proved refuted checked refuted cited argued argued"
    assert [outcome.verdict for outcome in result] == verdicts.split()
    assert [outcome.id for outcome in paper.findings] == ["ceiling", "one-class"]
    assert [outcome.id for outcome in paper.misprints] == ["sign"]
    assert paper.theorems[0].to_json() == {
        "id": "main",
        "status": "repaired",
        "holding": ["ceiling-with-9", "covers-shrink", "lipschitz"],
        "trusted": ["hoeffding", "measurability"],
        "repaired": {"ceiling": "ceiling-with-9"},
        "open": [],
    }
    assert result.exit_code == 0


def test_each_link_has_its_verdict_and_the_ends_are_tried(audit):
    step = audit('given = "x >= 1"\nclaim = "x <= 3*x <= 2*x < 4*x"').step("s0")
    assert (step.verdict, [link.verdict for link in step.links]) == ("refuted", ["proved", "refuted", "proved"])
    assert (to_plain(step.ends.statement), step.ends.verdict) == ("x < 4*x", "proved")
    assert sorted(step.certificates) == ["ends", "link-1", "link-3"]
    assert exactwidth.verify(step.certificates["link-3"], "2*x < 4*x", given=["x >= 1"]).valid


def test_a_chain_that_holds_has_one_certificate_for_all_of_it(audit):
    step = audit('given = "x >= 1"\nclaim = "x <= 2*x < 4*x"').step("s0")
    assert ([link.verdict for link in step.links], step.ends) == (["proved", "proved"], None)
    assert exactwidth.verify(step.certificates[""], "x <= 2*x < 4*x", given=["x >= 1"]).valid


def test_a_limit_may_name_a_variable_that_one_link_lacks(audit):
    step = audit('int = "m"\nup_to = "m=4"\nclaim = "0 <= 1 <= m^2"').step("s0")
    assert (step.witness, [link.verdict for link in step.links]) == ({"m": "0"}, ["proved", "refuted"])


def test_a_link_about_spaces_keeps_to_the_spaces_of_its_chain(audit):
    """With three classes there are at least three points, although the first link names no classifier."""
    step = audit('over = "graphs"\nmax_points = 3\nclasses = 3\npoint = "x"\nclaim = "3 <= size <= width(x)"').step(
        "s0"
    )
    assert [link.verdict for link in step.links] == ["checked", "refuted"]
    assert len(step.witness["distances"]) == 3


@pytest.mark.parametrize(
    ("first", "second", "verdict", "evidence", "certificates"),
    [
        ("proved by certificate", "proved by certificate", "proved", "certificate", ["link-1", "link-2"]),
        ("proved by certificate", "proved by solver", "proved", "solver", ["link-1"]),
        ("proved by certificate", "checked", "checked", None, ["link-1"]),
        ("proved by certificate", "unknown", "unknown", None, ["link-1"]),
        ("unknown", "undefined", "undefined", None, []),
        ("undefined", "refuted", "refuted", None, []),
    ],
)
def test_a_chain_takes_the_worst_of_its_links(audit, scripted, first, second, verdict, evidence, certificates):
    scripted({"a < b": first, "b < c": second})
    step = audit('claim = "a < b < c"').step("s0")
    assert (step.verdict, step.evidence, sorted(step.certificates)) == (verdict, evidence, certificates)


def test_a_counterexample_to_the_chain_stands_if_its_links_are_unknown(audit, scripted):
    scripted({"a < b < c": "refuted"})
    assert audit('claim = "a < b < c"').step("s0").verdict == "refuted"


@pytest.mark.parametrize(
    ("chain", "expected"),
    [("a <= b < c", "a < c"), ("a == b >= c", "a >= c"), ("a == b == c", "a == c"), ("a > b >= c == d", "a > d"),
     ("a < b > c", None), ("a != b != c", None), ("a < b", None), ("a < b and b < c", None)],
)  # fmt: skip
def test_what_a_chain_says_of_its_ends(chain, expected):
    assert ends(parse(chain)) == (expected and parse(expected))


@pytest.mark.parametrize(
    ("steps", "code"),
    [
        ([("proved", None), ("checked", None)], 0),
        ([("refuted", "refuted"), ("vacuous", "vacuous")], 0),
        ([("refuted", None)], 1),
        ([("vacuous", None)], 1),
        ([("proved", "refuted")], 1),
        ([("checked", "proved")], 1),
        ([("undefined", "refuted")], 1),
        ([("unknown", "refuted"), ("proved", None)], 3),
        ([("unknown", None), ("refuted", None)], 1),
    ],
)
def test_only_expect_sets_the_exit_code(audit, scripted, steps, code):
    scripted({f"x > {n}": verdict for n, (verdict, _) in enumerate(steps)})
    tables = [
        f'claim = "x > {n}"\n' + (f'expect = "{expect}"' if expect else "") for n, (_, expect) in enumerate(steps)
    ]
    result = audit(*tables, 'cited = "Nobody"\nclaim = "0 > 1"')
    assert [outcome.verdict for outcome in result] == [*(verdict for verdict, _ in steps), "cited"]
    assert result.exit_code == code


def test_a_repair_is_proposed_for_a_step_that_has_none(audit):
    wrong = 'given = "t >= 1"\nclaim = "6*t + 3 <= 8*t"'
    result = audit(wrong, wrong, 'repairs = "s1"\nargued = "Use 9."')
    proposal = result.step("s0").proposed_repair
    assert exactwidth.verify(proposal.certificate, "6*t + 3 <= 9*t", given=["t >= 1"]).valid
    assert "9 in place of 8" in result.step("s0").to_json()["proposed_repair"]["description"]
    assert (result.step("s0").verdict, result.step("s1").proposed_repair) == ("refuted", None)


def test_uses_adds_no_hypothesis(audit):
    assert audit('argued = "."\nclaim = "x > 1"', 'uses = "s0"\nclaim = "x > 0"').step("s1").verdict == "refuted"


def test_an_argued_step_that_needs_a_repair_is_a_finding(audit):
    (paper,) = audit('argued = "A gap."', 'argued = "Closed."\nrepairs = "s0"').papers
    assert [outcome.id for outcome in paper.findings] == ["s0"]


def test_only_runs_the_chosen_steps_and_what_a_theorem_needs(scripted):
    scripted({})
    assert [outcome.id for outcome in exactwidth.audit(SAMPLE, only="ceil*")] == ["ceiling", "ceiling-with-9"]
    chosen = {outcome.id for outcome in exactwidth.audit(SAMPLE, only=["main"], jobs=1)}
    assert chosen == {"main", "ceiling", "ceiling-with-9", "covers-shrink", "lipschitz", "hoeffding", "measurability"}
    with pytest.raises(InputError, match="did you mean 'ceiling'"):
        exactwidth.audit(SAMPLE, only="cieling")


def test_a_search_that_is_killed_is_unknown(audit, monkeypatch):
    def late(*arguments, **options):
        raise worker.OutOfTime

    monkeypatch.setattr(worker, "call", late)
    step = audit('over = "graphs"\nmax_points = 3\nclaim = "0 < diam < size"').step("s0")
    assert (step.verdict, step.answer.note) == ("unknown", "the time limit was reached")


def test_two_steps_run_at_once_and_come_back_in_order(monkeypatch):
    both = threading.Barrier(2, timeout=120)

    def run_step(step, timeout, propose):
        both.wait()
        return Outcome(step)

    monkeypatch.setattr(running, "run_step", run_step)
    steps, seen = [Step(str(n), "", "") for n in range(10)], []
    (outcomes,) = running.run_papers([steps], None, 2, lambda done, total: seen.append((done, total)))
    assert ([outcome.step for outcome in outcomes], max(seen)) == (steps, (10, 10))


@pytest.mark.parametrize("options", [{"timeout": 0}, {"timeout": "1"}, {"jobs": 0}, {"target": []}])
def test_bad_arguments(options):
    with pytest.raises(InputError):
        exactwidth.audit(**{"target": SAMPLE} | options)


@pytest.mark.parametrize(
    ("claim", "verdict"), [("n^2 >= n", "checked"), ("n^2 > n", "refuted"), ("n + x^2 > 0", "proved")]
)
def test_a_generalised_check_is_proved_only_if_its_cases_cannot_be_evaluated(tmp_path, claim, verdict):
    steps = f'{{ id = "a", claim = "{claim}", up_to = "n=3" }}, {{ id = "b", generalises = "a", claim = "n > 0" }}'
    (path := tmp_path / "p.toml").write_text(f'int = "n"\ngiven = "n >= 1"\nstep = [{steps}]')
    assert exactwidth.audit(path, only="a", timeout=120, jobs=1).step("a").verdict == verdict
