"""What formulas mean, and which are refused. The cases in notation.jsonl are model-labelled."""

import json
from pathlib import Path

import pytest
import sympy

from proofs_check.errors import InputError
from proofs_check.notation import parse, to_plain
from proofs_check.notation.sympy_terms import to_sympy

CASES = (Path(__file__).parents[2] / "cases" / "notation.jsonl").read_text(encoding="utf-8").splitlines()


def rows(text):
    return [tuple(cell.strip() for cell in line.split("  ~~  ")) for line in text.strip().splitlines()]


READ = rows(r"""
    2**3**2 - -x^2  ~~  2^(3^2) - (-x^2)
    2m + b d + (a)(b) + x^2y  ~~  2*m + b*d + a*b + x^2*y
    2e-3 + .5 + 2e + 2e - 3  ~~  0.002 + 0.5 + 2*e + 2*e - 3
    2^-x*y + a/b/c + a/b*c  ~~  2^(-x)*y + a/b/c + a/b*c
    lambda*N*E*I*eps = gamma  ~~  lambda*N*E*I*eps == gamma
    ln(m)^2 + log_2(n) + ln m + n!  ~~  ln(m)^2 + log2(n) + ln(m) + factorial(n)
    not x > 0 and y < 1 or z != 2  ~~  not (x > 0) and y < 1 or z != 2
    x > 0 => x^3 > 0  ~~  not (x > 0) or x^3 > 0
    x!=0 and x' < x^*  ~~  x != 0 and x_prime < x_star
    sum(a[i]*b[j] for i in 1..k for j in 1..i)  ~~  sum(sum(a[i]*b[j] for j in 1..i) for i in 1..k)
    sum(s[1] for s in tuples(0..1, m) if s[2] > 0)  ~~  sum(s[1] for s in tuples(0..1, m) if s[2] > 0)
    2⌈3D/α⌉ + 1 ≤ 9D/α  ~~  2*ceil(3*D/alpha) + 1 <= 9*D/alpha
    ½ε²m ≥ ln²(2/δ)  ~~  1/2*epsilon^2*m >= ln(2/delta)^2
    √(2πn)·(n/e)ⁿ ≤ n!  ~~  sqrt(2*pi*n)*(n/e)^n <= factorial(n)
    γᵢ² + x₁ + ε_max + p̂ + x′ + e⁻ˣ  ~~  gamma_i^2 + x_1 + epsilon_max + p_hat + x_prime + e^(-x)
    ∑ᵢ₌₁ⁿ xᵢ² ≠ 1/√n  ~~  sum(x[i]^2 for i in 1..n) != 1/sqrt(n)
    𝑚𝑛 ≥ 𝛼µ∆ + |ℋ| + 𝒩(X, γ/6)  ~~  m*n >= alpha*mu*Delta + abs(H) + N_X_gamma_over_6
    x ∈ [0, 1)  ~~  0 <= x < 1
    \frac12 x + \frac1n + \frac a2 + \dfrac\alpha2 + {a \over b}  ~~  1/2*x + 1/n + a/2 + alpha/2 + a/b
    {n \choose k}^2 + \binom nk + (2n)!  ~~  binomial(n, k)^2 + binomial(n, k) + factorial(2*n)
    mn\ell + n2^n3^n + 1{,}000 + 10\,000  ~~  m*n*ell + n*2^n*3^n + 1000 + 10000
    \log_{10} x + \log_e x + \log_b x + \log_2^2 n  ~~  log10(x) + ln(x) + ln(x)/ln(b) + log2(n)^2
    \ln\ln n + \ln x^2 + \ln n! + \ln{(2m)}y  ~~  ln(ln(n)) + ln(x^2) + ln(factorial(n)) + ln(2*m)*y
    \ln\frac{2}{\delta} \cdot m + \exp\{-x\} + \mathrm{e}^x  ~~  ln(2/delta)*m + exp(-x) + e^x
    \ln n/n + \ln n/\ln\ln n  ~~  ln(n)/n + ln(n)/ln(ln(n))
    \sqrt[3]{x} + \sqrt2 + \sqrt{x}y  ~~  x^(1/3) + sqrt(2) + sqrt(x)*y
    \big||x|-|y|\big| \le 2|a||b|  ~~  abs(abs(x) - abs(y)) <= 2*abs(a)*abs(b)
    \left|x\right| z \lvert y\rvert  ~~  abs(x)*z*abs(y)
    a[b+c]\left\{ a + b \right\}^2 + w[1]  ~~  a*(b + c)*(a + b)^2 + w[1]
    \min(a,b) + \max\{a,b,c\} + (a \vee 1) + (x-1)_+  ~~  min(a, b) + max(a, b, c) + max(a, 1) + max(x - 1, 0)
    x'' + \theta^\star + \hat{\mu}_n + {\bar x}^2_1  ~~  x_prime_prime + theta_star + mu_hat_n + x_bar_1^2
    x_{\max} + d_{\mathrm{VC}} + x_{i,j} + x_{t+1} + \pi_1  ~~  x_max + d_VC + x_i_j + x_t_plus_1 + pi_1
    \sum_{i=0}^d {m \choose i} + 1  ~~  sum(binomial(m, i) for i in 0..d) + 1
    \sum\limits^T_{t=1} (x_{t+1} - x^2_t)  ~~  sum(x[t + 1] - x[t]^2 for t in 1..T)
    \sum_{i=1}^n a_i \sum_{i=1}^n b_i  ~~  sum(a[i] for i in 1..n)*sum(b[i] for i in 1..n)
    \sum_{i=1}^n\sum_{j<i<3} 1  ~~  sum(sum(1 for i in (j + 1)..(3 - 1)) for i in 1..n)
    \sum_{\substack{i=1\\ i\neq j}}^n x_i  ~~  sum(x[i] for i in 1..n if i != j)
    \sum_{s \in \{0,1\}^m} s_1  ~~  sum(s[1] for s in tuples(0..1, m))
    \prod_{i\in[k]} \frac{\gamma_i}{2}  ~~  prod(gamma[i]/2 for i in 1..k)
    \max_{1\le i\le k}|a_i| \ge a_1 + a_k  ~~  max(abs(a[i]) for i in 1..k) >= a[1] + a[k]
    \sum_{i=1}^k n_i = n  ~~  sum(n_seq[i] for i in 1..k) == n
    a_i > 0, \; \forall i = 1,\dots,k  ~~  all(a[i] > 0 for i in 1..k)
    \forall i \in \{1,2,\ldots,k\}: a_i > 0  ~~  all(a[i] > 0 for i in 1..k)
    \mathcal{N}(X,\gamma/6,d) - \mathcal N\left(X,\frac{\gamma}{6},d\right)  ~~  N_X_gamma_over_6_d - N_X_gamma_over_6_d
    L_D(h) + \Pi_{\mathcal H}(2m) + p_1(1 - p_1)  ~~  L_D_h + Pi_H_2_times_m + p_1*(1 - p_1)
    \operatorname{VC-dim}(H) + D_{\mathrm{KL}}(p \| q)  ~~  VC_dim_H + D_KL_p_norm_q
    \mathbb{E}[X^2] \ge \mathbb{E}[X]^2  ~~  expect(X^2) >= expect(X)^2
    \Pr_{S\sim D}(\text{bad event}) + \|w\|_2^2 + {\rm diam}(X)  ~~  prob(occurs(happens(S))) + norm(w, 2)^2 + diam_X
    \mathbb{1}\{x>0\} + \mathbf{1}_{x>1}  ~~  if(x > 0, 1, 0) + if(x > 1, 1, 0)
    \begin{cases} x, & x \ge 0,\\ -x, & x<0. \end{cases}  ~~  if(x >= 0, x, -x)
    x \not= 0 \text{ and } y \nleq 0  ~~  x != 0 and y > 0
    a &\le b \\ &\le c \\ & \quad - d \\ &= f.  ~~  a <= b <= c - d == f
    a &\le b \\ c &\le d, \\ -c &\le 1  ~~  a <= b and c <= d and -c <= 1
    \alpha &= b & c &= d  ~~  alpha == b and c == d
    a &\le& b \nonumber\\[2pt] &<& c \label{x} \tag{3}  ~~  a <= b < c
    a &\le b && \text{(by A)} \\ &\overset{(a)}{\le} c \quad \text{by Lemma~\ref{x}}  ~~  a <= b <= c
    a &\le \left( b \right. \\ &\quad \left. + c \right) d  ~~  a <= (b + c)*d
    \[\begin{array}{rcl} a &\le& b \\ &<& c \end{array}\]  ~~  a <= b < c
    \underbrace{a+b}_{\le 1} + \textcolor{red}{c} + {(a+b)}^2  ~~  a + b + c + (a + b)^2
""")

REFUSED = rows(r"""
    1/2m  ~~  .../(2*...) or (.../2)*...
    x/2(a+b)  ~~  can be read as
    1/\sqrt{2}m  ~~  can be read as
    \ln 2m  ~~  ln(2*...) or ln(2)*...
    \ln m \ln n  ~~  can be read as
    \ln 1/\delta  ~~  ln(1/...) or ln(1)/...
    \ln m/\delta  ~~  can be read as
    \ln|H|/\delta  ~~  can be read as
    ln(m)²  ~~  can be read as
    √x²  ~~  can be read as
    √n/2  ~~  can be read as
    \ln^{-1} x  ~~  an inverse
    \frac{a}{b}^2  ~~  whole fraction
    2\frac12  ~~  mixed number
    \frac{df}{dx}  ~~  derivative
    \alpha^23  ~~  takes only `2`
    \alpha^-1  ~~  takes only `-`
    \alpha^2^3  ~~  double superscript
    e^2x  ~~  belong to the exponent
    2e-3 \le x  ~~  power of 10
    1 − x ≤ e−x  ~~  superscript was lost
    ε2 ≤ 1  ~~  lost in pasting
    x ≤ y   (3.2)  ~~  equation's number
    θ* − θ  ~~  star
    3 4  ~~  side by side
    max(1,000)  ~~  separators
    n!!  ~~  factorial
    n!=n(n-1)!  ~~  factorial
    |a|b|c|  ~~  paired in two ways
    {a+b}^2  ~~  braces do not show
    2{a+b}  ~~  braces do not show
    \ln{a+b}  ~~  braces do not show
    \phi + \varphi  ~~  both shapes
    ln(x) \le x  ~~  write \ln
    alpha \le 1  ~~  write \alpha
    \Sigma_{i=1}^n x_i  ~~  write \sum
    \sum_{i=1}^n a_i + b_i  ~~  after the end of the sum
    \prod_{i=1}^k a_i b  ~~  inside or outside
    sum(x_i for i in 1..k)  ~~  write x[i]
    1 + 3 + \cdots + n  ~~  dots
    \tilde{\mathcal{O}}\left(n\right)  ~~  name the constant
    a \approx b  ~~  not an exact relation
    a \pm b  ~~  two formulas
    gamma(x)  ~~  --function gamma
    Sqrt(x)  ~~  did you mean `sqrt`
    binomial(n)  ~~  takes 2 arguments
    sqrt(x, y)  ~~  takes one argument
    \eps > 0  ~~  if it is a macro
    \alpha \le 5 % of x  ~~  comment
    x \le y \text{ almost surely}  ~~  words in a formula
    x \le y \quad \text{(for large $n$)}  ~~  words in a formula
    x \overset{d}{=} y  ~~  may change the sign
    x^2 \ge x, \quad x \ge 1  ~~  comma
    \alpha \quad b  ~~  wide space
    a \le b \\ -c \le d  ~~  continue the last one
    a &\le b \\ & c  ~~  where a statement is needed
    \begin{cases} 1 & x > 0 \\ 0 & x < 0 \end{cases}  ~~  cover every point
    \left(\begin{array}{c} n \\ k \end{array}\right)  ~~  not supported
    x := y  ~~  --let
    (x > 0) + 1  ~~  where a number is needed
    all(x for i in 1..k)  ~~  where a statement is needed
    x + x[1]  ~~  both as a sequence and as a number
    sum(s for s in tuples(0..1, m))  ~~  is a tuple
    sum(i[1] for i in 1..k)  ~~  is an index
    (x + 1  ~~  never closed
    x + 1)  ~~  closes nothing
    x @ y  ~~  U+0040
""")


@pytest.mark.parametrize("case", [json.loads(line) for line in CASES], ids=range(len(CASES)))
def test_labelled_formulas(case):
    if "ambiguous" in case:
        with pytest.raises(InputError):
            parse(case["text"])
    else:
        read, meant = parse(case["text"]), parse(case["plain"])
        assert read == meant or sympy.expand(to_sympy(read) - to_sympy(meant)) == 0


@pytest.mark.parametrize(("text", "plain"), READ)
def test_is_read(text, plain):
    assert to_plain(parse(text)) == plain


@pytest.mark.parametrize(("text", "cause"), REFUSED)
def test_is_refused(text, cause):
    with pytest.raises(InputError) as caught:
        parse(text)
    assert cause in str(caught.value)


def test_an_error_has_the_column_and_a_caret():
    with pytest.raises(InputError) as caught:
        parse("2*x + <= 3")
    assert str(caught.value).splitlines() == [
        "cannot read the formula at column 7: expected a number, a name or a bracket, but found `<=`",
        "  2*x + <= 3",
        "        ^",
    ]


def test_a_long_line_is_cut_around_the_fault():
    with pytest.raises(InputError) as caught:
        parse("x + " * 40 + "\x1b" + " + y" * 40)
    line, caret = str(caught.value).splitlines()[1:]
    assert len(line) <= 80
    assert "\x1b" not in str(caught.value)
    assert line[len(caret) - 3 : len(caret) + 4] == "+   + y"


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("f(x + 1)", "--function f"),
        ("ln2 < 1", "write ln(2)"),
        (r"\hat{R}(h) \le 1 \eqno(3)", "R_hat_h stands for"),
        (r"\Phi^{-1}(1 - \delta)", "--function Phi"),
        (r"\operatorname{diam}(X)", r"diam_X stands for \operatorname{diam}(X), an opaque quantity"),
        ("(1 + x)ⁿ ≥ 1 + nx", "nx is read as one name"),
        (r"a \le b \quad \text{(by Jensen)}", "`(by Jensen)` is not checked"),
        (r"a \le b \quad \text{since } x > 0 \text{ and } y > 0", "`since` is not checked"),
        (r"a \le b \quad (\text{since } x \le 1).", "`since` is not checked"),
        (r"a \le b \quad \text{(since } f(x) > 0 \text{)}", "`(since` is not checked"),
        (r"a \overset{(x > 0)}{\le} b", "`(x > 0)` is not checked"),
        (r"a \le b \eqno (x \ge 0)", "`(x \\ge 0)` is not checked"),
        (r"a \le b \tag{if $x > 0$}", "`if $x > 0$` is not checked"),
        (r"\sum_{i=1}^k a_i \ge a_j", "a_j is read as a variable of its own"),
    ],
)
def test_a_doubtful_reading_warns(text, warning):
    warnings = []
    parse(text, warn=warnings.append)
    assert len(warnings) == 1
    assert warning in warnings[0]


@pytest.mark.parametrize(
    "rest",
    [
        r"\text{(by Jensen)} \le c",
        r"\text{by Jensen} \quad \le c",
        r"\text{by (1)}, \qquad c \le d",
        r"\text{by Jensen} + 1",
        r"\text{by Jensen} & c &\le d",
        r"\text{by Jensen} \text{ and } c \le d",
        r"(\text{since } x \le 1) \le c",
        r"\text{by Jensen, for } x > 0",
        r"\text{by Jensen}, \quad \forall x > 0",
        r"\text{by (1)} \quad \text{if } x > 0",
    ],
)
def test_what_follows_a_remark_is_never_dropped_with_it(rest):
    with pytest.raises(InputError):
        parse(r"a \le b \quad " + rest)


@pytest.mark.parametrize("column", ["&& (x > 0)", "& x > 0", r"&& 0 \le x \le 1"])
def test_a_last_column_that_may_be_a_condition_is_not_read_as_a_claim(column):
    with pytest.raises(InputError, match="how these parts are related"):
        parse(r"a &\le b " + column)
    assert to_plain(parse(r"a &\le b & x &> 0")) == "a <= b and x > 0"


def test_options_settle_what_the_text_does_not():
    assert to_plain(parse(r"\log n + \log^2 n", log_base=2)) == "log2(n) + log2(n)^2"
    assert to_plain(parse("mn", latex=True)) == "m*n"
    assert to_plain(parse(r"diam \cdot \gamma", names=["diam"])) == "diam*gamma"
    assert to_plain(parse(r"\mathcal{N}(\gamma/6) + f_k(x)", functions="N,f")) == "N(gamma/6) + f(k, x)"
