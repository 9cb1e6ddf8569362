"""Which facts reach a link. Each text that proves a link has a twin, in which the same formula is no fact."""

import pytest

STEP = r"\[ a + c \le b + c. \]"


@pytest.mark.parametrize(
    "text",
    [
        r"Suppose that $a \le b$. Then STEP",
        r"We have \[ a \le b. \] Hence STEP",
        r"We have \[ a \le d = e_1 \le b. \] Hence STEP",
        r"If $a \le b$, then STEP",
        r"We get \[ a + c \le b + c, \] since $a \le b$.",
        r"We get STEP The last inequality holds because $a \le b$.",
        r"\begin{lemma} Let $a \le b$. Then all is well. \end{lemma} \begin{proof} We have STEP \end{proof}",
        r"\begin{lemma}\label{l} Let $a \le b$. Then all is well. \end{lemma} \section{Proofs}"
        r"\begin{proof}[Proof of Lemma \ref{l}] We have STEP \end{proof}",
        r"\begin{proof} We have \begin{equation}\label{e} a \le b. \end{equation} \end{proof} By \eqref{e}, STEP",
        r"\[ a \le b \iff a + c \le b + c \]",
        "Then\n% exactwidth: given a \\le b\nSTEP",
    ],
)
def test_a_fact_in_force_proves_the_link(links, text):
    link = links(text.replace("STEP", STEP))[-1]
    assert link.status == "proved"
    assert len(link.uses) == 1


@pytest.mark.parametrize(
    "text",
    [
        r"We will show that $a \le b$. We have STEP",
        r"We do not have $a \le b$. Yet STEP",
        r"Either $a \le b$ or $c = 0$. Then STEP",
        r"The event $a \le b$ is rare. We have STEP",
        r"If $a \le b$, we are done. Otherwise we have STEP",
        r"We get STEP Hence $a \le b$.",
        r"We get \[ a + c \le b + c, \] so that $a \le b$.",
        r"\begin{proof} Suppose that $a \le b$. \end{proof} We have STEP",
        r"\begin{proof} Suppose that $a \le b$. That is easy. Now suppose that $c > 1$. Then STEP \end{proof}",
        r"\begin{lemma} Let $a \le b$. Then all is well. \end{lemma} We have STEP",
        r"\begin{lemma}\label{l} We have $a \le b$. \end{lemma} \begin{proof} By Lemma \ref{l}, STEP \end{proof}",
        r"\begin{itemize} \item Suppose that $a \le b$. \item We have STEP \end{itemize}",
        r"\section{One} We have $a \le b$. \section{Two} We have STEP",
    ],
)
def test_what_is_no_fact_or_is_out_of_scope_proves_nothing(links, text):
    assert links(text.replace("STEP", STEP))[-1].status == "open"


def test_a_link_does_not_use_a_later_line_even_if_it_cites_it(links):
    first, _ = links(rf"By \eqref{{e}}, {STEP} Hence \begin{{equation}}\label{{e}} a \le b. \end{{equation}}")
    assert first.status == "open"


def test_two_lemmas_do_not_prove_each_other(links):
    found = links(
        r"\begin{lemma}\label{one} We have $a \le b$. \end{lemma}"
        r"\begin{proof} By Lemma \ref{two}, \[ a + 2 \le b + 2. \] \end{proof}"
        r"\begin{lemma}\label{two} We have $a + 1 \le b + 1$. \end{lemma}"
        r"\begin{proof} By Lemma \ref{one}, \[ a + 3 \le b + 3. \] \end{proof}"
    )
    assert [link.status for link in found] == ["open", "open"]


def test_a_repeated_line_is_no_proof_of_itself(links):
    assert [link.status for link in links(f"We have {STEP} Recall that {STEP}")] == ["open", "premise"]


def test_a_definition_is_unfolded_at_other_arguments(links):
    definition, step = links(r"Define \[ h(u) = u^2 - u. \] Then \[ h(x + 1) = x^2 + x. \]")
    assert (definition.status, step.status) == ("definition", "proved")
    assert [use.latex for use in step.uses] == ["h(u) = u^2 - u"]


def test_a_new_definition_hides_the_old_one_and_what_was_said_of_it(links):
    text = r"Let $s = 2x$. We have $s \le y$. Now let $s = 3x$. Then \[ s + x = 4x \] and \[ 3x \le y. \]"
    assert [link.status for link in links(text)] == ["proved", "open"]


def test_only_a_quantified_variable_takes_other_values(links):
    step = r"Then \[ f(2y) + 1 \le 2y + 1. \]"
    assert links(rf"Suppose that $f(x) \le x$ for all $x$. {step}")[-1].status == "proved"
    assert links(rf"Suppose that $f(x) \le x$. {step}")[-1].status == "open"


def test_the_range_of_a_quantifier_must_be_met(links):
    text = r"Suppose that $f(x) \le x$ for all $x \ge 5$. Let $y \ge %d$. Then \[ f(y) + 1 \le y + 1. \]"
    assert [links(text % least)[-1].status for least in (6, 4)] == ["proved", "open"]


def test_an_induction_hypothesis_is_not_taken_for_the_next_step(links):
    assert links(r"Assume that $a_t \le t$. Then \[ a_{t+1} + 1 \le t + 2. \]")[-1].status == "open"


def test_a_cited_lemma_is_instantiated_under_its_hypotheses(links):
    lemma = r"\begin{lemma}\label{l} Let $x \ge 1$. Then $f(x) \le x^2$. \end{lemma}"
    text = lemma + r" Let $y > 0$. By Lemma \ref{l}, \[ f(%s) - 1 \le (%s)^2 - 1. \]"
    assert [links(text % (at, at))[-1].status for at in ("y + 1", "y/2")] == ["proved", "open"]


def test_words_give_properties(links):
    step = r"Then \[ f\left(\frac{x + y}{2}\right) \le \frac{f(x) + f(y)}{2}. \]"
    assert links(rf"Let $f$ be a convex function. {step}")[-1].status == "proved"
    assert links(rf"Let $f$ be a non-convex function. {step}")[-1].status == "open"


def test_facts_that_contradict_each_other_prove_nothing(links):
    assert links(r"We have $a + 1 \le b$. We also have $2b \le 2a$. Then \[ a^2 \le b. \]")[-1].status != "proved"


def test_a_proof_names_only_the_facts_that_it_needs(links):
    link = links(r"Suppose that $a \le b$, $b \le c$, $c \le d$ and $a \le 7$. Then \[ 2a \le 2c. \]")[-1]
    assert sorted(use.latex for use in link.uses) == [r"a \le b", r"b \le c"]


def test_positivity_is_assumed_and_shown_unless_the_text_gives_a_range(links):
    step = r"we have \[ x \le x + t. \]"
    link = links(f"Now {step}")[-1]
    assert (link.status, link.assumes) == ("proved", ("t > 0",))
    assert links(rf"For every $t \in \mathbb{{R}}$ {step}")[-1].status != "proved"


@pytest.mark.parametrize("link", [r"x y > 0", r"|x| \le x", r"a \le b"])
def test_no_side_condition_is_the_link_itself(links, link):
    assert links(rf"We have \[ {link}. \]")[-1].status != "proved"


@pytest.mark.parametrize(
    "text",
    [
        r"It is false that FACT. Then STEP",
        r"Without assuming FACT, we have STEP",
        r"For example, FACT in one model. We have STEP",
        r"We repeat until FACT. At every step, STEP",
        r"We will see below that FACT. First, STEP",
        r"The desired inequality is \[ a \le b. \] Here STEP",
        r"We have FACT. To see this, note that STEP",
        r"We have FACT, because STEP",
        r"If FACT, there is nothing to prove. Hence STEP",
        r"If FACT we stop; otherwise STEP",
        r"If $y > 5$, then \[ a \le b. \] In general, STEP",
        r"We have \[ a \le b \] whenever $y > 5$. In general, STEP",
        r"We have \[ a \le b \quad (y > 5). \] Hence STEP",
        r"We have \[ a \le b \quad \text{if $y$ is even}. \] Hence STEP",
        r"We have \[ y > 5 \implies a \le b. \] Hence STEP",
        r"\begin{proof} Suppose that FACT. Then $y < 0$, a contradiction. Hence STEP \end{proof}",
        r"\begin{lemma} The output satisfies FACT. \end{lemma} \begin{proof} We have STEP \end{proof}",
        r"\begin{lemma} (a) If FACT, all is well. \end{lemma} \begin{proof} For the second part, STEP \end{proof}",
        r"\subsection{The easy case} Assume FACT. \subsection{The rest} We have STEP",
    ],
)
def test_denials_goals_and_closed_cases_prove_nothing(links, text):
    assert links(text.replace("FACT", r"$a \le b$").replace("STEP", STEP))[-1].status != "proved"


def test_a_line_outlives_its_case_under_that_condition(links):
    text = r"If $y > 5$, then \[ a \le b. \] In general little is known. Now let $y > %d$. Then " + STEP
    assert [links(text % least)[-1].status for least in (6, 4)] == ["proved", "open"]


def test_a_new_range_for_a_letter_does_not_hide_recent_lines(links):
    text = r"Let $x = 2z$. Now fix $x > 0$. We have \[ g(x) \le x. \] For $x > 1$, \[ g(x) + 1 \le x + 1. \]"
    assert links(text)[-1].status == "proved"


@pytest.mark.parametrize(
    ("words", "status"),
    [("We have", "proved"), ("For some $i$ we have", "open"), (r"Let $i \ge 5$. We have", "open")],
)
def test_a_free_index_runs_through_a_sum_unless_it_is_confined(links, words, status):
    assert links(rf"{words} $x_i \le 1$. Hence \[ \sum_{{i=1}}^n x_i \le n. \]")[-1].status == status


def test_a_line_is_carried_under_a_supremum(links):
    text = r"We have \[ f(h) \le g(h) + c. \] Hence \[ \sup_{h \in H} f(h) \le \sup_{h \in H} g(h) + c. \]"
    assert links(text)[-1].status == "proved"


@pytest.mark.parametrize(
    "text",
    [
        r"For every $h$, $\mathbb{E}[L(h)] \le 1$. Hence \[ \mathbb{E}[L(\hat h)] \le 1. \]",
        r"For every $h \in H$, with probability $1/2$, $L(h) \le 1$. Hence \[ \sup_{h \in H} L(h) \le 1. \]",
        r"We have \[ a = O(n), \quad b = O(n). \] Hence \[ 2a = 2b. \]",
        r"Let $u = x^2$. Then \[ \int_0^1 u \, dx = u. \]",
        r"Choose $x$ with $f(x) = x^2$. Then \[ f(y) + 1 = y^2 + 1. \]",
        r"Define $f(x) = x$ for $x \le 1$. Then \[ f(10) + 1 = 11. \]",
        r"Assume $x \le 1$. Then \[ 2x \le 2 \quad \forall x. \]",
        r"We have \[ x \le 1 \iff x \le 2. \]",
        r"We have \[ (1 + \theta)^3 \ge 1 + 3\theta \quad \text{for all real } \theta. \]",
        r"Let $G = \sum_{t=1}^T g_t$. Then \[ \sum_{t=1}^T g_t \ge |G|. \]",
        r"If $t = 1$, define $y_t = 2 x_t$. In general \[ y_t + x_t = 3 x_t. \]",
        r"We have \[ 0 \le f(x) + f(y). \]",
        r"Let $c = a - b$ and $x \le y$. Then \[ c x \le c y. \]",
        r"Let $\sigma \in \{-1, 1\}$. Then \[ \sigma + 1 = 2. \]",
        r"The gradient of $f$ is $L$-Lipschitz. Then \[ |f(x) - f(y)| \le L \|x - y\|. \]",
        r"Let $z$ be a complex number. Then \[ |z|^2 = z^2. \]",
    ],
)
def test_a_fact_is_not_stretched_beyond_what_it_says(links, text):
    assert links(text)[-1].status != "proved"


@pytest.mark.parametrize(
    ("words", "step"),
    [
        (r"Let $\ell : H \times Z \to [0, 1]$.", r"\ell(h, z)^2 \le \ell(h, z)"),
        (r"Let $x^*$ be a minimizer of $f$.", r"f(x^*) - f(y) \le 0"),
        (r"Let $u$ be a unit vector.", r"\langle u, x \rangle \le \|x\|"),
        (r"Let $p$ be a distribution on $[K]$.", r"\sum_{i=1}^K p_i (a_i + c) = \sum_{i=1}^K p_i a_i + c"),
        (r"Let $X$ have mean $\mu$ and variance $v$.", r"\mathbb{E}[X^2] = v + \mu^2"),
        (r"Take a function $f$ that is $L$-Lipschitz.", r"f(x) - f(y) \le L \|x - y\|"),
        (r"Define \[ R(h) = |h(x) - y|. \]", r"2 R(\hat h) = 2 |\hat h(x) - y|"),
        (r"Let $u = x^2$.", r"\int_0^1 3 u \, dx = 1"),
        (r"All logarithms are base 2.", r"\log 8 = 3"),
    ],
)
def test_a_step_is_proved_with_these_words_and_not_without(links, words, step):
    assert [links(rf"{text} Then \[ {step}. \]")[-1].status == "proved" for text in (words, "")] == [True, False]


@pytest.mark.parametrize(
    "parts",
    [
        r"(i) If $x > 1$, then $f(x) \le 0$. (ii) If $x < 0$, then $g(x) \ge 5$.",
        r"\begin{itemize} \item If $x > 1$, then $f(x) \le 0$. \item If $x < 0$, then $g(x) \ge 5$. \end{itemize}",
    ],
)
def test_a_part_of_a_lemma_is_cited_under_its_own_condition(links, parts):
    lemma = rf"\begin{{lemma}}\label{{l}} Let $x \in \mathbb{{R}}$. {parts} \end{{lemma}}"
    steps = [rf"{lemma} Let $y {range_}$. By Lemma~\ref{{l}}, \[ f(y) \le 1. \]" for range_ in ("> 2", "> -2")]
    assert [links(step)[-1].status == "proved" for step in steps] == [True, False]


@pytest.mark.parametrize(("words", "proved"), [("", True), (r"We can write any $u \in [0, 2]$ as a mean.", False)])
def test_a_case_ends_where_its_variable_is_free_again(links, words, proved):
    text = rf"For $u = 2$, we have \[ f(2) = 5. \] {words} Since $f$ is nice, \[ u^2 + v = 4 + v. \]"
    assert (links(text)[-1].status == "proved") is proved
