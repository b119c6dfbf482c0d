"""The Triton models. They know phoneme ids and samples, and nothing of HTTP, keys or languages."""
