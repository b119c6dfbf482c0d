"""The fast vocoder. Tensors are (batch, time, channels)."""
