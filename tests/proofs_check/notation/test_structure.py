"""Claims beyond scalars: what they mean, which sorts they get, and that printing them reads back."""

import json
import random
import re
from pathlib import Path

import pytest

from proofs_check import prove, solve, verify
from proofs_check.errors import InputError
from proofs_check.kernel.sorts import check_sorts
from proofs_check.kernel.terms import Bind, Var, free_variables, map_children, substitute
from proofs_check.notation import flat_names, parse, read_claim, reading, to_latex, to_mathml, to_plain, to_unicode
from proofs_check.notation.printers.spellings import respelt

CASES = Path(__file__).parents[2] / "cases"
SORTS = ("random", "event", "vector", "matrix", "set", "independent", "large")
FIELDS = ("random", "events", "vectors", "matrices", "sets", "integers", "functions")


def rows(text):
    return [tuple(cell.strip() for cell in line.split("  ~~  ")) for line in text.strip().splitlines()]


def words(text):
    return text.split()


def cases(*names):
    lines = [line for name in names for line in (CASES / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()]
    return [json.loads(line) for line in lines]


def options(case):
    sorts = {key: case[key] for key in SORTS if key in case}
    return {"let": case.get("let", ()), "functions": case.get("function", ()), **sorts}


def read(case):
    return read_claim(case["claim"], case.get("given", ()), case.get("int", ()), **options(case))


READ = rows(
    r"""
    \mathbb{E} X^2 \ge (\mathbb{E} X)^2  ~~  expect(X^2) >= expect(X)^2 for random X
    \mathbb{E}X\,\mathbb{E}Y = c \mathbb{E}[XY]  ~~  expect(X)*expect(Y) == c*expect(X*Y) for random X, Y
    \Pr[X \ge t] \le \mathbb{E}[X]/t  ~~  prob(X >= t) <= expect(X)/t for random X
    P(A \cup B) \le P(A) + P(B)  ~~  prob(occurs(A) or occurs(B)) <= prob(occurs(A)) + prob(occurs(B)) for event A, B
    \Pr(A \mid B^c) \ge 0  ~~  prob(occurs(A), given(not occurs(B))) >= 0 for event A, B
    \mathbb{E}[XY \mid X] = X  ~~  expect(X*Y, given(X)) == X for random X, Y
    \mathrm{Var}(X) \ge \operatorname{Cov}[X, Y]  ~~  variance(X) >= covariance(X, Y) for random X, Y
    \mathbb{E}_{x\sim P} x \le \mathbb{E}_{x\sim Q} x  ~~  expect(x for x in law(P)) <= expect(x for x in law(Q))
    \mathbb{1}_A(x) + \mathbb{1}_{B} \le 2  ~~  if(x in A, 1, 0) + if(occurs(B), 1, 0) <= 2 for event B, set A
    \|cx\| = |c| \, \|x\|_1  ~~  norm(c*x, 2) == abs(c)*norm(x, 1) for vector x
    \|Ax\| \le \|A\| \|x\|  ~~  norm(A*x, 2) <= operator_norm(A)*norm(x, 2) for vector x, matrix A
    x^T A y \le ||x||_\infty  ~~  inner(x, A*y) <= norm(x, infinity()) for vector x, y, matrix A
    x x^\top \succeq 0  ~~  succeq(outer(x, x), zero_matrix()) for vector x
    x \cdot y \le \|x\| \|y\|_*  ~~  inner(x, y) <= some_norm(x, 0)*some_norm(y, 1) for vector x, y
    \|x\|_{V^{-1}} \ge 0  ~~  sqrt(inner(x, inverse(V)*x)) >= 0 for vector x, matrix V
    \operatorname{tr}(AB) = \det B  ~~  trace(A*B) == determinant(B) for matrix A, B
    \gamma^T R \le m(1 - \epsilon/2)  ~~  gamma^T*R <= m*(1 - epsilon/2)
    \sum_{i=1}^d v_i^2 = \|v\|^2  ~~  sum(coordinate(v, i)^2 for i in 1..d) == norm(v, 2)^2 for vector v
    \sup_{f \in F} f(x) \ge 0  ~~  sup(at(f, x) for f in F) >= 0 for set F
    \max_{0 \le x \le 1} x^2 = 1  ~~  max(x^2 for x in reals() if 0 <= x <= 1) == 1
    \min_w (w - w_0)^2 = 0  ~~  min((w_ - w_0)^2 for w_ in reals()) == 0
    \arg\min_{x > 0} f(x) > 0  ~~  argmin(f(x) for x in reals() if x > 0) > 0
    \sum_{1 \le i < j \le n} a_{ij} > 0  ~~  sum(sum(a(i, j) for j in 1..n if i < j) for i in 1..n) > 0
    \sum_{k \ge 1} x^{(k)} < 1  ~~  sum(x[k] for k in 1..infinity()) < 1
    |A \setminus B| \le |A|  ~~  size(difference(A, B)) <= size(A) for set A, B
    \int_1^n \frac{dx}{x} > 0  ~~  integral(1/x for x in between(1, n)) > 0
    \lim_{x \to 0^+} x \ln x = 0  ~~  limit(x*ln(x) for x in from_above(0)) == 0
    f''(a) = \frac{d}{dx} x^2  ~~  derivative(f(z) for z in at(a, 2)) == derivative(x^2 for x in at(x, 1))
    \|\nabla f(0)\| \le f(x - \nabla f(x)) + \|x\|  ~~  *at(zero_vector(), 1)*
    a \lesssim b + O(c)  ~~  lesssim(a, b + big_o(c))
    \sin^2 x + \Gamma(x) \ge (x)^+ - x^+  ~~  sin(x)^2 + Gamma(x) >= max(x, 0) - x_plus
    sign + gamma + erf > norm + expect  ~~  sign + gamma + erf > norm + expect
    \hat L(a + b) = V^\pi(s) + \hat L(a)  ~~  L_hat(a + b) == V(pi, s) + L_hat(a)
    \mathcal{H} \ne H  ~~  H_cal != H
    x_1 + x_2 + \dots + x_n \le a_1 \cdots a_{m-1}  ~~  sum(x[i] for i in 1..n) <= prod(a[i] for i in 1..(m - 1))
    x_t + x_{t-1} + \dots + x_0 \le q + q^2 + \dots  ~~  sum(x[i] for i in 0..t) <= sum(q^i for i in 1..infinity())
    f^2(x) \ge \mathbb{E}^2[X]  ~~  f(x)^2 >= expect(X)^2 for random X
    \exists C > 0: x^2 \le C x \quad \forall x > 0  ~~  *any(all(x^2 <= C*x for x in reals() if x > 0) for C*
    \alpha^T K \alpha \ge 0  ~~  inner(alpha, K*alpha) >= 0 for vector alpha, matrix K
    c = \frac12 x^T A x - b^T x  ~~  c == 1/2*inner(x, A*x) - inner(b, x) for vector b, x, matrix A
    \mathbb{E}_t[X] \ge 0  ~~  expect(X, given(history(t))) >= 0 for random X, history
    \sup_{u \in U} (\sup_{w \in U} g(w, v)) > 0  ~~  sup(sup(g(w, v) for w in U) for u in U) > 0 for set U
    \sum_{j > m} j^{-2} < 1  ~~  sum(j^(-2) for j in (m + 1)..infinity()) < 1
    \rm Var(X) \ge 0  ~~  variance(X) >= 0 for random X
    P(A) + Q(A^c) = 1  ~~  prob(occurs(A)) + Q(not occurs(A)) == 1 for event A
    \mathbf{A}\mathbf{B} = \mathbf{B}\mathbf{A}  ~~  A*B == B*A for matrix A, B
    |\vec x \cdot \vec y| \le 1  ~~  abs(inner(x_vec, y_vec)) <= 1 for vector x_vec, y_vec
    \lambda_{\max}(AB) \le \lambda_{\max}(BA)  ~~  lambda_max(A*B) <= lambda_max(B*A) for matrix A, B
    \operatorname{tr}(e^{A+B}) > 0  ~~  trace(\operatorname{exp}(A + B)) > 0 for matrix A, B
    \nabla^2 f(x + y) \succeq 0  ~~  succeq(\nabla^{2} f(x + y), zero_matrix())
    E X^2 \cdot E Y^2 \ge \mathbb{E}(XY)^2  ~~  expect(X^2)*expect(Y^2) >= expect((X*Y)^2) for random X, Y
    \mathbb{E}[T] \le \mathbb{E}[X_T]  ~~  expect(T) <= expect(X_T) for random T, X_T
    \pi(s) + \pi(s + 1) \le |\{a\}|  ~~  pi_(s) + pi_(s + 1) <= size(listed(a))
    \sum_{j>i} a_{ij} > 0  ~~  *for j in range_i if i < j) for i in range_i)*
    \mathbb{E}^\pi[R] \ge \limsup_{n \to \infty} a_n  ~~  *expect(R) >= \operatorname{limsup}*
    \det \begin{pmatrix} a & b \\ c & d \end{pmatrix} > 0  ~~  *determinant(\begin{pmatrix} a & b*
"""
)


@pytest.mark.parametrize(("text", "expected"), READ)
def test_is_read(text, expected):
    check_sorts(claim := read_claim(text))
    assert expected.strip("*") in reading(claim) if expected[0] == "*" else reading(claim) == expected


@pytest.mark.parametrize(
    ("text", "sorts", "column", "parts"),
    [
        (r"x + 1 \ge 0", {"vectors": "x"}, 1, ["`x` is a vector", "--vector"]),
        (r"1 \le \sqrt{A}", {"matrix": "A"}, 13, ["`A` is a matrix", "--matrix"]),
        (r"\|u\| + u > 0", {}, 3, ["`u` is a vector", "--vector"]),
        (r"\Pr[n] \le 1", {"integers": "n"}, 5, ["`n` is a number", "--event n"]),
    ],
)
def test_a_sort_error_names_the_symbol_its_place_and_the_flag(text, sorts, column, parts):
    with pytest.raises(InputError, match=f"at column {column}:") as caught:
        read_claim(text, **sorts)
    assert all(word in str(caught.value) for word in parts)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"\frac{d}{dx} y = 0", "does not show how it depends on x"),
        (r"\int_0^1 f \,dx = f", "does not show its variable"),
        (r"\sum_{x_1 \in S} \sum_{i=1}^n x_i > 0", "one member of a family"),
        (r"1 + 2 + 4 + \dots + n > 0", "not evident"),
        (r"|z|^2 = z^2 \text{ for } z \in \mathbb{C}", "complex"),
        (r"\frac{\partial f}{\partial x}(t) = \frac{\partial f}{\partial y}(t)", "partial derivatives"),
        (r"\frac{\partial}{\partial x_i}(x_i + x_j) = 1", "other members"),
        (r"\nabla_i f(x) = \nabla_j f(x)", "does not show"),
        (r"\int_0^1 u \,dv = u", "does not show"),
        ("max_i (a_i + b_i) == max_i a_i + max_i b_i", "no operator"),
        (r"A_1 \cdots A_n = A_n \cdots A_1", "not evident"),
        (r"|a + \mathrm{i} b| \ge 0", "complex"),
        (r"e^{i \theta} > 0", "imaginary"),
        (r"[x] + [y] = [x + y]", "floor"),
        (r"\int_0^1 W_t \,dW_t = 1/2", "process"),
        (r"x \in \{x_1, \dots, x_n\}", "no range"),
        (r"\|x\| \ge \|y\| \text{ for } x \in \mathbb{R}^d, y \in \mathbb{R}^m", "one dimension"),
    ],
)
def test_hidden_dependence_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read_claim(text)


@pytest.mark.parametrize(
    "text",
    [r"H(X|Y) \le H(X)", r"I(X;Y) \ge 0", r"KL(p\|q) \ge 0", r"\lambda_{\max}(A) \ge 0", "E[XY] <= E[X] + E[Y]"],
)
def test_standard_notions_and_guesses_are_not_refuted_through(text):
    assert read_claim(text).standard
    assert not read_claim(r"\operatorname{diam}(X) \ge 1").standard


@pytest.mark.parametrize(
    "text",
    [
        r"\sup_h L = L",
        r"\max_a Q = \min_a Q",
        r"\max_a Q = \max_s Q",
        r"\max_{a \in [3]} Q(s) = Q(s)",
        r"\sum_{t=1}^2 \Pr[\text{mistake}] = 2 \Pr[\text{mistake}]",
        r"\sum_{i=1}^2 x_{(i)} i = \sum_{i=1}^2 x_i i",
        r"\mathbb{E}_{X,Y}[XY] = \mathbb{E}_X[X] \mathbb{E}_Y[Y]",
        r"(f \ast g)(x) = (f \cdot g)(x)",
        r"f^{-1}(f(x)) \ne x",
        r"\sup_{x \in S} x^+ = \inf_{x \in S} x^+",
        r"\mathbb{1}_A(x - y) = -\mathbb{1}_A(y - x)",
        r"\max\{a_i\} = a_i",
        r"\hat{\mathbb{E}} X^2 \hat{\mathbb{E}} Y^2 = (\hat{\mathbb{E}} X Y)^2",
        r"\mathbb{E}[X] = 1 \text{ for } X \sim \mathrm{Exp}(1)",
        r"\sum_{\mathbf{x} \in S} f(x_1) = |S| f(x_1)",
        r"\mathbb{E}_i[a_i b_i] = a_i \mathbb{E}_i[b_i]",
        r"(A + B)^T = A^T + B^T",
    ],
)
def test_what_hangs_on_something_unsaid_gets_no_verdict(text):
    assert prove(text, timeout=0.5).verdict == "unknown"


@pytest.mark.parametrize(
    ("text", "let", "cause"),
    [
        (r"\sum_{t=1}^2 a_{t+1} = 2 a_{t+1}", "a_{t+1} = a_t + 1", "here t varies"),
        (r"\int_0^1 u \,dx = u", "u = x^2", "has its own x"),
        ("F(X) = 1", r"F(t) = \Pr[X \le t]", "averages over X"),
        ("h(1) = h(2)", r"h(x) = \bar{x}", "does not vary with x"),
    ],
)
def test_a_definition_that_would_lose_a_dependence_is_refused(text, let, cause):
    with pytest.raises(InputError, match=cause):
        read_claim(text, let=let)


def test_a_declaration_reaches_as_far_as_it_should():
    assert read_claim(r"\mathbb{E}[X' Y] = 0", ["Y = X^2"], random="X").random == ("X", "X_prime", "Y")
    assert reading(read_claim(r"f[x + y] = f{(x)}", functions="f")) == "f(x + y) == f(x)"
    assert reading(read_claim(r"\mathbb{E}[X_i X_j] = 0", independent="X")).startswith("expect(X(i)*X(j))")


def test_a_definition_may_have_several_indices_and_arguments():
    claim = read_claim(r"a_{1,2} = \sum_{k=1}^2 f_k(3)", let=["a_{ij} = i - j", r"f_k(x) = k \cdot x"])
    assert reading(claim) == "1 - 2 == sum(k*3 for k in 1..2)"


@pytest.mark.parametrize(
    "text",
    [r"x_{t+1} = x_{1+t}", r"x_i = x_j \text{ if } i = j", r"\chi_A(x) + 1_B \le 2", r"P[A] \le 1", r"x' x \ge 0"],
)
def test_a_true_formula_in_a_rarer_notation_is_not_refuted(text):
    assert prove(text, timeout=0.5).verdict in ("proved", "unknown")


def test_a_power_after_square_brackets_is_proved_under_both_readings():
    assert prove(r"\mathbb{E}[X - m]^2 \ge 0", timeout=60).verdict == "proved"
    assert prove(r"\mathbb{E}[X - m]^2 = 0", [r"\mathbb{E}[X] = m"], timeout=0.5).verdict == "unknown"


def test_the_keys_of_a_witness_are_spelt_as_their_author_wrote_them():
    spellings = {"f_of": "f_{#1}(#2)", "X_hat": r"\hat{X}"}
    assert respelt("f_of(0, (1, 2))", spellings) == "f_{0}((1, 2))"
    assert respelt("(X_hat, Y)", spellings, latex=True) == r"(\hat{X}, Y)"


def test_a_hypothesis_does_not_silently_miss_a_bound_variable():
    with pytest.raises(InputError, match="which the limit binds"):
        read_claim(r"\lim_{n \to \infty} k/n = 0", ["k = n/2"])
    assert "one fixed i" in " ".join(read_claim(r"\sum_{i=1}^n a_i \le n", [r"a_i \le 1"]).warnings)


def test_what_the_text_leaves_unsaid_is_listed():
    assert "i and j run over the same set" in read_claim(r"\sum_i a_i = \sum_j a_j").assumes
    assert read_claim(r"\sum_{i=1}^n X = n X").assumes == ("what does not show i does not vary with it",)
    assert read_claim("P*Q == Q*P").assumes == ("P is a number", "Q is a number")
    assert "A is a number" in read_claim(r"\mathrm{vol}(A + A) = \mathrm{vol}(2A)").assumes
    assert "A is a vector" in read_claim(r"\|A\| \ge 0").assumes


@pytest.mark.parametrize(
    ("text", "echo"),
    rows(r"""
    \sum_i \hat\mu_i \le \sqrt{T}  ~~  ∑_i μ̂_i ≤ √T
    \inf_{x > 0} \hat L(x) \le \int_0^1 t^2 \,dt  ~~  inf_{x > 0} L̂(x) ≤ ∫_0^1 t² dt
    \mathbb{E}_S[\hat L] \le \mathbb{E}_{x \sim P} f(x)  ~~  𝔼_S[L̂] ≤ 𝔼_{x ∼ P}[f(x)]
    \|\nabla f(w)\|_1 \le \operatorname{tr}(A^\top)  ~~  ‖∇f(w)‖₁ ≤ tr(Aᵀ) for vector w, matrix A
    \sup_{h \in \mathcal{H}} L \le 1  ~~  sup_{h ∈ ℋ} L ≤ 1 for set ℋ
    """),
)
def test_the_echo_has_no_name_that_the_reader_made_up(text, echo):
    assert reading(read_claim(text), "unicode") == echo


def test_a_subscript_makes_the_body_random_although_it_stands_outside_too():
    assert read_claim(r"\mathbb{E}_S[\hat L(h)] = \hat L(h)").random
    constant = read_claim(r"\mathbb{E}[c] = c")
    assert not constant.random
    assert "--random c" in constant.warnings[0]


@pytest.mark.parametrize("case", cases("readings"), ids=lambda case: case["id"])
def test_no_verdict_comes_from_a_misreading(case):
    try:
        result = prove(case["claim"], case.get("given", ()), case.get("int", ()), 1, **options(case))
    except InputError:
        assert "proved" in case["never"], "a true formula must be read"
    else:
        assert result.verdict not in case["never"]


@pytest.mark.parametrize("show", [to_plain, to_unicode, to_latex])
def test_a_printed_claim_reads_back_as_itself(show):
    for case in cases("structured", "errata")[::2]:
        claim = read(case)
        sorts = {field: getattr(claim, field) for field in FIELDS}
        again = read_claim(
            show(claim.conclusion), [show(each) for each in claim.given], latex=show is to_latex, **sorts
        )
        assert canonical(again.conclusion) == canonical(claim.conclusion), show(claim.conclusion)
        assert [*map(canonical, again.given)] == [*map(canonical, claim.given)], reading(claim)
        assert read_claim(claim) == claim
        assert "<math" in to_mathml(claim.conclusion)


def canonical(term, depth=0):
    """The term with its bound variables named by their depth."""
    if not isinstance(term, Bind):
        return map_children(term, lambda child: canonical(child, depth))
    scope = [part and substitute(part, {term.variable: Var(f"#{depth}")}) for part in (term.body, term.condition)]
    return Bind(term.kind, f"#{depth}", canonical(term.domain, depth), *(p and canonical(p, depth + 1) for p in scope))


BODIES = words(r"""
    a_{@} a_{@+1}^2 b_{@,k} w^{(@)} \|x_{@}-y\| \langle{x_{@}},y\rangle \mathbb{E}[X_{@}] \Pr[X_{@}>@] \Pr[A_{@}]
    \mathcal{N}(\gamma_{@}) \hat{L}(h_{@}) \frac{1}{@} f_{@}(z) \mathbb{1}\{a_{@}>0\} V^{@}(s) c_{a_{@}} 2^{@}
    \operatorname{diam}(S_{@}) H(X_{@}|Y) \Pr[\text{arm~$@$~wins}] \int_0^{@}u\,du \sup_{u\in{U}}g(u,@) (f\circ{g_{@}})
""")
BINDERS = [r"\sum_{@=1}^n (#)", r"\prod_{@ \in [n]} (#)", r"\max_{1 \le @ \le n} (#)", r"\sum_{@ \in J} (#)"]


def test_renaming_an_index_changes_nothing_and_no_index_comes_unbound():
    rng = random.Random(0)
    for _ in range(150):
        template = rng.choice(BINDERS).replace("#", " + ".join(rng.sample(BODIES, 2)))
        if "text" in template:  # Words are part of a shape, so only their binding is compared.
            term = parse(template.replace("@", "i'"))
            assert "i_prime" in to_plain(term.body)
            continue
        term, *others = (parse(template.replace("@", index)) for index in ("i", "i'", "i_1", "{i^*}", r"\ell", "j"))
        assert all(canonical(other) == canonical(term) for other in others), template
        assert len(re.findall(r"\bi\b", to_plain(term.body))) == template.partition(" (")[2].count("@")


#: Each group is one shape. Those in a group are synonyms, which docs/notation.md lists.
SHAPES = r"""
    x \mathit{x} | X | \mathbf{x} \boldsymbol{x} | \mathcal{X} | \mathscr{X} | \mathfrak{x} | \mathbb{X} |
    \mathrm{x} | \hat{x} \widehat{x} | \bar{x} \overline{x} | \tilde{x} | \hat{\mathbf{x}} \mathbf{\hat{x}} |
    \hat{\bar{x}} | x' x^{\prime} | x'' | x^* x^\star x^\ast | x_* | x_\times | x^+ | x_+ | x^- | x^\dagger |
    x_{\max} x_{max} | x_1 | x_{12} | x_{1,2} | x^{(1)} | x_i | x_{ij} x_{i,j} | x_{i_j} | x_{i+1} | (x_i+1) | x_i^*
    x^*_i | x_{i^*} | x_{i'} | x'_i x_i' | x_{\mathrm{ij}} | x_{prime} | x_{hat} | \mathcal{N}(x) | \mathcal{N}[x] |
    \mathcal{N}(x,i) | \mathcal{N}(x;i) | \mathcal{N}(x|i) \mathcal{N}(x\mid{i}) | \mathcal{N}_i(x) |
    \mathcal{N}(x_i) | \mathcal{N}([0,1]) | \mathcal{N}((0,1)) | \mathcal{N}(\{0,1\})
"""


def test_formulas_that_differ_on_the_page_get_one_term_only_as_synonyms():
    rng = random.Random(0)
    shapes = [words(group) for group in re.split(r"\s\|\s", SHAPES)]
    spellings = [(number, text) for number, group in enumerate(shapes) for text in group]
    pairs = [rng.sample(spellings, 2) for _ in range(600)]
    pairs += [[(number, group[0]), (number, text)] for number, group in enumerate(shapes) for text in group]
    for (one, left), (other, right) in pairs:
        sides = parse(f"{left} = {right}", latex=True).sides
        assert (sides[0] == sides[1]) == (one == other), (left, right)


def test_flat_names_still_name_their_quantities():
    claim = read_claim(r"\mathbb{E}[X] + \|x\| \ge \operatorname{diam}(S)", ["E_X > 1", "norm_x > diam_S"])
    assert [to_plain(each) for each in claim.given] == ["expect(X) > 1", "norm(x, 2) > diam_S"]
    assert set(flat_names(claim)) == {"E_X", "norm_x"}
    assert solve(r"\mathbb{E}[X] + 1 \le 3", "E_X", timeout=60).condition == "E_X <= 2"


def test_a_certificate_about_flat_names_matches_the_claim_with_its_structure():
    certificate = prove("E_X + norm_x >= 1", ["E_X >= 1", "norm_x >= 0"], timeout=60).certificate
    given = [r"\mathbb{E}[X] \ge 1", r"\|x\| \ge 0"]
    assert verify(certificate, r"\mathbb{E}[X] + \|x\| \ge 1", given)
    assert not verify(certificate, r"\mathbb{E}[Y] + \|x\| \ge 1", given)


def test_what_is_solved_for_stays_visible_and_is_no_random_variable():
    claim = read_claim(r"\Pr[X > t] + \mathcal{N}(t) \le 1", fixed="t")
    assert reading(claim) == "prob(X > t) + N(t) <= 1 for random X"


def test_reports_show_the_authors_own_spelling():
    claim = read_claim(r"\sum_{i=1}^n \|\mathbf{w}^{(i)}\| \le D_{\mathrm{KL}}(\hat p \| q) + (f \circ g)")
    assert all(part in reading(claim, "latex") for part in (r"\boldsymbol{w}^{(i)}", r"\hat p \| q", r"f \circ g"))
    assert "(p̂ ‖ q) + (f ∘ g)" in reading(claim, "unicode")


@pytest.mark.parametrize("sign", ["cup", "cap"])
def test_a_small_sign_with_limits_is_the_big_one(sign):
    small, big = (read_claim(rf"\Pr[\{name}_{{i=1}}^n A_i] \le \Pr[B \{sign} C]") for name in (sign, f"big{sign}"))
    assert small == big


def test_an_expression_may_be_a_member_of_an_order():
    assert read_claim(r"3n + 5 \in O(n)") == read_claim(r"3n + 5 = O(n)")
    assert read_claim(r"n \ln n \in \Omega(n)") == read_claim(r"n \ln n = \Omega(n)")
    with pytest.raises(InputError):
        read_claim(r"Q \in O(n)")


@pytest.mark.parametrize(("one", "other"), [("h", "h'"), ("u_1", "u_2"), ("h", "h^*")])
def test_a_second_variable_with_the_same_letter_is_bound_too(one, other):
    claim = read_claim(rf"\sup_{{{one} \in S, {other} \in S}} ({one} - {other}) \ge 0")
    assert free_variables(claim.conclusion) == ("S",)
