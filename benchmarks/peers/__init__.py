"""Each speed beside its peer's, in one run."""
