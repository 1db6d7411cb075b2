"""The built-in reader: a linear screen, a small encoder, and a step that weighs the contract as a whole."""
