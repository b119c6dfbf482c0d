"""Trains the fast vocoder to sound like Kokoro's generator, and `Phrasing` to read like ALBERT."""
