"""The voice catalogue."""
