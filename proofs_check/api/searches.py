"""The searches themselves, for code that already runs in a worker. This loads their libraries."""

from proofs_check.prover import Attempt, find_proof
from proofs_check.prover.structured.conditions import missing_conditions
from proofs_check.runtime.witnesses import Witness, find_example, find_witness
