"""API keys, credits and the usage log."""
