"""Kokoro-82M in torch: its definition, its weights, what we fit to it, and its ONNX graphs."""
