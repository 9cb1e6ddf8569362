"""How large a formula may be. Each limit is far above real use, and keeps every later walk over a term quick."""

from proofs_check.errors import InputError
from proofs_check.kernel.terms import Term, children

LENGTH = 20_000  # characters
NESTING = 50  # brackets, functions and exponents inside each other
DIGITS = 4_000  # of one number, written out
DEPTH = 160  # operations, each applied to the result of the last
SIZE = 50_000  # operations and operands, once definitions are expanded


TOO_NESTED = f"the formula is nested more than {NESTING} deep; name its inner parts with --let"
TOO_DEEP = f"it chains more than {DEPTH} operations; group them in brackets, or use sum(... for i in 1..k)"


def checked_size(term: Term) -> int:
    """The number of nodes in the term, which must be within DEPTH and SIZE."""
    size, level = 0, [term]
    for _ in range(DEPTH):
        size += len(level)
        below: list[Term] = []
        for node in level:
            below += children(node)
            if size + len(below) > SIZE:
                raise InputError(f"it has more than {SIZE:,} parts; split it into smaller steps")
        if not below:
            return size
        level = below
    raise InputError(TOO_DEEP)
