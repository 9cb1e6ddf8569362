"""Constants, roots, exponentials and logarithms."""

from proofs_check.kernel.functions.record import Function

_UNBOUNDED = ("-infinity", "infinity")


def _logarithm(base: int) -> Function:
    return Function(
        f"log{base}", latex=rf"\log_{{{base}}}", ball=lambda x: x.log_base(base), domain=("x > 0",),
        inverse=f"{base}^x", limits=("", "infinity"), definition=f"ln(x)/ln({base})", laws=(f"ln({base}) > 0",),
    )  # fmt: skip


RECORDS = (
    Function("e", 0, sympy="E", sign=">", definition="exp(1)"),
    Function("pi", 0, latex=r"\pi", sympy="pi", sign=">"),
    Function(
        "sqrt", sympy="sqrt", domain=("x >= 0",), sign=">=", inverse="x^2", limits=("", "infinity"),
        definition="x^(1/2)",
    ),
    Function(
        "exp", latex=r"\exp", sympy="exp", ball=lambda x: x.exp(), sign=">", inverse="ln(x)", limits=("0", "infinity"),
        derivative="exp(x)",
    ),
    Function(
        "ln", latex=r"\ln", sympy="log", ball=lambda x: x.log(), domain=("x > 0",), inverse="exp(x)",
        limits=("", "infinity"), derivative="1/x",
    ),
    _logarithm(2),
    _logarithm(10),
    Function(
        "sinh", latex=r"\sinh", sympy="sinh", ball=lambda x: x.sinh(), parity=-1, inverse="ln(x + sqrt(x^2 + 1))",
        limits=_UNBOUNDED, definition="(exp(x) - exp(-x))/2",
    ),
    Function(
        "cosh", latex=r"\cosh", sympy="cosh", ball=lambda x: x.cosh(), sign=">", parity=1,
        inverse="ln(x + sqrt(x^2 - 1))", limits=("infinity", "infinity"), definition="(exp(x) + exp(-x))/2",
    ),
    Function(
        "tanh", latex=r"\tanh", sympy="tanh", ball=lambda x: x.tanh(), parity=-1, inverse="ln((1 + x)/(1 - x))/2",
        limits=("-1", "1"), definition="1 - 2/(exp(2*x) + 1)",
    ),
)  # fmt: skip
