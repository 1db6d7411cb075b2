"""Kinds of model behind one protocol, their validation, the one training loop, and ONNX export."""
