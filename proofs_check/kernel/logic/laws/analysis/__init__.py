"""The laws of limits, derivatives, series, integrals and named distributions."""
