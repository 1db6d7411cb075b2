"""The training loop, the linear fit, networks, LoRA and ONNX export."""
