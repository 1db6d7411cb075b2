"""Language models as classifiers, by prompting."""
