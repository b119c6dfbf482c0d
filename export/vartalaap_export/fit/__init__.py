"""Fits the two small networks that make Kokoro stream."""
