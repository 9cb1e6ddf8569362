"""The words and signs of the notation, shared by the readers and the printers."""

from proofs_check.kernel import functions, vocabulary
from proofs_check.kernel.terms import RELATIONS


def table(text: str) -> dict[str, str]:
    """A mapping written as `key value key value ...`."""
    words = text.split()
    return dict(zip(words[::2], words[1::2], strict=True))


GREEK = table("""
    alpha α beta β gamma γ delta δ epsilon ε zeta ζ eta η theta θ iota ι kappa κ lambda λ mu μ nu ν xi ξ pi π rho ρ
    sigma σ tau τ upsilon υ phi φ chi χ psi ψ omega ω Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Upsilon Υ
    Phi Φ Psi Ψ Omega Ω ell ℓ
""")
#: Second shapes of a Greek letter. Either shape gives the same name, but one formula may not use both.
VARIANTS = table("ϵ epsilon ϑ theta ϰ kappa ϱ rho ς sigma ϕ phi")
#: Combining marks, and the suffix that each adds to a name.
ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar", "\u0305": "bar", "\u0307": "dot", "\u20d7": "vec"}

CONSTANTS = ("e", "pi")
KEYWORDS = ("and", "or", "not", "for", "in", "if")
#: Words that name nothing else.
FUNCTIONS = frozenset(
    {"sqrt", "exp", "ln", "log", "lg", "log2", "log10", "ceil", "floor", "abs", "factorial", "binomial"}
    | {"sinh", "cosh", "tanh", "min", "max", "sum", "prod", "all", "any", "tuples"}
)
#: The other functions, by each of their names. Such a word is a variable where no argument follows it.
SOFT_FUNCTIONS = {
    word: name
    for name, record in functions.FUNCTIONS.items()
    for word in (name, *record.aliases)
    if record.arity and word not in FUNCTIONS
}
#: The operators and binders beyond arithmetic. Each is its notion only straight before a round bracket.
NOTIONS = frozenset({*vocabulary.OPERATORS, *vocabulary.BINDERS} - FUNCTIONS - {"in"})
NAME_THE_CONSTANT = "hides a constant, so there is nothing to check; name the constant, as in f <= C*g"

#: The kind of token that each sign gives, in any notation.
SIGNS = table("""
    <= <= >= >= == == != != < < > > = == ≤ <= ⩽ <= ≦ <= ≥ >= ⩾ >= ≧ >= ≠ != := := ≔ := ≜ :=
    + + - - − - – - ‐ - ‑ - * * · * ⋅ * × * ∗ * ∙ * / / ∕ / ⁄ / ÷ / ** ^ ^ ^ ! ! ' ' ′ ' ’ ' _ _
    ( ( ) ) [ [ ] ] ⌈ ⌈ ⌉ ⌉ ⌊ ⌊ ⌋ ⌋ ⟨ ⟨ ⟩ ⟩ | | ∣ | ‖ ‖ ∥ ‖ , , ; ; : : . . .. .. ... … … … ⋯ …
    √ √ ∛ ∛ ∜ ∜ ∑ ∑ ∏ ∏ ∞ ∞ ∈ in ∀ ∀ ∃ ∃ ¬ not ∧ and ∨ or
    => implies ==> implies ⇒ implies ⟹ implies <=> iff ⇔ iff ⟺ iff ⇐ impliedby ⟸ impliedby
    ∫ ∫ ∂ ∂ ∇ ∇ → to ∪ cup ∩ cap ∖ setminus ⋃ ⋃ ⋂ ⋂ ∅ ∅ ⊤ ⊤ ∉ notin ⊂ subset ⊆ subset ⊃ supset ⊇ supset
    ⪰ succeq ≽ succeq ⪯ preceq ≼ preceq ≻ succ ≺ prec ∼ sim ~ sim ≲ lesssim ⪅ lesssim ≳ gtrsim ⪆ gtrsim ≍ asymp
    ≕ =: =: =: ∘ odd ⊗ odd ⊕ odd ⊙ odd △ odd
""")
BRACKETS = table(r"( ) [ ] { } \{ \} ⌈ ⌉ ⌊ ⌋ ⟨ ⟩ cases endcases matrix endmatrix")
#: The kinds of token that join two sides into a statement. A "related" sign has no mathematics here.
RELATION_SIGNS = frozenset(
    {*RELATIONS, ":=", "=:", "in", "notin", "subset", "supset", "succeq", "preceq", "succ", "prec", "sim", "to"}
    | {"lesssim", "gtrsim", "asymp", "approx", "related"}
)
#: The fonts that tell one letter from another, and the suffix that each may add to a name.
FONT_SUFFIXES = table("cal cal scr scr bb bb frak frak bold bf roman rm operator rm typewriter tt variant var")
SUPERSCRIPTS = dict(
    zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᐟᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂᵅᵝᵞᵟᵋᶿ",
        "0123456789+-=()/abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVWαβγδεθ", strict=True)
)  # fmt: skip
SUBSCRIPTS = dict(zip("₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓᵦᵧᵨ", "0123456789+-=()aehijklmnoprstuvxβγρ", strict=True))

#: Why a well-known sign or word is refused, with the mend.
REFUSED = {
    sign: reason
    for signs, reason in (
        ("≪ ≫ ∝ << >>", NAME_THE_CONSTANT),
        ("≈ ≃ ≅", "is not an exact relation; state the error, as in abs(a - b) <= 0.01"),
        ("± ∓", "stands for two formulas; check each sign on its own"),
        ("% mod ≡", "is not supported; write the remainder of a by b as a - b*floor(a/b)"),
        ("//", "is not supported; write floor(a/b)"),
        ("& &&", "is not an operator here; write `and`"),
        ("=<", "is not a relation; write <="),
        ("<> /= ~=", "is not a relation; write !="),
        ("->", "is not supported; write an implication with =>, and a limit with \\lim"),
    )
    for sign in signs.split()
}
