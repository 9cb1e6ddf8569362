"""Series, integrals, laws, limits and orders of growth, from the claim as written to a replayed certificate."""

import random
from fractions import Fraction

import pytest
from flint import acb

from proofs_check import prove, verify
from proofs_check.kernel.terms import Claim, Compare, rational
from proofs_check.notation import read_claim
from proofs_check.numerics import balls
from proofs_check.prover import find_proof
from proofs_check.runtime.witnesses import find_witness

SECONDS = 120  # Each takes about one.
F = {"functions": "f"}

TRUE = [
    (r"\sum_{k=1}^\infty k q^{k-1} = \frac{1}{(1-q)^2}", ["0 < q < 1"], {}),
    (r"\sum_{k=2}^\infty \frac{x^k}{k!} = e^x - 1 - x", [], {}),
    (r"\sum_{k=1}^\infty \frac{1}{k^2 (k+1)} = \frac{\pi^2}{6} - 1", [], {}),
    (r"\sum_{t=1}^\infty \frac{1}{t^3} \le 1.21", [], {}),
    (r"\sum_{t=1}^\infty t^{-a} \le \frac{a}{a-1}", ["a > 1"], {}),
    (r"\sum_{k=0}^\infty a_{k+1} = \sum_{k=1}^\infty a_k", [], {}),
    (r"\left|\sum_{t=0}^\infty q^t r_t\right| \le \frac{R}{1-q}", ["0 < q < 1", r"\forall t \ge 0: |r_t| \le R"], {}),
    (r"\sum_{t=1}^\infty t^{-2a} < \infty", ["a > 1/2"], {}),
    (r"\int_{-\infty}^\infty e^{-x^2/(2 s^2)} dx = s\sqrt{2\pi}", ["s > 0"], {}),
    (r"\int_0^\infty x^{p-1} e^{-b x} dx = \Gamma(p)/b^p", ["p > 0", "b > 0"], {}),
    (r"\int_0^D \sqrt{d \ln(1 + 2D/x)} dx \le 2 D \sqrt{d}", ["D > 0", r"d \ge 1"], {}),
    (r"\int_0^\infty \Pr[X > t] dt = \mathbb{E}[X]", [r"X \ge 0"], {}),
    (r"\int_0^\infty f(t) dt = \int_0^\infty 2 u f(u^2) du", [], F),
    (r"f(y) - f(x) = \int_0^1 f'(x + t(y-x)) (y-x) dt", [], F),
    (r"\sum_{t=1}^T f(t) \le \int_0^T f(x) dx", [r"T \ge 1"], {"functions": "f:decreasing", "integers": "T"}),
    (r"\mathbb{E}[X^4] = 3 s^4", [r"X \sim \mathcal{N}(0, s^2)", "s > 0"], {}),
    (r"\mathbb{E}[e^{s X}] = e^{\mu(e^s-1)}", [r"X \sim \mathrm{Poisson}(\mu)", r"\mu > 0"], {}),
    (r"\Pr[U \le t] = t", [r"U \sim \mathrm{Unif}(0,1)", r"0 \le t \le 1"], {}),
    (r"\mathrm{Var}(X) \le 1/4", [r"X \sim \mathrm{Bernoulli}(p)"], {}),
    (r"\frac{d}{dx} \ln f(x) = \frac{f'(x)}{f(x)}", ["f(x) > 0"], F),
    (
        r"\nabla_w \left(\|w - v\|^2 + \langle a, A w \rangle\right) = 2(w - v) + A^T a",
        [],
        {"vectors": "w,v,a", "matrices": "A"},
    ),
    (r"f(b) = f(a) + f'(a)(b-a) + \int_a^b (b-y) f''(y) dy", [r"a \le b"], F),
    (r"\lim_{s \to \infty} \frac{1}{s}\ln(e^{s a} + e^{s b}) = a", ["a > b"], {}),
    (r"\lim_{n \to \infty} a_n = 0", [r"\forall n \ge 1: 0 \le a_n \le 1/n"], {}),
    (r"\sup_{x > 0} x e^{-a x} = \frac{1}{e a}", ["a > 0"], {}),
    (r"\inf_{x > 0} \frac{1}{x} = 0", [], {}),
    (r"\int_0^1 x^{a-1} (1-x)^{b-1} dx = \Gamma(a)\Gamma(b)/\Gamma(a+b)", ["a > 0", "b > 0"], {}),
    (r"\int_0^1 (1-x)^p dx = \frac{1}{p+1}", [r"p \ge 0"], {}),
    (r"\mathbb{E}[Z] \le a + \int_a^\infty \Pr[Z > t] dt", [], {}),
    (r"\mathbb{E}[X^2] \le 4 s", [r"\forall t > 0: \Pr[|X| > t] \le 2 e^{-t^2/(2s)}", "s > 0"], {}),
    (r"\mathbb{E}[N] = \sum_{k=1}^\infty \Pr[N \ge k]", [r"N \ge 0"], {"integers": "N"}),
    (r"\mathbb{E}[1/(X+1)] \le 1/\mu", [r"X \sim \mathrm{Poisson}(\mu)", r"\mu > 0"], {}),
    (r"\sum_{t=0}^\infty q^t r_t = r_0 + q \sum_{t=0}^\infty q^t r_{t+1}", ["0 < q < 1"], {}),
    (r"\sum_{t=0}^\infty q^t (v_t - q v_{t+1}) = v_0", ["0 < q < 1", r"\forall t \ge 0: |v_t| \le B"], {}),
    (r"\sum_{t=1}^\infty \sum_{s=1}^t t^{-3} = \pi^2/6", [], {}),
    (r"\sum_{k=1}^\infty \exp(-u 2^k) \le 2 \exp(-2u)", [r"u \ge 1"], {}),
    (r"\sum_{j=0}^\infty 2^j \exp(-2^j a) \le 2/a", ["a > 0"], {}),
    (
        r"\sum_{j=1}^J 2^{-j} f(2^{-j}) \le 2 \int_0^{1/2} f(u) du",
        [r"J \ge 1", r"\forall u > 0: f(u) \ge 0"],
        {"functions": "f:decreasing", "integers": "J"},
    ),
    (r"|f(x) - f(y)| \le L |x - y|", [r"\forall u: |f'(u)| \le L"], F),
    (r"f(x) \le x^2/8", ["f(0) = 0", "f'(0) = 0", r"\forall u: f''(u) \le 1/4"], F),
    (r"f(y) - f(x) = \int_0^1 \langle \nabla f(x + t(y-x)), y-x \rangle dt", [], {**F, "vectors": "x,y"}),
    (r"\frac{d}{dt} \|x - t g\|^2 = -2 \langle x - t g, g \rangle", [], {"vectors": "x,g"}),
    (r"h^{2b} + \frac{1}{n h} \lesssim n^{-2b/(2b+1)}", ["h = n^{-1/(2b+1)}", r"n \ge 1", "b > 0"], {}),
    (r"\Pr[X = 0] = e^{-\mu}", [r"X \sim \mathrm{Poisson}(\mu)", r"\mu > 0"], {}),
    (r"\int_{1/f(x)}^\infty y^{-2} dy = f(x)", ["f(x) > 0"], F),
    (r"\int_0^\infty e^{-t/\mathrm{Var}(X)} dt = \mathrm{Var}(X)", [r"\mathrm{Var}(X) > 0"], {}),
    (r"\lim_{n \to \infty} \frac{a_n + n}{n} = 1 + \lim_{n \to \infty} \frac{a_n}{n}", [], {}),
    (r"\sum_{t=1}^T O(1) = O(T)", [r"T \ge 1"], {"integers": "T"}),
    (r"\sum_{t=1}^T \frac{3}{t+1} = \sum_{t=1}^T O(1/t)", [r"T \ge 1"], {"integers": "T"}),
    (r"(1 + o(1)) n + \sqrt{n} = (1 + o(1)) n", [], {"large": "n"}),
    (r"\int_0^T x^{-1/2} dx = 2 \sqrt{T}", [r"T \ge 0"], {}),
    (r"\lim_{n \to \infty} \frac{1}{n} \ln(e^{n a} + e^{n b}) = \max(a, b)", [], {}),
    (r"u(T) \le u(0) e^{-c T}", [r"T \ge 0", r"\forall t: u'(t) \le -c \cdot u(t)"], {"functions": "u"}),
    (r"\frac{d^2}{dx^2} \ln f(x) = \frac{f''(x)}{f(x)} - \frac{f'(x)^2}{f(x)^2}", ["f(x) > 0"], F),
    (r"\frac{d}{ds} \sum_{a \in A} e^{s f(a)} = \sum_{a \in A} f(a) e^{s f(a)}", [], {**F, "sets": "A"}),
    (
        r"\sum_{j=1}^\infty a_j^2 \le \sum_{j=1}^m a_j^2 + \frac{1}{m} \sum_{j=1}^\infty j a_j^2",
        [r"m \ge 1"],
        {"integers": "m"},
    ),
    (r"\mathbb{E}[\ln(1/U)] = 1", [r"U \sim \mathrm{Unif}(0,1)"], {}),
    (
        r"\sqrt{\ln(2/p)/m} + \sqrt{8 d \ln(e m/d)/m} = O(\sqrt{(d \ln(e m/d) + \ln(1/p))/m})",
        [r"m \ge d \ge 1", "0 < p < 1"],
        {},
    ),
    (r"n^2 + 3n = (1 + o(1)) n^2", [], {"large": "n"}),
    (r"R + n = O(n)", [r"R = O(\sqrt{n})", r"n \ge 1"], {}),
    (r"\frac{K}{g} + g T \gtrsim \sqrt{K T}", ["g > 0", r"K \ge 1", r"T \ge 1"], {}),
]
FALSE = [
    (r"\sum_{t=1}^\infty \frac{1}{t^3} \le 1.2", [], {}, "refuted"),
    (r"\sum_{k=0}^\infty a_k = \sum_{k=1}^\infty a_k", [], {}, "refuted"),
    (r"\mathbb{E}[e^{s X}] \le e^{s^2/4}", [r"X \sim \mathrm{Rademacher}"], {}, "refuted"),
    (r"\sum_{t=1}^\infty \frac{1}{t^2} = \infty", [], {}, "refuted"),
    (r"\sum_{t=1}^\infty \frac{1}{t} \le 2", [], {}, "undefined"),
    (r"\sum_{t=1}^T \frac{1}{t} = O(1)", [r"T \ge 1"], {"integers": "T"}, "refuted"),
    (r"\eta \|g\|^2 = O(\eta^2 \|g\|^2)", [r"\eta > 0"], {}, "refuted"),
    (r"\ln(1+x) = \Theta(x)", ["x > 0"], {}, "refuted"),
    (r"\mathbb{E}[R] = O(\sqrt{T})", [r"\mathbb{E}[R] \le \sqrt{T \ln(T)}", r"T \ge 2"], {}, "refuted"),
    (r"\sum_{j=1}^\infty \frac{a_j}{a_j + s} \le s \sum_{j=1}^\infty a_j", ["s > 0"], {}, "refuted"),
    (r"\mathbb{E}[Z] \le \int_a^\infty \Pr[Z > t] dt", [r"Z \ge 0", r"a \ge 0"], {}, "refuted"),
    (r"\int_{-\infty}^\infty f(h x) dx = \int_{-\infty}^\infty f(x) dx", ["h > 0"], F, "refuted"),
    (r"\sum_{t=1}^T O(1/\sqrt{t}) = O(\ln(T))", [r"T \ge 2"], {"integers": "T"}, "refuted"),
    (r"\sum_{k=0}^{\lceil \log_2(T) \rceil} 2^k = O(\sqrt{T})", [r"T \ge 1"], {}, "refuted"),
    (r"\mathbb{E}[e^{s U}] \le e^{s^2/8}", [r"U \sim \mathrm{Unif}(-1,1)"], {}, "refuted"),
    (r"n^2 \le 100 n", [], {"large": "n"}, "refuted"),
]
#: Each follows by a step that is right but for one guard.
TRAPS = [
    (r"\sum_{k=0}^\infty 2^k = -1", [], {}),
    (r"\sum_{k=1}^\infty \frac{1}{k} - \sum_{k=1}^\infty \frac{1}{k} = 0", [], {}),
    (r"\sum_{k=0}^\infty q^k = \frac{1}{1-q}", ["q < 1"], {}),
    (r"\sum_{t=1}^\infty a_t < \infty", [], {}),
    (r"\int_{-1}^1 \frac{1}{x^2} dx = -2", [], {}),
    (r"\int_{-1}^1 \frac{1}{x} dx = 0", [], {}),
    (
        r"\sum_{k=1}^\infty \left(\frac{1}{2k-1} - \frac{1}{2k}\right)"
        r" = \sum_{k=1}^\infty \frac{1}{2k-1} - \sum_{k=1}^\infty \frac{1}{2k}",
        [],
        {},
    ),
    (r"\|w\| \nabla_w \|w\| = w", [], {"vectors": "w"}),
    (r"\mathbb{E}[X] = \int_0^\infty \Pr[X > t] dt", [], {}),
    (r"f(1) - f(-1) \le 0", [r"\forall u > 0: f'(u) \le 0"], F),
    (r"\sum_{t=1}^T O(1) = O(1)", [r"T \ge 1"], {"integers": "T"}),
    (r"n \cdot o(1) = o(1)", [], {"large": "n"}),
    (r"d n = O(n)", [r"d \ge 1"], {"large": "n"}),
    (r"m = o(n)", ["m = n"], {"large": "n"}),
    (r"1 \ge O(n)", [r"n \ge 1"], {}),
]


@pytest.mark.parametrize(("text", "given", "sorts"), TRUE, ids=[row[0] for row in TRUE])
def test_true_claims_have_certificates(text, given, sorts):
    attempt = find_proof(read_claim(text, given, **sorts), SECONDS)
    assert (attempt.verdict, attempt.evidence) == ("proved", "certificate")


@pytest.mark.parametrize(("text", "given", "sorts", "verdict"), FALSE, ids=[row[0] for row in FALSE])
def test_false_claims_have_witnesses(text, given, sorts, verdict):
    assert find_witness(read_claim(text, given, **sorts), SECONDS).verdict == verdict


@pytest.mark.parametrize(("text", "given", "sorts"), TRAPS, ids=[row[0] for row in TRAPS])
def test_traps_are_not_proved(text, given, sorts):
    assert find_proof(read_claim(text, given, **sorts), 1).verdict == "unknown"


def test_a_proof_gives_its_constant_and_a_refutation_its_path():
    proved = prove(r"3 n + 5 = \Theta(n)", ["n >= 1"], timeout=SECONDS)
    assert Fraction(proved.constants["lower"]) <= 3 and Fraction(proved.constants["upper"]) >= 8
    assert verify(proved.certificate, r"3 n + 5 = \Theta(n)", ["n >= 1"]).valid
    refuted = prove(r"n \ln n = O(n)", ["n >= 1"], timeout=SECONDS)
    assert (refuted.verdict, refuted.witness) == ("refuted", {"n": "t"})
    assert verify(refuted.certificate).valid
    assert verify(refuted.certificate, r"n \ln n = O(n)", ["n >= 1"]).reason == "it refutes that claim"


@pytest.mark.parametrize("seed", range(8))
def test_integrals_agree_with_arb(seed):
    """Both bounds that Arb's enclosure supports are proved, and the value is so pinned to six digits."""
    rng = random.Random(seed)
    a, b, n, low, width = (rng.randint(1, 3) for _ in range(5))
    text, function = [
        (f"x^{n}*exp(-{a}*x)", lambda z: z**n * (-a * z).exp()),
        (f"x^{n}*exp({b}*x - {a}*x^2)", lambda z: z**n * (b * z - a * z * z).exp()),
        (f"(x + {a})/(x*(x + {b}))", lambda z: (z + a) / (z * (z + b))),
        (f"x*sin({a}*x + {b})", lambda z: z * (a * z + b).sin()),
    ][seed % 4]
    exact = balls.fraction(acb.integral(lambda z, _: function(z), low, low + width).real.mid())
    integral = read_claim(f"integral({text} for x in between({low}, {low + width})) == 0").conclusion.sides[0]
    least, most = (rational((exact + side * abs(exact) / 10**6).limit_denominator(10**15)) for side in (-1, 1))
    assert find_proof(Claim(Compare((least, integral, most), ("<", "<"))), SECONDS).verdict == "proved"
