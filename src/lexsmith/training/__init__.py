"""A training run: `train.py` has its steps in order, and `classifier.py` offers it to scikit-learn."""
