"""What papers say in words, or leave to the reader. Each idiom has near misses, which must prove nothing."""

import pytest


@pytest.mark.parametrize(
    "text",
    [
        r"\begin{lemma} When running the method of Section \ref{s}, for all $i$ $\|x_i - x^*\| \le \|x_0 - x^*\|$. "
        r"\end{lemma} Combining this Lemma with the rest, \[ 2\|x_i - x^*\| \le 2\|x_0 - x^*\|. \]",
        r"The losses $\ell_{t,i}$ lie in $[0,1]$. Then \[ \sum_{i=1}^K p_{t,i} \ell_{t,i}^2 \le \sum_{i=1}^K "
        r"p_{t,i}\ell_{t,i}. \]",
        r"Let $X_1,\dots,X_n$ be i.i.d. random variables taking values in $[0,1]$. Then \[ \frac1n\sum_{i=1}^n "
        r"X_i^2 \le 1. \]",
        r"Assume that the loss $\ell$ is bounded by $M$. Then \[ |\ell(h, z) - \ell(h, z')| \le 2M. \]",
        r"The set $\mathcal{K}$ has diameter $D$, and $x_1, u \in \mathcal{K}$. Then \[ \frac{\|x_1-u\|^2}{2\eta} "
        r"\le \frac{D^2}{2\eta}. \]",
        r"The step sizes $\eta_t$ are non-increasing. Hence \[ \frac{D^2}{\eta_{t-1}} \le \frac{D^2}{\eta_t}. \]",
        r"Let $U$ be an orthogonal matrix. Then \[ \|Ux\|_2^2 = \|x\|_2^2. \]",
        r"The quantities $a$ and $b$ are at most $1$. Then \[ a + b \le 2. \]",
        r"Since $n$ is at least $2$, \[ \frac{1}{n-1} \le \frac{2}{n}. \]",
        r"With probability at least $1-\delta$ we have $R \le 1$. Hence \[ \delta^2 \le \delta. \]",
        r"Let $\Delta_i = \mu^* - \mu_i$ where $\mu^* = \max_j \mu_j$. Then \[ \Delta_i \mathbb{E}[N_i] \ge 0. \]",
        r"By Pinsker's inequality, \[ \mathrm{TV}(P,Q) + 1 \le \sqrt{\mathrm{KL}(P\|Q)/2} + 1. \]",
        r"By $L$-smoothness of $f$, \[ f(x_{t+1}) \le f(x_t) + \langle \nabla f(x_t), x_{t+1} - x_t \rangle + "
        r"\frac{L}{2}\|x_{t+1} - x_t\|^2. \]",
        r"Let $g_t \in \partial f_t(x_t)$. Then \[ f_t(x_t) - f_t(u) \le \langle g_t, x_t - u\rangle. \]",
        r"Let $g$ be a subgradient of $f$ at $x$. Then \[ f(x) - f(u) \le \langle g, x - u\rangle. \]",
        r"Let $x_{t+1} = \Pi_K(x_t - \eta g_t)$ and $u \in K$. Then \[ \|x_{t+1} - u\|^2 \le \|x_t - \eta g_t - "
        r"u\|^2. \]",
        r"Let $x^*$ be the minimizer of the differentiable function $f$. Then \[ \langle \nabla f(x) - \nabla "
        r"f(x^*), x - x^*\rangle = \langle \nabla f(x), x - x^*\rangle. \]",
        r"We have \[ \langle g, x - u\rangle \le \|g\|_* \|x-u\|. \]",
        r"Let $\phi$ be $1$-Lipschitz with $\phi(0) = 0$. Then \[ |\phi(a_i)| \le |a_i|. \]",
        r"Let $Z_1,\dots,Z_n$ be i.i.d. random variables. Then \[ \frac1n\sum_{i=1}^n \mathbb{E}[f(Z_i)] = "
        r"\mathbb{E}[f(Z_1)]. \]",
        r"Let $\lambda_{\min}(A) \ge \mu$ for the symmetric matrix $A$. Then \[ x^\top A x \ge \mu\|x\|^2. \]",
        r"We have $a_{t+1} \le (1-\rho) a_t$ for all $t$, and $\rho \in (0,1)$. Unrolling the recursion, \[ a_T "
        r"\le (1-\rho)^T a_0. \]",
        r"We have \[ \Pr(X \ge t) \le 2e^{-nt^2}. \] Setting the right-hand side to $\delta$ we get \[ \Pr\left(X "
        r"\ge \sqrt{\frac{\log(2/\delta)}{n}}\right) \le \delta. \]",
        r"Let $X_t$ be a martingale difference sequence. Then \[ \mathbb{E}\Big[\sum_{t=1}^T X_t\Big] = 0. \]",
        r"We have $a_{t+1} \le \rho a_t$ for all $t \ge 1$, with $0<\rho<1$. Hence \[ a_T \le \rho^{T-1} a_1. \]",
        r"Let $y = x - \eta g$. Then \[ g (y - x) + o(|y - x|) = -\eta g^2 + o(|\eta g|). \]",
        r"\section{A} Let $h : S \to \mathbb{R}$ be given by $h(u) := 2u$. \section{B} We have \[ 3h(x) = 6x. \]",
        r"For even $n \ge 2$, we have \[ n + 1 \le 2n - 1. \]",
        r"\begin{assumption} The function $f$ is differentiable and its gradient is $L$-Lipschitz. "
        r"\end{assumption} Then \[ \|\nabla f(x) - \nabla f(y)\|^2 \le L^2\|x-y\|^2. \]",
        r"Assume $f$ is Lipschitz with constant $G$. Then \[ f(x) - f(y) \le G\|x-y\|. \]",
        r"Let $f$ be $\mu$-strongly convex and let $x^* = \arg\min_x f(x)$. Then \[ f(x) - f(x^*) \ge "
        r"\frac\mu2\|x-x^*\|^2. \]",
        r"Let $f^*$ denote the minimum value of $f$. Then \[ f(x_0) - f(x_T) \le f(x_0) - f^*. \]",
        r"Let $\mu_1 \ge \mu_2 \ge \dots \ge \mu_K$. Then \[ \sum_{i=1}^K \mu_i \le K\mu_1. \]",
        r"Let $A_t = \arg\max_i U_i(t)$. Then \[ U_{1}(t) - \mu \le U_{A_t}(t) - \mu. \]",
        r"We have \[ \sum_{i=1}^N e^{-\eta L_i} \ge e^{-\eta L_{i^*}}. \]",
        r"We have \[ \hat L(\hat h) - L(\hat h) \le \sup_{h \in H} (\hat L(h) - L(h)). \]",
        r"Let $\hat L(h) = \frac1n\sum_{i=1}^n \ell(h, Z_i)$ and $L(h) = \mathbb{E}[\ell(h,Z_1)]$, where "
        r"$Z_1,\dots,Z_n$ are i.i.d. Then \[ \mathbb{E}[\hat L(h)] = L(h). \]",
        r"We have \[ \sum_{a}\pi(a|s)(Q(s,a) + c) = \sum_a \pi(a|s)Q(s,a) + c. \]",
        r"\begin{lemma}\label{l} Let $a_1,\dots,a_T > 0$. Then \[ \sum_{t=1}^T \phi(a_t) \le "
        r"2\psi\Big(\sum_{t=1}^T a_t\Big). \] \end{lemma} By Lemma \ref{l}, \[ \sum_{t=1}^T \phi(g_t^2) \le "
        r"2\psi\Big(\sum_{t=1}^T g_t^2\Big). \]",
    ],
)
def test_an_idiom_gives_its_fact(links, text):
    assert links(text)[-1].status == "proved"


@pytest.mark.parametrize(
    "text",
    [
        r"The norm of $x$ is at most $1$. Then \[ x + 1 \le 2. \]",
        r"Let $x$ be a number whose square is at least $4$. Then \[ x + 1 \ge 5. \]",
        r"We show that $x$ is at most $1$. We have \[ x + 1 \le 2. \]",
        r"The number $x$ is at most $c$ times larger than $y$. We have \[ x + 1 \le c + 1. \]",
        r"\begin{lemma} Let $T \ge 1$. With this choice of $\eta$, the regret $R$ is at most $2\sqrt{T}$. "
        r"\end{lemma}\begin{proof} We have \[ R + 1 \le 2\sqrt{T} + 1. \] \end{proof}",
        r"\begin{lemma} If $T \ge 1$, the output $x$ lies in $[0,1]$. \end{lemma}\begin{proof} We have \[ x + 1 "
        r"\le 2. \] \end{proof}",
        r"The term $A$ is at most $1$. Indeed, \[ A + 1 \le 2. \]",
        r"With probability at least $1/2$, $X$ is at most $1$. Hence \[ \mathbb{E}[X] + 1 \le 2. \]",
        r"For $t \ge 10$, $a_t$ is at most $1$. Hence \[ \sum_{t=1}^T a_t \le T. \]",
        r"For some $i$, $a_i$ is at most $1$. Hence \[ \sum_{i=1}^n a_i \le n. \]",
        r"The difference between $a$ and $b$ is at most $1$. Then \[ b + 1 \le 2. \]",
        r"The gradient of the function $f$ is bounded by $G$. Then \[ f(x) + 1 \le G + 1. \]",
        r"We have $a_{t+1} \le \rho a_t$ for all $t \ge 5$, with $0<\rho<1$. Hence \[ a_T \le \rho^T a_0. \]",
        r"We have $a_{t+1} \le \rho a_t$ for all $t \ge 1$, with $0<\rho<1$. Hence \[ a_T \le \rho^T a_1. \]",
        r"If $t$ is even, then $a_{t+1} \le \rho a_t$, with $0<\rho<1$. Hence \[ a_T \le \rho^T a_0. \]",
        r"Fix a round $t$ such that $a_{t+1} \le a_t$. Hence \[ a_t + 1 \le a_0 + 1. \]",
        r"If $a_{t+1} \le a_t$, then \[ a_{t+1} + 1 \le a_0 + 1. \]",
        r"For $0 < \eta \le 1$ we have \[ R \le \frac{A}{\eta} + \eta B. \] Optimizing over $\eta$ gives \[ R \le "
        r"2\sqrt{AB}. \]",
        r"Let $\eta \le 1/L$. We have \[ R \le \frac{A}{\eta} + \eta B. \] Optimizing over $\eta$ gives \[ R \le "
        r"2\sqrt{AB}. \]",
        r"We have \[ R \le \frac{A}{\eta} + \eta B + C. \] Choosing the optimal value of $\eta$ gives \[ R \le "
        r"\frac{A}{\eta} + \eta B. \]",
        r"Let $X_1,\dots,X_n$ be independent random variables. Then \[ \frac1n\sum_{i=1}^n \mathbb{E}[X_i] = "
        r"\mathbb{E}[X_1]. \]",
        r"Let $X_1,\dots,X_n$ be i.i.d. random variables. Then \[ \sum_{i=1}^n \mathbb{E}[X_i X_1] = "
        r"n\mathbb{E}[X_1^2]. \]",
        r"Let $X_1,\dots,X_n$ be i.i.d. random variables and $Y$ a random variable. Then \[ \mathbb{E}[X_2 Y] + 1 "
        r"= \mathbb{E}[X_1 Y] + 1. \]",
        r"Let $X_1,\dots,X_n$ be non-i.i.d. random variables. Then \[ \mathbb{E}[X_2] + 1 = \mathbb{E}[X_1] + 1. "
        r"\]",
        r"Let $x^*$ be the minimizer of $f$ over $K$. Then \[ \langle \nabla f(x^*), x\rangle + 1 = 1. \]",
        r"Let $g \in \partial f(x)$. Then \[ f(y) - f(u) \le \langle g, y - u\rangle. \]",
        r"The set $K$ has diameter $D$, and $x, u \in K$. Then \[ \|x - 2u\| + 1 \le D + 1. \]",
        r"Let $x_{t+1} = \Pi_K(y)$ and $u \in K$. Then \[ \|x_{t+1} - 2u\|^2 \le \|y - 2u\|^2. \]",
        r"The step sizes $\eta_t$ are decreasing. Hence \[ \frac{1}{\eta_{t}} \le \frac{1}{\eta_{t-1}}. \]",
        r"By Pinsker's inequality, \[ \mathrm{TV}(P,Q) + 1 \le \sqrt{\mathrm{KL}(P\|Q)/4} + 1. \]",
        r"Let $\mu^* = \max_{j \ne i} \mu_j$. Then \[ \mu^* + 1 \ge \mu_{i} + 1. \]",
        r"Let $p$ be an unnormalized density. Then \[ \int 2p(x)\,dx = 2. \]",
        r"We have \[ a + o(n) = a + o(\sqrt{n}). \]",
        r"We have \[ a + O(n) - O(n) = a + 0 \cdot O(n). \]",
        r"\begin{lemma}\label{l} Let $a_1,\dots,a_T > 0$. Then \[ \sum_{t=1}^T \phi(a_t) \le "
        r"2\psi\Big(\sum_{t=1}^T a_t\Big). \] \end{lemma} By Lemma \ref{l}, \[ \sum_{t=1}^T \phi(g_t - 1) \le "
        r"2\psi\Big(\sum_{t=1}^T (g_t - 1)\Big). \]",
        r"\begin{lemma}\label{l} For any nonnegative sequence $a_1,\dots,a_T$, \[ \sum_{t=1}^T \phi(a_t) \le "
        r"2\psi\Big(\sum_{t=1}^T a_t\Big). \] \end{lemma} By Lemma \ref{l}, \[ \sum_{t=1}^T \phi(g_t - 1) \le "
        r"2\psi\Big(\sum_{t=1}^T (g_t - 1)\Big). \]",
        r"\begin{lemma}\label{l} Let $a_1,\dots,a_T > 0$. Then \[ \sum_{t=1}^T \sum_{s=1}^T \phi(a_t, s) \le "
        r"\psi\Big(\sum_{t=1}^T a_t\Big). \] \end{lemma} By Lemma \ref{l}, \[ \sum_{t=1}^T \sum_{s=1}^T \phi(s^2 "
        r"g_t^2, s) \le \psi\Big(\sum_{t=1}^T s^2 g_t^2\Big). \]",
        r"\begin{lemma}\label{l} Let $a_1,\dots,a_T$ be the iterates of the algorithm. Then \[ \sum_{t=1}^T a_t "
        r"\le B. \] \end{lemma} By Lemma \ref{l}, \[ \sum_{t=1}^T 2a_t \le B. \]",
        r"\begin{lemma}\label{l} Let $a_1,\dots,a_T$ be the iterates of the algorithm. Then \[ \sum_{t=1}^T a_t "
        r"\le B. \] \end{lemma} By Lemma \ref{l}, \[ \sum_{t=1}^T b_t \le B. \]",
        r"\begin{lemma}\label{l} Let $f$ be the loss of the algorithm. Then \[ \sum_{t=1}^T f(t) \le B. \] "
        r"\end{lemma} By Lemma \ref{l}, \[ \sum_{t=1}^T 2f(t) \le B. \]",
        r"We have \[ \sum_{a \in A}\pi(a|s)(Q(s,a) + c) = \sum_{a \in A} \pi(a|s)Q(s,a) + c. \]",
        r"We have \[ \sum_{s}\pi(a|s)(Q(s,a) + c) = \sum_s \pi(a|s)Q(s,a) + c. \]",
        r"We have \[ \sum_{y} H(y|x) + 1 = 2. \]",
        r"We have \[ \sum_{i=2}^N e^{-\eta L_i} \ge e^{-\eta L_{j}}. \]",
        r"We have \[ \sum_{t=1}^S e^{-\eta L_t} \ge e^{-\eta L_{T}}. \]",
        r"Let $g \notin H$. We have \[ L(g) \le \sup_{h \in H} L(h). \]",
        r"Let $h^*$ be the Bayes classifier. We have \[ \inf_{h \in H} L(h) \le L(h^*). \]",
        r"Let $\mu_1 \ge \dots \ge \mu_K$. Then \[ \mu_{K+1} + 1 \ge \mu_K + 1. \]",
        r"Let $x^* = \arg\min_{x \in K} f(x)$. Then \[ \langle \nabla f(x^*), u \rangle + 1 = 1. \]",
        r"Assume $f$ has a gradient that is Lipschitz with constant $G$. Then \[ f(x) - f(y) \le G\|x-y\|. \]",
        r"Assume $f$ is locally Lipschitz with constant $G$. Then \[ f(x) - f(y) \le G\|x-y\|. \]",
        r"For all $K \ge 2$, $\ln\ln K / \sqrt{\ln K} < 1$. Let $K \ge 2$ and $T \ge 2$. Then"
        r"\[ \ln(T \cdot \ln(K) / T) / \sqrt{\ln K} \le T \ln\ln K / \sqrt{\ln K}. \]",
    ],
)
def test_a_near_miss_gives_none(links, text):
    assert links(text)[-1].status != "proved"
