"""What each LaTeX command means to the reader. A command that is not listed here is refused."""

from proofs_check.notation.symbols import GREEK, NAME_THE_CONSTANT, REFUSED, table

#: Commands that stand for one character of the Unicode notation.
GLYPHS = GREEK | table("""
    epsilon ϵ varepsilon ε vartheta ϑ varkappa ϰ varrho ϱ varsigma ς phi ϕ varphi φ varGamma Γ varDelta Δ varTheta Θ
    varLambda Λ varXi Ξ varPi Π varSigma Σ varPhi Φ varPsi Ψ varOmega Ω
    le ≤ leq ≤ leqslant ≤ leqq ≤ ge ≥ geq ≥ geqslant ≥ geqq ≥ ne ≠ neq ≠ lt < gt > coloneqq ≔ coloneq ≔ triangleq ≔
    nleq > ngeq < nless ≥ ngtr ≤
    cdot · cdotp · times × ast ∗ star ∗ div ÷ slash / prime ′ colon : dots … ldots … cdots … dotsc … dotsb … dotsm …
    lceil ⌈ rceil ⌉ lfloor ⌊ rfloor ⌋ langle ⟨ rangle ⟩ lbrack [ rbrack ] lparen ( rparen ) vert | Vert ‖ lVert ‖
    rVert ‖ | ‖ sum ∑ prod ∏ infty ∞ in ∈ forall ∀ exists ∃ neg ¬ lnot ¬ wedge ∧ vee ∨ implies ⇒ Rightarrow ⇒
    Longrightarrow ⇒ iff ⇔ Leftrightarrow ⇔ Longleftrightarrow ⇔ surd √
""")
#: Commands that are one token, and its kind.
KINDS = table(r"""
    { \{ } \} lbrace \{ rbrace \} lvert left| rvert right| land and lor or over over choose choose quad gap qquad gap
    hfill gap mid mid _ _
""")
FRACTIONS = table("""
    frac frac dfrac frac tfrac frac cfrac frac nicefrac frac sfrac frac binom binom dbinom binom tbinom binom
""")
#: Delimiters that packages and authors define alike: the token that opens and the token that closes.
PAIRED = {"abs": ("left|", "right|"), "ceil": ("⌈", "⌉"), "floor": ("⌊", "⌋"), "norm": ("‖", "‖")}
FONTS = table("""
    mathcal cal mathscr cal EuScript cal mathfrak frak mathbb bb mathds bb mathbbm bb Bbb bb mathbf bold boldsymbol bold
    bm bold pmb bold mathrm roman mathsf roman mathtt roman mathit italic operatorname operator mathop operator
""")
FONT_SWITCHES = table("rm mathrm sf mathsf tt mathtt it mathit bf mathbf cal mathcal")
ACCENTS = table("""
    hat hat widehat hat bar bar overline bar tilde tilde widetilde tilde vec vec check check dot dot underline under
""")
TEXTS = frozenset({"text", "mbox", "hbox", "textrm", "textnormal", "textup", "textit", "textsf", "textsc", "texttt"})
OPERATORS = frozenset({"Pr", "dim", "det", "deg", "gcd", "ker"})
#: Words in `\text{...}` that belong to the formula, and the kind of token that they are.
PHRASES = {
    **dict.fromkeys(("for", "for all", "for every", "for any", "for each"), "for"),
    **dict.fromkeys(("if", "when", "whenever", "provided", "provided that", "as long as"), "if"),
    **dict.fromkeys(("otherwise", "else"), "otherwise"),
    **dict.fromkeys(("iff", "if and only if"), "iff"),
    **{word: word for word in ("and", "or", "not", "implies")},
}
#: Words by which a remark or a label may state a condition.
CONDITION_WORDS = ("for", "if", "when", "whenever", "provided", "assuming")
#: How a reason beside a row starts.
REASONS = ("by ", "using ", "from ", "since ", "because ", "due to ")

SIZES = frozenset(size + side for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m"))
SIZES |= {"left", "right", "middle", "mleft", "mright"}
#: Commands that print no mathematics, and how many arguments each takes.
SILENT = {
    **dict.fromkeys(",;:! \n\t>/()[]", 0),
    **dict.fromkeys(("displaystyle", "textstyle", "scriptstyle", "scriptscriptstyle", "limits", "nolimits"), 0),
    **dict.fromkeys(("nonumber", "notag", "qedhere", "qed", "relax", "allowbreak", "displaybreak", "nobreak"), 0),
    **dict.fromkeys(("thinspace", "medspace", "thickspace", "negthinspace", "enspace", "enskip", "xspace"), 0),
    **dict.fromkeys(("strut", "mathstrut", "protect", "MoveEqLeft", "small", "footnotesize"), 0),
    **dict.fromkeys(("label", "tag", "hspace", "vspace", "mspace", "phantom", "hphantom", "vphantom", "color"), 1),
}
#: Commands that print their last argument as it is, and how many come before it.
WRAPPERS = {
    **dict.fromkeys(("ensuremath", "lefteqn", "shoveleft", "shoveright", "smash", "mathclap", "mathnormal"), 0),
    **dict.fromkeys(("mathrel", "mathbin", "mathord", "mathopen", "mathclose", "mathinner", "mathpunct"), 0),
    "textcolor": 1,
}
DISPLAYS = frozenset({"equation", "align", "gather", "multline", "eqnarray", "displaymath", "flalign", "alignat"})
DISPLAYS |= {"dmath", "IEEEeqnarray"}
LAYOUTS = frozenset({*DISPLAYS, "aligned", "alignedat", "gathered", "multlined", "split", "math"})

REFUSED_COMMANDS = {
    **{
        command: REFUSED[sign]
        for command, sign in table("""
            approx ≈ simeq ≈ sim ≈ cong ≈ pm ± mp ± mod % bmod % pmod % equiv % int ∫ iint ∫ oint ∫ partial ∫
            nabla ∫ to → rightarrow → lim → limsup → liminf →
        """).items()
    },
    **dict.fromkeys(("lesssim", "gtrsim", "ll", "gg", "asymp", "propto", "lessapprox", "gtrapprox"), NAME_THE_CONSTANT),
    "%": "is not supported; divide by 100",
    **dict.fromkeys(("sup", "inf"), "is not supported; state the claim for every value, or use \\max over a range"),
    **dict.fromkeys(("top", "intercal"), "belongs to vectors, and claims are about numbers; name the product"),
}
