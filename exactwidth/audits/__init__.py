"""Audits: claims files and manuscripts become steps, and each step gets a verdict."""

from exactwidth.audits.auditing import audit
from exactwidth.audits.results import Audit

__all__ = ["Audit", "audit"]
