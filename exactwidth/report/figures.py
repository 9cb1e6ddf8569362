"""An exact value as text."""

import re

from proofs_check.kernel.terms import Term
from proofs_check.notation import to_plain


def number(term: Term) -> str:
    """A value in the plain notation, so that it can be pasted back. A long run of zeros becomes a power of ten."""

    def shorten(match: re.Match[str]) -> str:
        power = f"10^{len(match[3])}"
        return match[1] + (power if match[2] == "1" else f"({match[2]}*{power})" if match[1] else f"{match[2]}*{power}")

    text = to_plain(term)
    return re.sub(r"(/?)(\d*[1-9])(0{9,})\b", shorten, text) if re.fullmatch(r"-?\d+(/\d+)?", text) else text
