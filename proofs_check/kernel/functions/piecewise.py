"""Functions with steps or corners, and those of integers."""

from proofs_check.kernel.functions.record import Function

_UNBOUNDED = ("-infinity", "infinity")

RECORDS = (
    Function("floor", sympy="floor", gives_integers=True, limits=_UNBOUNDED),
    Function("ceil", sympy="ceiling", gives_integers=True, limits=_UNBOUNDED, definition="-floor(-x)"),
    Function("abs", sympy="Abs", ball=abs, sign=">=", parity=1, inverse="x", definition="max(x, -x)"),
    Function(
        "sign", latex=r"\operatorname{sign}", aliases=("sgn",), sympy="sign", gives_integers=True, parity=-1,
        limits=("-1", "1"), definition="1 if x > 0 else -1 if x < 0 else 0",
    ),
    Function("min", None, latex=r"\min", sympy="Min"),
    Function("max", None, latex=r"\max", sympy="Max"),
    Function("factorial", sympy="factorial", domain=("x >= 0",), takes_integers=True, gives_integers=True, sign=">"),
    Function("binomial", 2, sympy="binomial", domain=("x >= 0",), takes_integers=True, gives_integers=True, sign=">="),
)  # fmt: skip
