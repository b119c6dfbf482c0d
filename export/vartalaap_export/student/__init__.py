"""The small networks that were distilled from Kokoro's. Tensors are (batch, time, channels)."""
