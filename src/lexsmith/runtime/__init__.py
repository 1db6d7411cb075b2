"""Saved models: the folder, tokenising, ONNX inference and decision rules. Needs no torch."""
