"""The tactics for series, integrals, limits, derivatives and named laws."""
