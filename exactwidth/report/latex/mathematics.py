"""A stranger's formula as LaTeX that is sure to compile with amsmath and amssymb, and that runs nothing."""

from exactwidth.manuscripts.tex.standard import commands
from exactwidth.report.latex.text import latex_text
from proofs_check.api.text import is_command, is_comment, tokenise

_LONGEST, _DEEPEST = 3000, 40  # TeX has limits of its own, and no report needs more
_SYMBOLS = commands(r"""
    alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi varpi rho varrho
    sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega
    arccos arcsin arctan arg cos cosh cot coth deg det dim exp gcd inf ker lg lim liminf limsup ln log max min Pr sin
    sinh sup tan tanh sum prod int iint oint bigcup bigcap le leq leqslant ge geq geqslant ne neq ll gg lesssim gtrsim
    in ni notin subset subseteq supset supseteq sim simeq approx asymp equiv cong propto prec succ preceq succeq perp
    mid parallel triangleq to gets mapsto rightarrow leftarrow Rightarrow Leftrightarrow iff implies pm mp times div
    cdot ast star circ bullet cap cup vee wedge land lor neg lnot setminus oplus otimes odot infty nabla partial ell
    top bot intercal dagger forall exists emptyset varnothing prime dots ldots cdots langle rangle lceil rceil lfloor
    rfloor lbrace rbrace vert Vert lvert rvert lVert rVert colon bmod quad qquad { } | , ; : ! % # _
""")
#: How many arguments each takes.
_TAKING = dict.fromkeys(commands("frac tfrac dfrac binom tbinom dbinom overset underset stackrel"), 2) | dict.fromkeys(
    commands("""sqrt hat widehat bar overline underline tilde widetilde vec dot ddot check underbrace overbrace mathrm
    mathbf mathit mathsf mathtt mathcal mathbb mathfrak boldsymbol operatorname mathop"""),
    1,
)
_SPELLINGS = {"\\nicefrac": "\\tfrac", "\\mathscr": "\\mathcal", "\\pmb": "\\boldsymbol", "\\substack": "\\mathop"}
_TEXTS = commands("text mbox textrm textnormal textit textbf textsf textsc texttt ref cite")
#: Sizes and layout. With no `\left` and `\right`, brackets need not pair up.
_DROPPED = {f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")} | {
    "&",
    "\\\\",
}
_DROPPED |= commands("left right middle limits nolimits displaystyle textstyle scriptstyle nonumber mathclap lefteqn")


class _Unsafe(Exception):
    pass


def mathematics(latex: str) -> str | None:
    """The formula with every argument in braces, or None if it has anything that is not known to be harmless."""
    tokens = [token.text for token in tokenise(latex) if not is_comment(token.text)]
    if len(latex) > _LONGEST:
        return None
    try:
        return _row(["}", *reversed(tokens)], 0)
    except (_Unsafe, IndexError):
        return None


def _row(waiting: list[str], depth: int) -> str:
    """What comes before the closing brace. An empty group before a repeated script keeps TeX from refusing it."""
    parts, scripts = [], set[str]()
    while (token := waiting.pop()) != "}":
        if token in ("^", "_", "'"):
            level = "_" if token == "_" else "^"
            script = "\\prime " if token == "'" else _argument(waiting, depth)
            parts.append("{}" * (level in scripts) + f"{level}{{{script}}}")
            scripts = {level} if level in scripts else {*scripts, level}
        elif atom := _atom(token, waiting, depth):
            parts.append(atom)
            scripts = set()
    if not depth and waiting:
        raise _Unsafe
    return "".join(parts)


def _argument(waiting: list[str], depth: int) -> str:
    while (token := waiting.pop()).isspace():
        pass
    return _row(waiting, depth + 1) if token == "{" and depth < _DEEPEST else _atom(token, waiting, depth + 1)


def _atom(token: str, waiting: list[str], depth: int) -> str:
    token = _SPELLINGS.get(token, token)
    if depth > _DEEPEST:
        raise _Unsafe
    if token == "{":
        return f"{{\\relax {_row(waiting, depth + 1)}}}"
    if token in _DROPPED or token.isspace():
        if token in ("\\left", "\\right") and waiting[-1] == ".":
            waiting.pop()
        return ""
    if token in _TAKING:
        if waiting[-1] == "[":
            raise _Unsafe
        star = waiting.pop() if token == "\\operatorname" and waiting[-1] == "*" else ""
        return "{" + token + star + "".join(f"{{{_argument(waiting, depth)}}}" for _ in range(_TAKING[token])) + "}"
    if token in _TEXTS:
        return f"\\text{{{latex_text(_words(waiting))}}}"
    if token in _SYMBOLS or token in ("~", "\\ "):
        return f"{token} "
    if is_command(token) or token in "\\}^_#$" or not token.isprintable():
        raise _Unsafe
    return token if token.isascii() else f"\\text{{{latex_text(token)}}}"


def _words(waiting: list[str]) -> str:
    if waiting.pop() != "{":
        raise _Unsafe
    words = ""
    while (token := waiting.pop()) != "}":
        if token in "{$" or is_command(token):
            raise _Unsafe
        words += token
    return words
