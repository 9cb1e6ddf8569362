import pickle

import pytest

from exactwidth.review.deciding import decide_task
from exactwidth.review.planning import Plan
from exactwidth.review.results import Outcome
from exactwidth.review.suspicion.edits import KINDS, edits
from proofs_check.kernel.logic.statements import indicator
from proofs_check.kernel.terms import Compare, Op, Var, rational, subterms


@pytest.mark.parametrize(
    ("slip", "mended"),
    [
        (r"(a + b)^2 = a^2 - 2ab + b^2", r"(a + b)^2 = a^2 + 2ab + b^2"),
        (r"\half (4x + 2) = 3x + 1", r"\half (4x + 2) = 2x + 1"),
        (r"(3x + 1)^2 = 17x^2 + 6x + 1", r"(3x + 1)^2 = 9x^2 + 6x + 1"),
        (r"x^3 \cdot x^2 = x^6", r"x^3 \cdot x^2 = x^5"),
        (r"1 + x \geq e^x", r"1 + x \leq e^x"),
        (r"\half + b u + b (u - 2v) = \half + b(u - v)", r"\half + b u + b (u - 2v) = \half + 2b(u - v)"),
        (r"\half (x+y)^2 - xy = x^2 + y^2", r"\half (x+y)^2 - xy = \frac{x^2 + y^2}{2}"),
        (r"\sqrt{ab} \sqrt{c} + \half = \half + abc", r"\sqrt{ab} \sqrt{c} + \half = \half + \sqrt{abc}"),
    ],
)
def test_a_slip_is_suspect_and_its_repair_is_an_edit_of_the_source(links, slip, mended):
    (link,) = links(rf"We have \[ {slip}. \]")
    assert link.status == "suspect"
    assert link.witness
    assert link.repair.latex == mended == slip.replace(link.repair.old, link.repair.new)
    assert links(rf"We have \[ {mended}. \]")[0].status == "proved"


@pytest.mark.parametrize(
    "step",
    [r"f(x) + 1 = f(y) + 1", r"x^2 \le x", r"2 a + b = 2 a", r"x^2 = 2x + 3", r"\ln 2 = 0.693"],
)
def test_a_link_that_a_missed_fact_would_explain_is_only_open(links, step):
    assert links(rf"We have \[ {step}. \]")[0].status == "open"


def test_an_open_link_has_a_marker_that_settles_it(links):
    step = r"\[ c + \exp(a + b) \le c + \exp(a + d). \]"
    marker = links(f"We have {step}")[0].marker
    assert links(f"We have\n{marker}\n{step}")[0].status == "proved"


def test_a_marker_silences_a_suspect(links):
    assert links("We have\n% exactwidth: checked modulo 4\n\\[ (a + b)^2 = a^2 - 2ab + b^2. \\]")[0].status == "open"


SLIP_THEN_USE = "We have \\[ (a + b)^2 = a^2 + 3ab + b^2. \\]\nHence \\[ (a + b)^2 + c \\ge 3ab + c + a^2. \\]"


def test_no_proof_rests_on_a_suspect_link(links):
    slip, later = links(SLIP_THEN_USE)
    assert slip.status == "suspect"
    assert later.status != "proved"


def test_one_line_gets_the_status_that_it_has_in_the_whole(links):
    assert links(SLIP_THEN_USE, at=[("paper.tex", 3)]) == links(SLIP_THEN_USE)[1:]


def test_a_task_keeps_its_key_when_lines_move_and_loses_it_when_a_fact_changes(manuscript):
    def task(text):
        plan = Plan(manuscript(text + r" Then \[ a + 1 \le 3. \]"), 60)
        return plan.of(plan.sites[-1]).work

    first = task(r"Let $a \le 2$.")
    assert first.key == task("Some words.\n\n" + r"Let $a \le 2$.").key != task(r"Let $a \le 4$.").key
    outcome = decide_task(pickle.loads(pickle.dumps(first)))  # noqa: S301
    assert outcome.status == "proved"
    assert Outcome.from_json(outcome.to_json()) == outcome


@pytest.mark.parametrize(
    "text",
    [
        r"We have \[ \sum_{i=1}^n (a_i + b_i) = \sum_{i=1}^n a_i + \sum_{i=2}^n b_i. \]",
        r"We have \[ a \le b / 2 + c. \] Rearranging, \[ 2a - c \le b. \]",
        r"Let $x > 0$. We have \[ (a + x) - (b - x) + x^2 = a - b + 2x. \]",
    ],
)
def test_a_wrong_range_a_miscopied_line_and_a_lost_term_are_suspect(links, text):
    link = links(text)[-1]
    assert (link.status, bool(link.repair)) == ("suspect", True)


@pytest.mark.parametrize(
    "text",
    [
        r"We have \[ \log 1024 = 10. \]",
        r"Let $C$ be a universal constant. Then \[ C n + C n \le C n. \]",
        r"This would give \[ 1 \le 0, \] a contradiction.",
        r"We have \[ \mathbb{E}[(X + c)^2] = \mathbb{E}[X^2] + c^2. \]",
        r"We have \[ x + 1000 \epsilon^2 \le x + \epsilon. \]",
        r"\begin{proof} By contradiction, suppose that $g(n) > 1$. We obtain \[ x^2 + 2 < 2x. \] \end{proof}",
        r"We have \[ u = s_i^2 x_i + y = x_i + y. \]",
        r"We have \[ u = \|v\|^2 \langle v, x \rangle + y = \langle v, x \rangle + y. \]",
        r"We have \[ u \le C n + 2 C \sqrt{n} \le C n. \]",
        r"Let $c > 0$. An arm is dropped in two ways: \[ r + c < \tau - c, \] \[ r - c > \tau + c. \]",
        r"Let $\Delta = |r - \tau|$. For a good arm, \[ u \ge r - \Delta \ge \tau. \]",
        r"Here \[ X \ge 1. \] In general \[ u \le \Pr[X \ge 1] \le e^{-t^2}. \]",
        r"By symmetry \[ \int_{-M}^{M} t \, p(t) \, dt = 0. \]",
        r"At the optimum \[ (x + y)^2 - x^2 - y^2 + 2xy = 0. \]",
        r"We have \[ m \ge f(x) + g(x) < \infty. \]",
        r"Let $r > 0$. Then \[ h(u, v) \le r \implies 3 (u - v)^2 < r. \]",
        r"We have \[ g(p) \le h(p) \iff 1 - 2u + u^2 \le 1 - u \iff u^2 \le u. \]",
        r"We have \[ G(t) = 0 \iff (t + 1)^2 = t^2 + 3t + 1. \]",
        r"""\begin{lemma} \begin{itemize} \item If $w < 1$, then $a$ falls. \item Conversely, if $w > 1$, it rises.
        \end{itemize} \end{lemma} \begin{proof} For the first part, we have \[ w - 1 \le 0. \] \end{proof}""",
    ],
)
def test_a_convention_or_a_likely_fact_raises_no_alarm(links, text):
    assert "suspect" not in {link.status for link in links(text)}


@pytest.mark.parametrize(
    ("odd", "plain"),
    [
        (r"u \le v \ge w \le z", r"u \le v \le w \le z"),
        (r"u = \sum_{i=1}^n f_i = \sum_{i=2}^n g_i", r"u = \sum_{i=1}^n f_i = \sum_{i=1}^n g_i"),
        (r"u \le \sum_{i=1}^n f_i \le \sum_{i=2}^n g_i", r"u \le \sum_{i=2}^n f_i \le \sum_{i=1}^n g_i"),
        (r"u = v = \sum_{i=1}^n g_n", r"u = v = \sum_{i=1}^n g_i"),
        tuple(rf"u + g(z) + 2 f(x) = v + g(z) + {k} f(x) = w + g(z) + 2 f(x)" for k in (3, 2)),
    ],
)
def test_the_shape_of_a_chain_shows_a_slip_that_no_fact_explains(links, odd, plain):
    assert [links(rf"We have \[ {chain}. \]")[1].status for chain in (odd, plain)] == ["suspect", "open"]


def test_a_lost_distance_is_suspect_beside_a_distance_to_a_set(links):
    setting = r"Let $(X, d)$ be a metric space, $S \subseteq X$ and $c > 0$. Then "
    link = links(setting + r"\[ u + d(x, y) \le d(y, S) + c + d(x, y) + c = d(y, S) + 2c. \]")[-1]
    assert link.status == "suspect"
    assert link.witness["x"] != link.witness["y"]
    assert link.witness["d(u,v)"] == "abs(u - v)"


def test_a_witness_takes_what_has_no_exact_value_as_an_unknown(links):
    part = r"\int_{-\infty}^x p(y) \, dy"
    link = links(rf"Suppose that $f'(x) = 2 {part}$. Then \[ 3 f'(x) + 1 = 3 {part} + 1. \]")[-1]
    assert link.status == "suspect"
    assert any(name.startswith(r"\int") for name in link.witness)


def test_an_equation_that_is_a_line_does_not_rewrite_itself_away(links):
    (link,) = links(
        r"Let $\sum_{x \in S} p(x) = 1$ and $\sum_{x \in S} q(x) = 1$. Then"
        r"\[ 1 - \sum_{y \in S} \min(p(y), q(y)) = \sum_{y \in S} \max(p(y), q(y)). \]"
    )
    assert link.status == "suspect"


def test_no_repair_makes_a_count_of_a_fraction(links):
    found = links(
        r"Let $\alpha \in (0, 1)$ and let $Z_i, R_i$ be random variables. We have \[ u = \mathbb{E}[\sum_{i=1}^N R_i]"
        r"+ \alpha \mathbb{E}[\sum_{i=1}^N R_i Z_i] = \mathbb{E}[\sum_{i=1}^N R_i]. \]"
    )
    assert found[-1].status == "open"


def test_a_line_that_is_a_sum_is_summed_over_its_free_index(links):
    found = links(
        r"We have $\sum_{i=1}^N g_{t,i} w_{t,i} \le 0$. Hence"
        r"\[ u \le 1 + \sum_{i=1}^N \sum_{t=1}^T g_{t,i} w_{t,i} \le 1. \]"
    )
    assert found[-1].status == "proved"


def test_two_opposite_cases_do_not_pin_a_variable(links):
    found = links(r"Suppose that $x \le b$. For $x \ge b$, we have \[ 2x = x + b. \]")
    assert found[-1].status != "proved"


def test_no_repair_changes_the_one_or_the_zero_of_an_indicator():
    link = Compare((indicator(Compare((Var("x"), Var("y")), ("<=",))), Var("d")), (">=",))
    parts = (part for edit in edits(link, (), KINDS, ()) for part in subterms(edit.link))
    assert {part.args[1:] for part in parts if isinstance(part, Op) and part.name == "if"} == {
        (rational(1), rational(0))
    }
