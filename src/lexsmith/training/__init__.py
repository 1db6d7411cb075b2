"""A training run, and the jobs that share its steps."""
