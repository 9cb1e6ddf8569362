"""The import paths that the manual of release 0.1 showed."""

from proofs_check.kernel.polynomials import atom, lift
from proofs_check.notation import parse, to_latex, to_plain
from proofs_check.prover.engine import goals
from proofs_check.search.goals import Step


def test_they_still_lead_to_the_same_things():
    assert Step is goals.Step
    assert lift(atom("real", name="x"), 2) == lift(atom("real", name="x")) ** 2
    assert (to_plain(parse("a<=b")), to_latex(parse("a<=b"))) == ("a <= b", r"a \le b")
