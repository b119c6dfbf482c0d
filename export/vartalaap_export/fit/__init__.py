"""Fits what is not distilled: the level probe, the thin layers and each voice's loudness."""
