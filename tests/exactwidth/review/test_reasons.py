"""Facts that stand beside a row, are cited in words, or go without saying. Each has a twin that must not be proved."""

import pytest

LEMMA = r"\begin{lemma} We have $a \le b$. \end{lemma}"
LATER = r"\section{Analysis} We have \[ \gamma^2 c^2 \le \gamma c^2. \]"
MASS = r"\[ \sum_{x \in S} (\mathbf{p}(x) + \mathbf{q}(x)) = 2. \]"
RISK = r"Define $K(\rho) = \mathbb{E}_{h \sim \rho} \frac{\rho(h)}{\pi(h)}$. We have"


def row(reason):
    return rf"We have \begin{{align*}} a + c &\le b + c {reason} \end{{align*}}"


@pytest.mark.parametrize(
    "text",
    [
        row(r"&& \text{(since $a \le b$)}"),
        row(r"&& (\because a \le b)"),
        row(r"&& \text{as } a \le b"),
        row(r"\tag{by $a \le b$}"),
        r"We have \begin{align*} u + a &\le u + b && \text{since $a \le b$} \\ &\le u + 2b - a \end{align*}",
        LEMMA + r" By the previous lemma, \[ a + c \le b + c. \]",
        LEMMA + r"\begin{lemma} All is well. \end{lemma} \begin{proof} By the lemma above, \[ a + c \le b + c. \]"
        r"\end{proof}",
        r"\section{Introduction} Rewards are discounted by $\gamma \in (0, 1)$." + LATER,
        r"Let $y_t \in \{-1, 1\}$. Then \[ \sum_{s=1}^{t} y_s^2 = t. \]",
        r"\section{Divergences} We compare distributions $\mathbf{p}, \mathbf{q}$ over $S$."
        r"\section{Bounds} Fix $\mathbf{p}, \mathbf{q}$. We have" + MASS,
        r"We have \[ 2\mathrm{TV}(\mathrm{Bern}(1/2), \mathrm{Bern}(1/2 + u^2)) = 2u^2. \]",
        r"We have \[ 2\mathrm{KL}(\mathrm{Bern}(1/2) \| \mathrm{Bern}(1/4)) = \ln \frac43. \]",
        r"Let $\ell(w, z)$ be convex over the set $W$ and $L$-Lipschitz, and $u, v \in \mathbb{R}^d$."
        r"Then \[ \ell(u, z) - \ell(v, z) \le L \|u - v\|. \]",
        RISK + r"\[ \mathbb{E}_{S \sim D} K(\rho_S) = \mathbb{E}_{S \sim D} \mathbb{E}_{h \sim \rho_S}"
        r"\frac{\rho_S(h)}{\pi(h)}. \]",
    ],
)
def test_it_is_a_fact(links, text):
    assert links(text)[-1].status == "proved"


@pytest.mark.parametrize(
    "text",
    [
        row(r"&& \text{(we do not have $a \le b$)}"),
        row(r"&& \text{(we will show that $a \le b$)}"),
        row(r"&& \text{since $a \le b$}") + r" \section{Next} We have \[ a + d \le b + d. \]",
        LEMMA + r"\begin{proof} By this lemma, \[ a + c \le b + c. \] \end{proof}",
        r"\begin{lemma} Let $\gamma \in (0, 1)$. Then all is well. \end{lemma}" + LATER,
        r"\section{One} Take $\gamma \in (0, 1)$. \section{Two} Take $\gamma \in (1, 2)$." + LATER,
        r"Fix a round $t$ such that $y_t \in \{-1, 1\}$. Then \[ \sum_{s=1}^{t} y_s^2 = t. \]",
        r"If $y_t \in \{-1, 1\}$, then \[ \sum_{s=1}^{t} y_s^2 = t. \]",
        r"\section{Divergences} We compare distributions $\mathbf{p}, \mathbf{q}$ over $S$."
        r"\section{Bounds} Let $\mathbf{p}, \mathbf{q} : S \to \mathbb{R}$. We have" + MASS,
        r"We have \[ 4\mathrm{KL}(\mathrm{Bern}(1/2) \| \mathrm{Bern}(1/4)) = \ln \frac43. \]",
        r"Let $\ell(w, z)$ be convex over the set $W$ and $g$ be $L$-Lipschitz, and $u, v \in \mathbb{R}^d$."
        r"Then \[ \ell(u, z) - \ell(v, z) \le L \|u - v\|. \]",
        RISK + r"\[ \mathbb{E}_{S \sim D} K(\rho_S) = \mathbb{E}_{S \sim D} \mathbb{E}_{h \sim \rho_S}"
        r"\frac{\rho(h)}{\pi(h)}. \]",
    ],
)
def test_it_is_no_fact(links, text):
    assert links(text)[-1].status != "proved"


def test_a_standard_formula_is_named_among_the_assumptions(links):
    (link,) = links(r"We have \[ 4\mathrm{TV}(\mathrm{Bern}(1/2), \mathrm{Bern}(1/4)) = 1. \]")
    assert link.assumes == ("TV is half the 1-norm of the difference",)
