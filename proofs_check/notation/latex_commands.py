"""What each LaTeX command means to the reader. A command that is not listed here is refused."""

from proofs_check.notation.symbols import GREEK, NAME_THE_CONSTANT, REFUSED, table

#: Commands that stand for one character of the Unicode notation.
GLYPHS = GREEK | table("""
    epsilon ϵ varepsilon ε vartheta ϑ varkappa ϰ varrho ϱ varsigma ς phi ϕ varphi φ varGamma Γ varDelta Δ varTheta Θ
    varLambda Λ varXi Ξ varPi Π varSigma Σ varPhi Φ varPsi Ψ varOmega Ω
    le ≤ leq ≤ leqslant ≤ leqq ≤ ge ≥ geq ≥ geqslant ≥ geqq ≥ ne ≠ neq ≠ lt < gt > coloneqq ≔ coloneq ≔ triangleq ≔
    nleq > ngeq < nless ≥ ngtr ≤
    cdot · cdotp · times × ast ∗ star ∗ div ÷ slash / prime ′ colon : dots … ldots … cdots … dotsc … dotsb … dotsm …
    lceil ⌈ rceil ⌉ lfloor ⌊ rfloor ⌋ langle ⟨ rangle ⟩ lbrack [ rbrack ] lparen ( rparen ) vert | Vert ‖
    | ‖ sum ∑ prod ∏ infty ∞ in ∈ forall ∀ exists ∃ neg ¬ lnot ¬ wedge ∧ vee ∨ implies ⇒ Rightarrow ⇒
    Longrightarrow ⇒ iff ⇔ Leftrightarrow ⇔ Longleftrightarrow ⇔ surd √ impliedby ⇐ Leftarrow ⇐ Longleftarrow ⇐
    int ∫ partial ∂ nabla ∇ to → rightarrow → longrightarrow → cup ∪ cap ∩ setminus ∖ backslash ∖ smallsetminus ∖
    bigcup ⋃ bigcap ⋂ emptyset ∅ varnothing ∅ top ⊤ intercal ⊤ notin ∉ subseteq ⊆ subset ⊂ supseteq ⊇ supset ⊃
    succeq ⪰ succcurlyeq ⪰ preceq ⪯ preccurlyeq ⪯ succ ≻ prec ≺ sim ∼ lesssim ≲ lessapprox ≲ gtrsim ≳ gtrapprox ≳
    asymp ≍ eqqcolon ≕ doteq ≔ circ ∘ otimes ⊗ oplus ⊕ odot ⊙ triangle △ vdots … ddots … dotso … dotsi …
    hdots … varUpsilon Υ
""")
#: Commands that are one token, and its kind.
KINDS = table(r"""
    { \{ } \} lbrace \{ rbrace \} lvert left| rvert right| land and lor or over over choose choose quad gap qquad gap
    hfill gap mid mid _ _ lVert left‖ rVert right‖ parallel dmid
""")
FRACTIONS = table("""
    frac frac dfrac frac tfrac frac cfrac frac nicefrac frac sfrac frac binom binom dbinom binom tbinom binom
""")
#: Delimiters that packages and authors define alike: the token that opens and the token that closes.
PAIRED = {"abs": ("left|", "right|"), "ceil": ("⌈", "⌉"), "floor": ("⌊", "⌋"), "norm": ("left‖", "right‖")}
FONTS = table("""
    mathcal cal mathscr scr EuScript cal mathfrak frak mathbb bb mathds bb mathbbm bb Bbb bb mathbf bold boldsymbol bold
    bm bold pmb bold mathrm roman mathsf roman mathtt typewriter mathit italic operatorname operator mathop operator
""")
FONT_SWITCHES = table("rm mathrm sf mathsf tt mathtt it mathit bf mathbf cal mathcal sc mathrm")
ACCENTS = table("""
    hat hat widehat hat bar bar overline bar tilde tilde widetilde tilde vec vec check check dot dot underline under
    Vec vec Hat hat Bar bar Tilde tilde
    ddot ddot breve breve mathring ring overrightarrow vec widecheck check widebar bar acute acute grave grave
""")
TEXTS = frozenset({"text", "mbox", "hbox", "textrm", "textnormal", "textup", "textit", "textsf", "textsc", "texttt"})
OPERATORS = frozenset(
    {"Pr", "dim", "det", "deg", "gcd", "ker", "hom", "arg", "sup", "inf", "lim", "limsup", "liminf", "argmin", "argmax"}
    | {"sin", "cos", "tan", "cot", "sec", "csc", "arcsin", "arccos", "arctan", "coth", "sech", "erf", "erfc", "sgn"}
    | {"sign", "Re", "Im"}
)
#: Commands with no mathematics here, by the kind of token that they are. A "symbol" is a name.
UNINTERPRETED = {
    command: kind
    for kind, commands in {
        "odd": "bullet diamond ominus oslash boxplus boxtimes sqcup sqcap uplus ltimes rtimes bigtriangleup wr",
        "related": "perp mapsto longmapsto gets leftarrow longleftarrow leftrightarrow uparrow downarrow nearrow "
        "searrow rightsquigarrow leadsto hookrightarrow vdash models ni subsetneq supsetneq nsubseteq sqsubseteq "
        "nmid nsim rightharpoonup triangleleft",
        "big": "bigoplus bigotimes bigodot bigvee bigwedge bigsqcup biguplus coprod iint iiint oint",
        "symbol": "dagger dag ddagger sharp flat natural aleph hbar imath jmath wp varpi bot square Box complement "
        "diamondsuit clubsuit heartsuit spadesuit angle mho eth # checkmark blacksquare bigstar",
    }.items()
    for command in commands.split()
}
#: What a document's reader makes of the commands that a single claim may not have.
DOUBTFUL = table("""
    approx approx simeq approx cong approx approxeq approx ll approx gg approx propto approx equiv == pm odd mp odd
    bmod odd
""")
MATRICES = table("matrix . smallmatrix . array . pmatrix ( bmatrix [ Bmatrix \\{ vmatrix | Vmatrix ‖")
#: Words in `\text{...}` that belong to the formula, and the kind of token that they are.
PHRASES = {
    **dict.fromkeys(("for", "for all", "for every", "for any", "for each"), "for"),
    **dict.fromkeys(("if", "when", "whenever", "provided", "provided that", "as long as"), "if"),
    **dict.fromkeys(("otherwise", "else", "o.w", "o/w", "elsewhere", "Otherwise"), "otherwise"),
    **dict.fromkeys(("iff", "if and only if"), "iff"),
    **dict.fromkeys(("s.t.", "s.t", "such that", "subject to"), ":"),
    **{word: word for word in ("and", "or", "not", "implies")},
}
#: Words by which a remark or a label may state a condition.
CONDITION_WORDS = ("for", "if", "when", "whenever", "provided", "assuming")
#: Single words of text that are prose, and no name.
PROSE_WORDS = frozenset(
    {"where", "with", "then", "thus", "so", "hence", "therefore", "since", "because", "by", "as", "on", "at", "is"}
    | {"while", "but", "whereas", "given", "whence", "using", "from", "to"}
    | {"minimize", "maximize", "minimise", "maximise"}
)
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
    **dict.fromkeys(("footnotemark", "scriptsize", "tiny", "normalsize", "large", "Large", "centering", "noindent"), 0),
    **dict.fromkeys(("boldmath", "unboldmath", "nobreakspace", "negmedspace", "negthickspace", "hfil", "space"), 0),
    **dict.fromkeys(("label", "tag", "hspace", "vspace", "mspace", "phantom", "hphantom", "vphantom", "color"), 1),
}
#: Commands that print their last argument as it is, and how many come before it.
WRAPPERS = {
    **dict.fromkeys(("ensuremath", "lefteqn", "shoveleft", "shoveright", "smash", "mathclap", "mathnormal"), 0),
    **dict.fromkeys(("mathrel", "mathbin", "mathord", "mathopen", "mathclose", "mathinner", "mathpunct"), 0),
    **dict.fromkeys(("mathllap", "mathrlap", "cramped", "vcenter", "mathlarger", "mathsmaller"), 0),
    "textcolor": 1,
}
DISPLAYS = frozenset({"equation", "align", "gather", "multline", "eqnarray", "displaymath", "flalign", "alignat"})
DISPLAYS |= {"dmath", "IEEEeqnarray"}
LAYOUTS = frozenset({*DISPLAYS, "aligned", "alignedat", "gathered", "multlined", "split", "math"})

REFUSED_COMMANDS = {
    **{
        command: REFUSED[sign]
        for command, sign in table("approx ≈ simeq ≈ cong ≈ approxeq ≈ pm ± mp ± mod % bmod % pmod % equiv %").items()
    },
    **dict.fromkeys(("ll", "gg", "propto"), NAME_THE_CONSTANT),
    "%": "is not supported; divide by 100",
}
