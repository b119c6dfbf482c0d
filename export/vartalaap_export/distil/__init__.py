"""Trains the fast vocoder to sound like Kokoro's generator."""
