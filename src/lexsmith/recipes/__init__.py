"""The jobs train, predict and evaluate, and the steps of a training run."""
