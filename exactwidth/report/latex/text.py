"""Any text as LaTeX that prints it: no character is a command, and each is one that plain pdflatex can set."""

import re
import unicodedata

from exactwidth.report.console import printable
from proofs_check.api.text import GREEK, SUBSCRIPTS, SUPERSCRIPTS, VARIANTS, table

OPENING = r"""% Written by exactwidth. The paragraphs can be pasted into any document that loads amsmath and amssymb.
\documentclass[11pt]{article}
\usepackage{amsmath,amssymb}
\setlength{\oddsidemargin}{0pt}
\setlength{\textwidth}{16cm}
\setlength{\topmargin}{-1.5cm}
\setlength{\textheight}{23cm}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1.2ex}
\setlength{\emergencystretch}{3em}
\begin{document}"""
_TEXT = table(r"""
    \ \textbackslash{} { \{ } \} $ \$ & \& # \# % \% _ \_ ^ \textasciicircum{} ~ \textasciitilde{} < \textless{}
    > \textgreater{} | \textbar{} ` \`{} " \texttt{"} – -- — --- ‘ {`} ’ ' “ {``} ” '' … \dots{} § \S{} ¶ \P{} ß \ss{}
    æ \ae{} Æ \AE{} œ \oe{} Œ \OE{} ø \o{} Ø \O{} ł \l{} Ł \L{} ı \i{} ‐ - ‑ -
""") | {"\N{NO-BREAK SPACE}": "~"}
_SIGNS = table(r"""
    ≤ \le ≥ \ge ≠ \ne ≈ \approx ∼ \sim ≡ \equiv − - · \cdot ⋅ \cdot × \times ÷ \div ± \pm ∞ \infty √ \surd ∑ \sum
    ∏ \prod ∫ \int ∂ \partial ∇ \nabla ∈ \in ∉ \notin ⊂ \subset ⊆ \subseteq ⊇ \supseteq ∪ \cup ∩ \cap ∅ \emptyset
    ∀ \forall ∃ \exists ¬ \neg ∧ \wedge ∨ \vee → \to ← \leftarrow ↦ \mapsto ⇒ \Rightarrow ⇔ \Leftrightarrow ⌈ \lceil
    ⌉ \rceil ⌊ \lfloor ⌋ \rfloor ⟨ \langle ⟩ \rangle ‖ \| ∘ \circ ′ {}' ° {}^\circ ½ \frac12 ¼ \frac14 ¾ \frac34
    µ \mu † \dagger ∖ \setminus ≲ \lesssim ≻ \succ ⪰ \succeq ⊗ \otimes ⊙ \odot ⊤ \top ⊥ \perp 𝟙 \mathbf{1}
""") | {letter: f"\\{name}" for letter, name in (VARIANTS | {letter: name for name, letter in GREEK.items()}).items()}
_SIGNS["ε"] = r"\varepsilon"
_FONTS = {"DOUBLE-STRUCK": "mathbb", "SCRIPT": "mathcal", "BOLD": "mathbf"}
_IN_FONT = re.compile(f"(?:MATHEMATICAL )?({'|'.join(_FONTS)}) CAPITAL ([A-Z])")
_OVER = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar"}
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc", strict=True)
)


def latex_text(text: str) -> str:
    """A character that pdflatex has no font for is given by its code, as in [U+4E2D]."""
    letters = re.findall("[^\u0300-\u036f][\u0300-\u036f]*|.", unicodedata.normalize("NFD", printable(text)))
    return "".join(_letter(letter) for letter in letters).replace("\n", " ")


def sentence(text: str) -> str:
    return latex_text(text if not text or text[-1] in ".!?" else f"{text}.")


def _letter(cluster: str) -> str:
    whole, base, marks = unicodedata.normalize("NFC", cluster), cluster[0], cluster[1:]
    if whole in _TEXT:
        return _TEXT[whole]
    if whole in _SIGNS:
        return f"\\({_SIGNS[whole]}\\)"
    for mark, script in (("^", SUPERSCRIPTS), ("_", SUBSCRIPTS)):
        if whole in script:
            return f"\\({{}}{mark}{{{_SIGNS.get(script[whole], script[whole])}}}\\)"
    if not marks and (styled := _IN_FONT.fullmatch(unicodedata.name(base, ""))):
        return f"\\(\\{_FONTS[styled[1]]}{{{styled[2]}}}\\)"
    if base in _SIGNS and marks in _OVER:
        return f"\\(\\{_OVER[marks]}{{{_SIGNS[base]}}}\\)"
    if base.isascii() and not marks:
        return base
    if base.isascii() and base.isalpha() and marks in _ACCENTS:
        return f"\\{_ACCENTS[marks]}{{{base}}}"
    return "".join(f"[U+{ord(character):04X}]" for character in whole)


def latex_figures(text: str) -> str:
    """Numbers and signs, such as `1.41...e-7 < 2`, for use inside mathematics."""
    text = re.sub(r"(?<=[\d.])e\+?(-?\d+)", "·10\x01\\1\x02", text).replace("...", "\x03").replace("≈", "\x04")
    spellings = {"\x01": "^{", "\x02": "}", "\x03": r"\ldots ", "\x04": r"{\approx}", "{": r"\{", "}": r"\}"}
    spellings |= {sign: f"{command} " for sign, command in _SIGNS.items()}
    return "".join(
        spellings.get(sign) or (sign if re.match(r"[0-9A-Za-z .,/()<>=+*-]", sign) else rf"\text{{{_letter(sign)}}}")
        for sign in text
    )
