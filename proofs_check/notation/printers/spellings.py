"""Shows the names that the reader made up as their author wrote them. A spelling is LaTeX with `#1`, `#2`, ..."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate, pairwise

from proofs_check.kernel.terms import Bind, Compare, Op, Term, Var
from proofs_check.notation.printers.levels import ATOM, OR
from proofs_check.notation.symbols import ACCENTS, GREEK, table

Show = Callable[[Term, int], str]
_GLYPHS = GREEK | table(r"""
    varepsilon ε varphi φ vartheta ϑ mid | parallel ‖ ast * prime ′ cdot · circ ∘ dots … le ≤ ge ≥ ne ≠ in ∈ nabla ∇
    sim ∼ to → infty ∞ int ∫ sum ∑ prod ∏ partial ∂ times × otimes ⊗ odot ⊙ top ⊤ pm ± cup ∪ cap ∩ lvert | rvert |
    lVert ‖ rVert ‖ langle ⟨ rangle ⟩ dagger † perp ⊥ min min max max ln ln log log exp exp { { } } | ‖
""")
_COMBINING = {suffix: mark for mark, suffix in reversed(ACCENTS.items())}
_ALPHABETS = {
    "mathcal": "𝒜ℬ𝒞𝒟ℰℱ𝒢ℋℐ𝒥𝒦ℒℳ𝒩𝒪𝒫𝒬ℛ𝒮𝒯𝒰𝒱𝒲𝒳𝒴𝒵",
    "mathbb": "𝔸𝔹ℂ𝔻𝔼𝔽𝔾ℍ𝕀𝕁𝕂𝕃𝕄ℕ𝕆ℙℚℝ𝕊𝕋𝕌𝕍𝕎𝕏𝕐ℤ",
    "boldsymbol": "".join(chr(ord("𝐀") + at) for at in range(52)),
}
_LATIN = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
#: The stems of the names that stand for no symbol on the page.
_INVENTED = re.compile(r"(term|at|holds|happens|times|raised|kind|row|guess|(as|matrix|part)_[a-z0-9]+)(_[0-9]+)?")


def is_invented(name: str, spellings: Mapping[str, str]) -> bool:
    """Whether the name stands for a piece of notation, an unstated range or an outcome, and for no symbol."""
    spelling = spellings.get(name, "")
    operator = spelling.startswith("\\operatorname") and bool(re.search(r"_of(_[0-9]+)?$", name))
    notation = bool(spelling and _INVENTED.fullmatch(name)) and not spelling.startswith(("\\mathit", "\\mathrm"))
    return operator or notation or is_outcome(name, spellings) or is_unsaid(Var(name), spellings)


def is_outcome(name: str, spellings: Mapping[str, str]) -> bool:
    return name.startswith("outcome") and spellings.get(name, "").startswith("\\omega")


def is_unsaid(domain: Term, spellings: Mapping[str, str]) -> bool:
    """Whether authors leave this range out."""
    if isinstance(domain, Var):
        return spellings.get(domain.name, "").startswith("\\operatorname{range}")
    return isinstance(domain, Op) and domain.name in ("reals", "vectors", "matrices")


def stated_range(binder: Bind, variable: str, show: Show) -> str:
    """What stands under a binder whose range is unsaid: `x`, `x > 0` or `x : f(x) = 1`."""
    if binder.condition is None:
        return variable
    leads = isinstance(binder.condition, Compare) and Var(binder.variable) in binder.condition.sides[:-1]
    return f"{variable} : " * (not leads) + show(binder.condition, OR)


def in_glyphs(spelling: str) -> str:
    r"""`μ̂_{#1}` for `\hat{\mu}_{#1}`. A command with no glyph stays as the author wrote it."""
    text = re.sub(r"\\(?:left|right|[bB]igg?[lr]?)\b|\\[,;!]", "", spelling)
    text = re.sub(r"\\(mathcal|mathbb|boldsymbol|mathbf) ?(?:\{([A-Za-z])\}|([A-Za-z])\b)", _in_alphabet, text)
    text = re.sub(r"\\([A-Za-z]+|[{}|])", lambda command: _GLYPHS.get(command[1], command[0]), text)
    text = re.sub(r"\\(?:mathrm|operatorname|mathit|mathsf|mathtt|text|boldsymbol)\{ ?([^{}]*?) ?\}", r"\1", text)
    accented = r"\\(hat|bar|tilde|dot|vec)(?![a-z])(?: ?(\w)|\{(\w)\})"
    text = text.replace("\\wide", "\\").replace("\\overline", "\\bar").replace("⟨ ", "⟨")
    return re.sub(accented, lambda accent: (accent[2] or accent[3]) + _COMBINING[accent[1]], text)


def _in_alphabet(font: re.Match[str]) -> str:
    alphabet, at = _ALPHABETS.get(font[1], _ALPHABETS["boldsymbol"]), _LATIN.index(font[2] or font[3])
    return alphabet[at] if at < len(alphabet) else font[0]


def filled(spelling: str, args: Sequence[Term], show: Show) -> str:
    """A spelling with its arguments in their places, in brackets where nothing else encloses them."""

    def argument(hole: re.Match[str]) -> str:
        if int(hole[1]) > len(args):
            return "\\cdot"
        before, after = spelling[: hole.start()].rstrip()[-1:], spelling[hole.end() :].lstrip()[:1]
        enclosed = (
            (before in "({[,;|‖" or before.isalpha()) and (after in ")}],;|‖" or after == "\\") and before + after
        )
        return show(args[int(hole[1]) - 1], OR if enclosed or spelling == "#1" else ATOM)

    if not args:  # The name of a family or a function, on its own.
        spelling = re.split(r"[_^]\{\(?#|[(\[]#", spelling)[0] or spelling
    return re.sub(r"#([0-9]+)", argument, spelling)


def respelt(key: str, spellings: Mapping[str, str], latex: bool = False) -> str:
    """A key of a witness, such as `(X_hat, Y)` or `f_of(0, (1, 2))`, with each name as its author wrote it."""

    def spelt(name: str, arguments: Sequence[str]) -> str:
        spelling = spellings[name] if latex else in_glyphs(spellings[name])
        return filled(spelling, [Var(each) for each in arguments], lambda argument, _: getattr(argument, "name", ""))

    if (applied := re.fullmatch(r"(\w+)[(\[](.+)[)\]]", key)) and "#" in spellings.get(applied[1], ""):
        return spelt(applied[1], _arguments(applied[2]))
    return re.sub(r"[A-Za-z]\w*", lambda name: spelt(name[0], ()) if name[0] in spellings else name[0], key)


def _arguments(listed: str) -> list[str]:
    depths = accumulate((glyph in "([{") - (glyph in ")]}") for glyph in listed)
    cuts = [at for at, depth in enumerate(depths) if not depth and listed[at] == ","]
    return [listed[low + 1 : high].strip() for low, high in pairwise([-1, *cuts, len(listed)])]
