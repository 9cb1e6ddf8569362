"""The words and signs of the notation, shared by the readers and the printers."""

from proofs_check.kernel.functions import ARITY
from proofs_check.kernel.terms import BINDERS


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
FUNCTIONS = frozenset(
    {*filter(str.isalnum, ARITY), *BINDERS, "log", "lg", "tuples"} - {*CONSTANTS, "neg", "if", "Gamma"}
)
#: Functions that the checker does not know. Read as variables, they would turn `sin x` into a product.
FOREIGN = frozenset(
    {"sin", "cos", "tan", "cot", "arcsin", "arccos", "arctan", "coth", "sech", "erf", "erfc", "sgn", "sign", "loglog"}
)
ASYMPTOTIC = frozenset({"O", "o", "Omega", "omega", "Theta", "poly", "polylog"})
NAME_THE_CONSTANT = "hides a constant, so there is nothing to check; name the constant, as in f <= C*g"

#: The kind of token that each sign gives, in any notation.
SIGNS = table("""
    <= <= >= >= == == != != < < > > = == ≤ <= ⩽ <= ≦ <= ≥ >= ⩾ >= ≧ >= ≠ != := := ≔ := ≜ :=
    + + - - − - – - ‐ - ‑ - * * · * ⋅ * × * ∗ * ∙ * / / ∕ / ⁄ / ÷ / ** ^ ^ ^ ! ! ' ' ′ ' ’ ' _ _
    ( ( ) ) [ [ ] ] ⌈ ⌈ ⌉ ⌉ ⌊ ⌊ ⌋ ⌋ ⟨ ⟨ ⟩ ⟩ | | ∣ | ‖ ‖ ∥ ‖ , , ; ; : : . . .. .. ... … … … ⋯ …
    √ √ ∛ ∛ ∜ ∜ ∑ ∑ ∏ ∏ ∞ ∞ ∈ in ∀ ∀ ∃ ∃ ¬ not ∧ and ∨ or
    => implies ==> implies ⇒ implies ⟹ implies <=> iff ⇔ iff ⟺ iff
""")
BRACKETS = table(r"( ) [ ] { } \{ \} ⌈ ⌉ ⌊ ⌋ ⟨ ⟩ left| right| cases endcases")
SUPERSCRIPTS = dict(
    zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᐟᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂᵅᵝᵞᵟᵋᶿ",
        "0123456789+-=()/abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVWαβγδεθ", strict=True)
)  # fmt: skip
SUBSCRIPTS = dict(zip("₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓᵦᵧᵨ", "0123456789+-=()aehijklmnoprstuvxβγρ", strict=True))

#: Why a well-known sign or word is refused, with the mend.
REFUSED = {
    sign: reason
    for signs, reason in (
        ("≲ ≳ ≪ ≫ ≍ ∝ ⪅ ⪆ << >>", NAME_THE_CONSTANT),
        ("≈ ≃ ≅ ∼ ~", "is not an exact relation; state the error, as in abs(a - b) <= 0.01"),
        ("± ∓", "stands for two formulas; check each sign on its own"),
        ("% mod ≡", "is not supported; write the remainder of a by b as a - b*floor(a/b)"),
        ("//", "is not supported; write floor(a/b)"),
        ("& &&", "is not an operator here; write `and`"),
        ("=<", "is not a relation; write <="),
        ("<> /= ~=", "is not a relation; write !="),
        ("∫ ∂ ∇", "is not supported; give its value a name, and state what is known of it as a hypothesis"),
        ("→ ->", "is not supported; state a limit as an inequality, and an implication with =>"),
    )
    for sign in signs.split()
}
