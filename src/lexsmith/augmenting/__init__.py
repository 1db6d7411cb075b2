"""Making variants of examples."""
