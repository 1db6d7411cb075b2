"""The papers' experiments. Run from the repository's root: `python -m benchmarks.experiments.NAME`."""
