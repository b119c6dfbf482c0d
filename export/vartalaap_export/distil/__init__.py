"""Trains the vocoder to sound like Kokoro's generator, and `Phrasing` to read like its ALBERT."""
