"""Claims about finite metric spaces and classifiers, searched over every small space and every real metric."""

from exactwidth.conjectures.proofs import GeneralProof
from exactwidth.conjectures.results import SearchResult, Witness
from exactwidth.conjectures.searching import search

__all__ = ["GeneralProof", "SearchResult", "Witness", "search"]
