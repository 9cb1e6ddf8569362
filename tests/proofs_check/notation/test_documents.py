"""Displays cut into links, and links read in the context of their document."""

import pickle
import random
import re

import pytest

from proofs_check.kernel.sorts import check_sorts
from proofs_check.kernel.terms import Bind, subterms
from proofs_check.notation import reading, to_latex, to_plain, to_unicode
from proofs_check.notation.documents import NotationError, Survey, compare, names, read_link, split_display


def rows(text):
    return [tuple(cell.strip() for cell in line.split("  ~~  ")) for line in text.strip().splitlines()]


def outline(latex):
    """Each statement as `joint: chain [conditions]`."""
    parts = []
    for each in split_display(latex).statements:
        conditions = "".join(f" [{condition.latex}]" for condition in each.conditions)
        parts.append(f"{each.joint}{':' * bool(each.joint)}{each.formula.latex}{conditions}")
    return " / ".join(parts)


SPLIT = rows(r"""
    a &\le b \\ &\quad + c && \text{(by A)} \\ &= d.  ~~  a \le b + c = d
    a &= b && \text{rewrite it} \\ &\le c \quad \text{since } x > 0  ~~  a = b \le c
    a &= b \\ & \quad (1 + c) \\ &\le d  ~~  a = b (1 + c) \le d
    a = b \\ (1 + c)  ~~  a = b (1 + c)
    (1 + b) \\ a \le a \quad \sqrt{c}  ~~  (1 + b) a \le a \sqrt{c}
    a = b \\ f(x) \\ \le c  ~~  a = b / f (x) \le c
    a &\le b \\ c &\le d  ~~  a \le b / c \le d
    a &= b & c &= d  ~~  a = b / c = d
    & a \le b \\ \iff & c \le d  ~~  a \le b / iff:c \le d
    a = b, \quad \text{where } b := c  ~~  a = b / where:b := c
    \forall x, y \in S, \quad x \le y  ~~  x \le y [x, y \in S]
    x_t \le 1, \quad t = 1, \dots, T  ~~  x_{t} \le 1 [t = 1, \dots, T] / beside:t = 1, \dots, T
    x \le 1 \ \forall x > 0 \\ \le 2  ~~  x \le 1 \le 2 [x > 0] / beside:x > 0
    a \wedge b \le c \text{ and } c \le d  ~~  a \wedge b \le c / and:c \le d
    a &\le \left( b \right. \\ &\left. + c \right) \overset{(i)}{=} d  ~~  a \le (b + c) = d
    \Pr[a \le b] = |c| \lVert d \rVert  ~~  \operatorname{Pr} [a \le b] = \lvert c\rvert \lVert d\rVert
""")

READ = rows(r"""
    x_{t+1} = x_t - \eta g_t  ~~  x[t + 1] == x[t] - eta*g[t] for integer t
    x^{k+1} = x^k/2  ~~  x[k + 1] == x[k]/2 for integer k
    \log 2m \le 1/2m  ~~  ln(2*m) <= 1/(2*m)
    1/2 \|x\|^2 \le \log n \, T  ~~  1/2*norm(x, 2)^2 <= ln(n)*T for vector x
    \mathbb{E}[N_k(T)] \le 1  ~~  expect(N(k, T)) <= 1 for random N
    \mathbb{E} e^{\lambda X} \le 1  ~~  expect(e^(lambda*X)) <= 1 for random X
    s^{(k) \top} y = 1  ~~  inner(s[k], y) == 1 for integer k, vector s, y
    f + f(x + y) \le 1  ~~  f + f_of(x + y) <= 1
    (I - A)(I + A) = B  ~~  (identity() - A)*(identity() + A) == B for matrix A, B
    w_i^{t+1} \le w_i^t \lambda_i^t  ~~  w(i, t + 1) <= w(i, t)*lambda[i]^t for integer i
    \operatorname{tr} AB \le \nu[f]  ~~  trace(A*B) <= nu(f) for matrix A, B
    \mathrm{Gain}_t = \mathrm{Gain}_{t-1} (1 + r)  ~~  Gain[t] == Gain[t - 1]*(1 + r) for integer t
    \ln c \prod_{i=1}^2 a_i \le |\mathcal{H}|  ~~  ln(c*prod(a[i] for i in 1..2)) <= size(H_cal) for set H_cal
    \min_{\mathbf{u}} 1 + \|\mathbf{u}\| > 0  ~~  min(1 + norm(u_bf, 2) for u_bf in vectors()) > 0
    \ln n \ln m = p(1 - p)  ~~  ln(n)*ln(m) == p*(1 - p)
    U - U(x + y) = U(x)  ~~  U - U_of(x + y) == U_of(x)
    \min_w f(w) + w^2 \le 1  ~~  min(f(w) + w^2 for w in reals()) <= 1
    \max_a Q(a) - Q(a) \ge 0  ~~  max(Q(a) for a in reals()) - Q(a) >= 0
    \sum |w_j| \le \sum_1^n w_j  ~~  sum(abs(w[j]) for j in 1..n) <= sum(w[j] for j in 1..n) for integer n
    x \Delta s = s \Delta x  ~~  x*Delta_s == s*Delta_x
    Regret_T \le \pi(a) + 2\pi  ~~  Regret[T] <= pi_(a) + 2*pi for integer T
    \mathbb{E}[X] \le X  ~~  expect(X) <= X for random X
    \mathbb{E}[x_{t+1}] \le x_t  ~~  expect(x[t + 1]) <= x[t] for integer t, random x
    \mathbb{E}_{S \sim D^m} \hat L(h) = L(h)  ~~  expect(L_hat(h)) == L(h) for random L_hat
    2^{m}.4 + a.(b) \le .5  ~~  2^m*4 + a*b <= 0.5
    M^2 (a b) = M  ~~  M^2*(a*b) == M
    \pi_i [w_i]_+ \le 1  ~~  pi_[i]*max(w[i], 0) <= 1 for integer i
    n/\log(k) (a + b) = \log^{-1}(k)  ~~  n/ln(k)*(a + b) == ln(k)^(-1)
    f(x^k) \le f(x^k)  ~~  f(x[k]) <= f(x[k]) for integer k
    \sum_{t \le T} a_t = \sum_{s < T} a_s  ~~  sum(a[t] for t in 1..T) == sum(a[s] for s in 1..(T - 1)) for integer T
    \sum_j a_j = \sum_{i=0}^n a_i  ~~  sum(a[j] for j in 0..n) == sum(a[i] for i in 0..n) for integer n
    \sum_i x_i \le \|x\|  ~~  sum(coordinate(x, i) for i in 1..dimension()) <= norm(x, 2) for vector x
    x_i \le \|\mathbf{x}\|  ~~  coordinate(x_bf, i) <= norm(x_bf, 2) for integer i, vector x_bf
    h(x) = \sum_i x_i  ~~  h(x) == sum(coordinate(x, i) for i in 1..dimension()) for vector x
    h''(a) = h'(a)  ~~  derivative(h(z) for z in at(a, 2)) == derivative(h(z) for z in at(a, 1))
    cov(X, Y) = 0  ~~  covariance(X, Y) == 0 for random X, Y
    \mathbb{E}_{h \sim \rho} F(R(h, S)) \ge 0  ~~  expect(F(R(h, S))) >= 0 for random h
    \mathbb{E}[X \mid \text{the past}] = 0  ~~  expect(X, given(history(\text{ the past }))) == 0 for random X, history
    \inf_{q(0) = 1} q(x) \le 1  ~~  inf(at(q, x) for q in reals() if at(q, 0) == 1) <= 1
    \hat\mu^k \le \mu^{a_t} + \|w^t\|  ~~  mu_hat[k] <= mu(a[t]) + norm(w[t], 2) for integer k, t, vector w
    \frac{\mathbf{d}^\top u}{\mathbf{d}^\top v} = 1  ~~  inner(d_bf, u)/inner(d_bf, v) == 1 for vector d_bf, u, v
    \Pi_{i=1}^2 a_i = \Sigma_{i \in [2]} a_i  ~~  prod(a[i] for i in 1..2) == sum(a[i] for i in 1..2)
    \sum_{\{i \in S : a_i > 0\}} a_i > 0  ~~  sum(a(i) for i in S if a(i) > 0) > 0 for set S
    \sup_{\|w\| \le B_w} \|w\| = B_w  ~~  sup(norm(w_, 2) for w_ in vectors() if norm(w_, 2) <= B(w)) == B(w)
    [x^2]_{x=0}^{1} = t^2 \big|_{t=1}  ~~  1^2 - 0^2 == 1^2
    2 [f(x)) + 1] = 1  ~~  2*(f(x) + 1) == 1
    \mathbb{E}[f(X)]] = 1  ~~  expect(f(X)) == 1 for random X
    p_t(i) \le \|p_t\|  ~~  coordinate(p[t], i) <= norm(p[t], 2) for integer i, t, vector p
    \mathbb{E}[X ; X > t] \le 1  ~~  expect(X*if(X > t, 1, 0)) <= 1 for random X
    \delta_h^k \le H^2(P, Q)  ~~  delta(h, k) <= H(P, Q)^2
    \|\bar x^t - y\| \le 1  ~~  norm(x_bar[t] - y, 2) <= 1 for integer t, vector x_bar, y
    \max_{(s, a) \in S \times A} N(s, a) = 1  ~~  max(max(N(s, a) for a in A) for s in S) == 1 for set A, S
    \langle f, g \rangle_{\mathcal H} \le \|f\|_{\mathcal H}  ~~  inner(f, g) <= norm(f, 2) for vector f, g
    \langle x, y \rangle_2 \le \langle A, B \rangle_F  ~~  inner(x, y) <= inner(A, B) for vector A, B, x, y
    u^* v \le \|u\| \|v\|  ~~  inner(u, v) <= norm(u, 2)*norm(v, 2) for vector u, v
    (AB)^* x = B^* A^* x  ~~  transpose(A*B)*x == transpose(B)*transpose(A)*x for vector x, matrix A, B
    V^{\pi^k}(s) \le 2\pi^k  ~~  V(pi_[k], s) <= 2*pi^k for integer k
    \frac{S}{\mu} + \mu (Q)^2 \le w^e  ~~  S/mu + mu*Q^2 <= w_e
    \mathbb{P}(\hat r \ge r) \le \mathbb{E} |X|^p  ~~  prob(r_hat >= r) <= expect(abs(X)^p) for random X, r_hat
    \Pi_K (x - g) = y  ~~  Pi(K, x - g) == y
    (\mathcal{T} Q)(s) = \mathcal{T} Q(s)  ~~  T_cal(Q)(s) == T_cal(Q)(s)
    \log_+ x \le \#\{i \in S : x > i\}  ~~  max(ln(x), 0) <= size(set(i for i in S if x > i)) for set S
    \sum_{y^n \in S} p(y^n) = 1  ~~  sum(p(y_2) for y_2 in S) == 1 for set S
    q(s)[j] = 1  ~~  q(s)[j] == 1
""")

#: A link, one of its facts, and how the link is read beside it.
BESIDE = rows(r"""
    \beta \|x\|/2 + 1 \ge 0  ~~  \|\beta\| \le 1  ~~  beta*norm(x, 2)/2 + 1 >= 0
    b W = b (1 + g w)  ~~  \langle b, W \rangle = \|w\|  ~~  b*W == b*(1 + g*w)
    \sum_i a_i = \sum_{i=1}^n b_i  ~~  \sum_{i=1}^t c_i = 1  ~~  sum(a[i] for i in 1..n) == sum(b[i] for i in 1..n)
    f'(a) \le 1  ~~  |f'| \le f(0)  ~~  derivative(f(z) for z in at(a, 1)) <= 1
    f(x - \nabla f(x)) = 0  ~~  f(y) \le 2 f  ~~  f_of(x - derivative(f_of(z) for z in at(x, 1))) == 0
    (A + 1) x = b  ~~  \|A x\| \le \operatorname{tr} A  ~~  (A + 1*identity())*x == b
""")


@pytest.mark.parametrize(("latex", "expected"), SPLIT)
def test_a_display_is_cut_into_statements(latex, expected):
    assert outline(latex) == expected


def test_a_link_knows_its_place_and_one_bad_side_costs_only_its_own_links():
    latex = r"a &\le b \\ &= \mystery{c} \\ &< d \\ &\ge e^2 \quad \text{with high probability}"
    (statement,) = split_display(latex).statements
    assert [(latex[link.start : link.end], link.row) for link in statement.links] == [
        (r"\le", 0), ("=", 1), ("<", 2), (r"\ge", 3),
    ]  # fmt: skip
    assert statement.qualifier == "with high probability"
    first, second, third, last = statement.links
    for link in (second, third):
        with pytest.raises(NotationError, match="mystery") as caught:
            read_link(link.formula)
        assert caught.value.offset == latex.index(r"\mystery")
    assert reading(read_link(compare(first.left, "<=", last.right)).claim) == "a <= e^2"


@pytest.mark.parametrize("latex", ["a = \ufffd", "f(\ufffd) = 1", r"\Pr[\ufffd] = 1", r"a \approx b", r"a = \cdots"])
def test_what_is_uncertain_or_inexact_is_unread(latex):
    with pytest.raises(NotationError):
        read_link(latex)


@pytest.mark.parametrize(("latex", "expected"), READ)
def test_a_link_is_read(latex, expected):
    assert reading(read_link(latex).claim) == expected


@pytest.mark.parametrize(("latex", "fact", "expected"), BESIDE)
def test_a_fact_informs_the_link_but_never_makes_nonsense_of_it(latex, fact, expected):
    assert to_plain(read_link(latex, [fact]).claim.conclusion) == expected


def test_draws_in_one_subscript_come_one_after_the_other():
    one, other = r"\mathbb{E}_{(x, y) \sim D}", r"\mathbb{E}_{h \sim \rho}"
    link = rf"{one} {other} [y h(x)] = \mathbb{{E}}_{{(x, y) \sim D, h \sim \rho}} [y h(x)]"
    left, right = read_link(link).claim.conclusion.sides
    assert left == right


def test_an_inner_product_with_a_subscript_is_not_the_one_beside_it():
    link = read_link(r"\langle f, g \rangle_{\mathcal H} = \langle f, g \rangle").claim.conclusion
    assert link.sides[0] != link.sides[1]


def test_an_expectation_at_a_step_needs_no_brackets():
    left, right = read_link(r"\mathbb{E}_t \|g\|^2 = \mathbb{E}_t [\|g\|^2]").claim.conclusion.sides
    assert left == right


@pytest.mark.parametrize(
    ("law", "body", "same"), [("D", "f(z_i)", True), ("Q", "f(z_i)", False), ("D", "f(z_i, z_j)", False)]
)
def test_a_member_is_drawn_with_its_sample_if_nothing_else_of_that_shows(law, body, same):
    link = rf"\mathbb{{E}}_{{S \sim D^m}} [{body}] = \mathbb{{E}}_{{z_i \sim {law}}} [{body}]"
    left, right = read_link(link).claim.conclusion.sides
    assert (left == right) == same


@pytest.mark.parametrize("rest", [r"C \sum_{i=1}^n g(x, i)", r"\max_z g(x, z)", r"\mathbb{E}_{y \sim P(x)} y"])
def test_a_minimum_covers_a_later_operator_that_holds_its_variable(rest):
    assert isinstance(read_link(rf"\min_x f(x) + {rest} \le 1").claim.conclusion.sides[0], Bind)


@pytest.mark.parametrize("fact", [r"A x \le b", r"x \ge 0", r"x \in \{0, 1\}^n"])
def test_a_vector_is_bounded_entry_by_entry(fact):
    ((stated,),) = read_link(r"\|A x - b\| \le \operatorname{tr} A", [fact]).facts
    assert to_plain(stated).startswith("all(coordinate(")


@pytest.mark.parametrize(
    "rest", [r"\int_0^1 g(x) dx", r"\lim_{x \to 0} x", "x^* + x'", r"2 (\mathrm{Var}_{x \sim P} x)"]
)
def test_a_minimum_ends_before_a_term_in_which_its_letter_is_another_name(rest):
    assert not isinstance(read_link(rf"\min_x f(x) + {rest} \le 1").claim.conclusion.sides[0], Bind)


@pytest.mark.parametrize(
    ("latex", "names"),
    [
        (r"\mathbb{E}[r(s_t, a_t) \mid s_0 = s] = V(s)", ("a", "s_seq")),
        (r"\mathbb{E}[\|x_t - x^*\| + Z] \le \|x_0 - x^*\|", ("Z", "x")),
        (r"\mathbb{E}[T_i(n)] \le T", ("T_of",)),
    ],
)
def test_a_process_is_random_beside_its_start_or_the_constant_of_its_letter(latex, names):
    assert read_link(latex).claim.random == names


def test_the_words_of_an_event_are_no_remark():
    assert not split_display(r"p = \mathbb{P}(\text{it rains today})").remarks


def test_a_constraint_may_stand_before_the_variable():
    assert read_link(r"\min_{A x = b, x \ge 0} c^\top x \le 1").claim.conclusion.sides[0].variable == "x"


def test_the_size_of_a_sample_does_not_vary_under_a_supremum():
    assert "1/n*sum" in to_plain(read_link(r"\sup_f \frac1n \sum_{i=1}^n h(x_i) \le 1").claim.conclusion)


def test_a_pair_that_is_drawn_makes_only_its_members_random():
    assert read_link(r"m x \le c y", [r"(x, y) \sim D"]).claim.random == ("x", "y")


def test_what_bounds_a_probability_is_not_random():
    claim = read_link(r"\Pr[X \ge x] = \Pr[X - x \ge 0]", [r"\Pr[X \ge x] \le e^{-x}"]).claim
    assert claim.random == ("X",)


@pytest.mark.parametrize(
    "latex",
    [
        r"\sum_{n=1}^N (a_1 + \cdots + a_n) = N (a_1 + \cdots + a_n)",
        r"\max_{j \in [3]} \Pr[\text{it is bad}] = \Pr[\text{it is bad}]",
        r"\sup_{x' \in S} \nabla^2 f(x') = \nabla^2 f(x')",
        r"\sup_{x_1 \in S} \begin{pmatrix} x_1 & 0 \end{pmatrix} = \begin{pmatrix} x_1 & 0 \end{pmatrix}",
        r"\sum_{t=1}^T \mathbf{x_t + y_t} = 0",
        r"\sum_{t=1}^T \mathrm{Reg(t)} = 0",
        r"\int f \,d\mu = f",
        r"\mathbb{E}_P[X] = \mathbb{E}_Q[X]",
        r"\mathbb{E}_S \mathbb{E}_\sigma [\hat R(h)] = \mathbb{E}_\sigma [\hat R(h)]",
    ],
)
def test_what_may_depend_on_a_bound_variable_shows_it(latex):
    binder = next(node for node in subterms(read_link(latex).claim.conclusion) if isinstance(node, Bind))
    assert re.search(rf"\b{binder.variable}\b", to_plain(binder.body))


def test_two_indices_of_a_bracket_are_no_product():
    assert "i*j" not in reading(read_link(r"(A B)_{ij} = (A B)_{ji}").claim)


@pytest.mark.parametrize(
    "latex", [r"\tilde O(n) = \tilde O(n)", r"p(y = 1) = p(y = 2)", r"f \circ g = g \circ f", r"\frac{dL}{dw} = 0"]
)
def test_what_need_not_be_equal_gets_two_terms(latex):
    claim = read_link(latex).claim
    assert claim.conclusion.sides[0] != claim.conclusion.sides[1]
    assert "derivative" not in reading(claim)


@pytest.mark.parametrize("latex", [row[0] for row in READ])
def test_a_formula_reads_the_same_from_its_spelling(latex):
    (link,) = split_display(latex).links
    assert read_link(link.formula.latex).claim == read_link(link.formula).claim


@pytest.mark.parametrize("words", [r"\text{if $y$ is even}", r"\text{for } n \text{ large}", r"\text{otherwise}"])
def test_a_condition_in_words_is_kept(words):
    assert split_display(rf"a &\le b \quad {words} \\ c &\le d").statements[0].qualifier


def test_a_rectangular_matrix_is_never_taken_to_be_invertible():
    survey = Survey()
    survey.add(r"X \in \mathbb{R}^{n \times d}", 0)
    assert read_link(r"X X^\top = I", [r"X^\top X = I"], survey.near(1)).facts == ((),)
    assert "inverse" not in reading(read_link(r"X (X^\top X)^{-1} X^\top = I", context=survey.near(1)).claim)
    assert "inverse" in reading(read_link(r"X (X^\top X)^{-1} X^\top = I").claim)


def test_a_guess_is_noted():
    assert read_link(r"a/2b \le 1").guesses
    assert not read_link(r"a/(2b) \le 1").guesses
    assert read_link(r"\log x \le x").assumes == ("log is the natural logarithm",)


def test_facts_share_the_links_scope_and_an_unreadable_one_costs_only_itself():
    facts = [r"0 < a, b < 1", r"\mystery > 0", r"x_1, \dots, x_n > 0", r"w \in \mathbb{R}^d", r"k = 1, \dots, n"]
    read = read_link(r"a x_k \le \|w\|", facts)
    assert [[to_plain(term) for term in fact] for fact in read.facts] == [
        ["0 < a", "0 < b", "a < 1", "b < 1"], [], ["all(x[i] > 0 for i in 1..n)"], [], ["1 <= k <= n"],
    ]  # fmt: skip
    assert (read.claim.vectors, read.claim.integers) == (("w",), ("d", "k", "n"))


def test_the_nearest_evidence_settles_a_symbol():
    survey = Survey()
    for position, latex in [(0, r"c : X \to Y"), (0, r"u \in \mathbb{R}^d"), (100, "2c + 1"), (100, "u > 0")]:
        survey.add(latex, position)
    survey.declare("M", "matrix", 0)

    def near(position, latex):
        return reading(read_link(latex, context=survey.near(position)).claim)

    assert (near(5, "c(a + b) = 1"), near(105, "c(a + b) = 1")) == ("c(a + b) == 1", "c*(a + b) == 1")
    assert (near(5, "v = 2u"), near(105, "v = 2u")) == ("v == 2*u for vector u, v", "v == 2*u")
    assert "matrix" in near(5, "MN = NM")
    context = pickle.loads(pickle.dumps(survey.near(5).about(names("v = 2u"))))  # noqa: S301
    assert reading(read_link("v = 2u", context=context).claim) == near(5, "v = 2u")


def test_a_sort_from_afar_gives_way_where_it_does_not_fit():
    survey = Survey()
    for latex in (r"M \subseteq S", r"i \in \mathbb{R}^d", r"z \in \mathbb{C}"):
        survey.add(latex, 0)
    assert reading(read_link(r"3M + 1 \le a_i", context=survey.near(9)).claim) == "3*M + 1 <= a[i] for integer i"
    with pytest.raises(NotationError, match="complex"):
        read_link("z^2 = |z|^2", context=survey.near(9))


SCRAPS = re.split(r"\s+", r"""
    ( ) [ ] { } \{ \} | \| \mid ^ _ ' , ; : . + - / = < \le & \\ \quad 0 1 x i t A T d e \pi \frac \left( \right)
    \right. \sum \sum_i \sup_x \int \int_0^1 dx \lim_{n\to\infty} \nabla \partial \mathbb{E} \mathbb{E}_{x\sim D} \Pr
    \mathbb{1} \langle \rangle ^\top \in \subseteq \cup \bigcup_i \sim \forall \exists \dots \circ \iff \text{for}
    \text{if} \log \text{a~$j$} \mathbb{R}^d \begin{cases} \end{cases} \begin{pmatrix} \end{pmatrix} \hat \min \arg
    \operatorname{tr} O
""".strip())  # fmt: skip


def test_damaged_displays_are_read_well_sorted_or_refused():
    rng, texts, read = random.Random(0), [row[0] for row in SPLIT + READ], 0
    texts += [r"\mathbb{E}_{(x,y) \sim D}[\ell(h, x) \mid y] \le \sup_{\|v\|=1} v^\top A v + \int_0^1 f'(t)\,dt"] * 8
    for _ in range(1200):
        parts = re.findall(r"\\[A-Za-z]+|.", rng.choice(texts))
        for _ in range(rng.randint(1, 3)):
            at = rng.randint(0, len(parts))
            parts[at : at + rng.choice([0, 0, 1, 2])] = [rng.choice(SCRAPS), " "]
        survey = Survey()
        survey.add(text := "".join(parts), 0)
        for statement in split_display(text).statements:
            for link in statement.links:
                try:
                    claim = read_link(link.formula, statement.conditions, survey.near(0)).claim
                except NotationError:
                    continue
                check_sorts(claim)
                read += all(show(claim.conclusion, dict(claim.spellings)) for show in (to_latex, to_unicode))
    assert read > 300
