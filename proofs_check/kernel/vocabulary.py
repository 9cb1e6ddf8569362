"""The operators and binders beyond arithmetic: one record each, with the sorts that it takes and gives."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

#: A member of a set of unstated nature, such as a hypothesis or a law, is a "number" on which nothing is computed.
Sort: TypeAlias = Literal["number", "vector", "matrix", "statement", "event", "set", "law", "domain", "given"]
#: "value" is a number, a vector or a matrix; as a result, it is the sort of the first argument or of the body.
Place: TypeAlias = Sort | Literal["value", "any"]


@dataclass(frozen=True)
class Operator:
    """`Op(name, args)`. The last `optional` arguments may be left out, and with `repeated` the last may recur."""

    name: str
    takes: tuple[Place, ...]
    gives: Place
    optional: int = 0
    repeated: bool = False


@dataclass(frozen=True)
class Binder:
    """`Bind(name, variable, domain, body, condition)`. `over` lists the domains that it takes besides sets.

    Over a finite domain, the operation `joins` makes its value from those of the body. It is `empty` if there are none.
    """

    name: str
    body: Place
    gives: Place
    over: tuple[str, ...] = ()
    over_sets: bool = True
    joins: str = ""
    empty: int | None = None  # 1 and 0 stand for true and false too


_OPERATORS = (
    # Probability. An indicator is `if(statement, 1, 0)`, and the algebra of events is that of statements.
    Operator("expect", ("value", "given"), "value", optional=1),
    Operator("prob", ("statement", "given"), "number", optional=1),
    Operator("variance", ("number", "given"), "number", optional=1),
    Operator("covariance", ("number", "number", "given"), "number", optional=1),
    # Either one statement, an event of positive probability; or random quantities, for what they generate.
    Operator("given", ("any",), "given", repeated=True),
    Operator("occurs", ("event",), "statement"),
    Operator("distributed", ("value", "law"), "statement"),
    Operator("bernoulli", ("number",), "law"),
    Operator("rademacher", (), "law"),
    Operator("uniform", ("number", "number"), "law"),  # on an interval
    Operator("poisson", ("number",), "law"),
    Operator("gaussian", ("number", "number"), "law"),  # the mean and the variance
    Operator("law", ("any",), "law", repeated=True),  # some law of numbers, which depends on the arguments alone
    Operator("vector_law", ("any",), "law", repeated=True),
    # Finite distributions, as vectors of probabilities. Logarithms are natural, and 0 ln 0 is 0.
    Operator("entropy", ("vector",), "number"),
    Operator("kl", ("vector", "vector"), "number"),
    Operator("total_variation", ("vector", "vector"), "number"),
    # Vectors and square matrices, all of one dimension. `+`, `-`, `*`, `/` and `==` serve for them too.
    Operator("dimension", (), "number"),
    Operator("zero_vector", (), "vector"),
    Operator("coordinate", ("vector", "number"), "number"),  # from 1
    Operator("inner", ("vector", "vector"), "number"),
    Operator("norm", ("vector", "number"), "number"),  # the p-norm; p may be `infinity`
    # A norm that the later arguments name. On vectors, the one named 1 is the dual of the one named 0.
    Operator("some_norm", ("value", "any"), "number", repeated=True),
    Operator("zero_matrix", (), "matrix"),
    Operator("identity", (), "matrix"),
    Operator("outer", ("vector", "vector"), "matrix"),
    Operator("transpose", ("matrix",), "matrix"),
    Operator("inverse", ("matrix",), "matrix"),
    Operator("trace", ("matrix",), "number"),
    Operator("determinant", ("matrix",), "number"),
    Operator("operator_norm", ("matrix",), "number"),
    Operator("frobenius_norm", ("matrix",), "number"),
    Operator("succeq", ("matrix", "matrix"), "statement"),  # both are symmetric, and the difference is semidefinite
    Operator("succ", ("matrix", "matrix"), "statement"),
    # Sets. An interval is `reals` with a binder's condition, or a pair of comparisons.
    Operator("infinity", (), "number"),  # only as an end of a range or an integral, a limit's target, or a norm's p
    Operator("range", ("number", "number"), "set"),  # the integers from one to the other
    Operator("reals", (), "set"),
    Operator("integers", (), "set"),
    Operator("vectors", (), "set"),
    Operator("matrices", (), "set"),
    Operator("listed", ("value",), "set", optional=1, repeated=True),
    Operator("union", ("set", "set"), "set"),
    Operator("intersection", ("set", "set"), "set"),
    Operator("difference", ("set", "set"), "set"),
    Operator("in", ("value", "set"), "statement"),
    Operator("subset", ("set", "set"), "statement"),
    Operator("size", ("set",), "number"),
    # Domains that are no sets.
    Operator("tuples", ("set", "number"), "domain"),
    Operator("between", ("number", "number"), "domain"),  # oriented: exchanging the ends changes the sign
    Operator("measure", ("any",), "domain", repeated=True),  # some positive measure, named by the arguments
    Operator("towards", ("number",), "domain"),  # through the reals, from both sides
    Operator("from_above", ("number",), "domain"),
    Operator("from_below", ("number",), "domain"),
    Operator("along_integers", (), "domain"),  # to infinity
    Operator("at", ("value", "number"), "domain"),  # the point and the order of a derivative
    # Orders of growth, each an unknown term of that size.
    Operator("big_o", ("number",), "number"),
    Operator("big_omega", ("number",), "number"),
    Operator("big_theta", ("number",), "number"),
    Operator("little_o", ("number",), "number"),
    Operator("lesssim", ("number", "number"), "statement"),
)

_BINDERS = (
    Binder("all", "statement", "statement", ("tuples",), joins="and", empty=1),
    Binder("any", "statement", "statement", ("tuples",), joins="or", empty=0),
    # A series if its range ends at infinity; any other set is finite.
    Binder("sum", "value", "value", ("tuples",), joins="+", empty=0),
    Binder("prod", "value", "value", ("tuples",), joins="*", empty=1),  # of matrices, with the first index on the left
    Binder("min", "number", "number", ("tuples",), joins="min"),  # an infimum that is attained
    Binder("max", "number", "number", ("tuples",), joins="max"),
    Binder("inf", "number", "number"),
    Binder("sup", "number", "number"),
    Binder("argmin", "number", "any"),  # some member of the domain where the least value is attained
    Binder("argmax", "number", "any"),
    Binder("set", "value", "set"),  # the values of the body
    # The variable is drawn afresh from the law, and everything else is held fixed.
    Binder("expect", "value", "value", ("law",), over_sets=False),
    Binder("integral", "value", "value", ("between", "measure"), over_sets=False),
    Binder("limit", "value", "value", ("towards", "from_above", "from_below", "along_integers"), over_sets=False),
    Binder("derivative", "value", "any", ("at",), over_sets=False),  # of a number at a vector, it is the gradient
)

OPERATORS: Mapping[str, Operator] = {record.name: record for record in _OPERATORS}
BINDERS: Mapping[str, Binder] = {record.name: record for record in _BINDERS}
