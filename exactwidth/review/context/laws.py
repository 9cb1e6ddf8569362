r"""The statements that words stand for. Each is LaTeX in a subject F, a constant C, and points that are arbitrary."""

from __future__ import annotations

import re
from collections.abc import Iterator

POINTS = (r"\xi", r"\zeta", r"\upsilon", r"\iota")
POINT_NAMES = tuple(point[1:] for point in POINTS)

_TANGENT = r"F(\xi) + \langle \nabla F(\xi), \zeta - \xi \rangle"
SMOOTH = r"\$-(?:smooth|lipschitz (?:continuous )?(?:gradient|smooth))"
#: Words that stand beside the subject. A `$` among them is the constant.
ADJECTIVES = {
    r"(?<!gradient )(?<!hessian )\$-lipschitz(?! (?:continuous )?(?:gradient|smooth|hessian))": (
        r"|F(\xi) - F(\zeta)| \le (C) \cdot \|\xi - \zeta\|",
        r"|F(\xi, \upsilon) - F(\zeta, \upsilon)| \le (C) \cdot \|\xi - \zeta\|",
        r"\|\nabla F(\xi)\| \le C",
    ),
    SMOOTH: (
        rf"F(\zeta) \le {_TANGENT} + \frac{{C}}{{2}} \|\zeta - \xi\|^2",
        r"\|\nabla F(\xi) - \nabla F(\zeta)\| \le (C) \cdot \|\xi - \zeta\|",
    ),
    r"\$-strongly[ -]convex": (rf"F(\zeta) \ge {_TANGENT} + \frac{{C}}{{2}} \|\zeta - \xi\|^2",),
    r"(?<!non-)positive(?! (?:semi|def|or)|-(?:semi|def))": ("F > 0",),
    r"non-?negative(?! def)": (r"F \ge 0",),
    r"non-?positive(?! def)": (r"F \le 0",),
    r"(?<!non-)(?<!or )negative(?! \w)": ("F < 0",),
    r"rademacher(?= (?:random )?(?:variable|sign))": (r"F \in \{-1, 1\}", r"\mathbb{E}[F] = 0"),
    r"standard (?:normal|gaussian)(?= (?:random )?variable|\W*$)": (r"F \sim \mathcal{N}(0, 1)",),
    r"(?:zero[- ]mean|mean[- ]zero|cent(?:e?red)(?= random))": (r"\mathbb{E}[F] = 0",),
    r"unit[ -](?:vectors?|norm)": (r"\|F\|_2 = 1",),
    r"symmetric(?= (?:\w+ )?matri)": (r"F^\top = F",),
    r"(?:positive semi-?definite|psd)": (r"F \succeq 0",),
    r"positive[ -]definite": (r"F \succ 0",),
}
#: Words that come later in the subject's clause, and end with the constant.
COMPLEMENTS = {
    r"(?:with|has|have) (?:common )?(?:mean|expectation) \$": (r"\mathbb{E}[F] = C",),
    r"(?:with|has|have|and) variance \$": (r"\mathrm{Var}(F) = C",),
    r"follow\w* an? \$(?= distribution)": (r"F \sim C",),
    r"(?<!local )(?<!approximate )minimi[sz]er of \$(?! (?:over|on|in|subject|among))": (r"C(F) \le C(\xi)",),
    r"(?<!local )(?<!approximate )maximi[sz]er of \$(?! (?:over|on|in|subject|among))": (r"C(F) \ge C(\xi)",),
}
PROJECTION = r"\|F(\xi) - \zeta\| \le \|\xi - \zeta\|"


def filled(law: str, subject: str, constant: str = "") -> str | None:
    """None if the text has its own use for the name of a point."""
    values = {"F": subject, "C": constant}
    if any(point in value for point in POINTS if point in law for value in values.values()):
        return None
    return re.sub("[FC]", lambda letter: values[letter[0]], law)


def of_values(subject: str, domain: str, values: str) -> Iterator[str]:
    r"""What `f : X \to [0, 1]` says of the values of f."""
    if re.fullmatch(r"(?:[\[(]|\\\{)[^a-z]*(?:\\pm|\\infty)?[^a-z]*(?:[\])]|\\\})|\\mathbb\s*\{R\}_\{?\+\}?", values):
        arguments = ", ".join(POINTS[: 1 + (r"\times" in domain)])
        yield rf"{subject}({arguments}) \in {values}"


def of_distribution(subject: str, outcomes: str) -> Iterator[str]:
    """That its weights are not negative and add up to 1. The outcomes are a set, `[K]` or their number."""
    if count := re.fullmatch(r"\[(.+)\]|([dkmnKN])", outcomes):
        scripted = re.fullmatch(r"(.+)_\{?(\w)\}?", subject)
        entry = rf"{scripted[1]}_{{{scripted[2]}, \iota}}" if scripted else rf"{subject}_{{\iota}}"
        for weight in (entry, rf"{subject}(\iota)"):
            yield from (rf"\sum_{{\iota = 1}}^{{{count[1] or count[2]}}} {weight} = 1", rf"{weight} \ge 0")
    else:
        yield from (rf"\sum_{{\xi \in {outcomes}}} {subject}(\xi) = 1", rf"{subject}(\xi) \ge 0")
