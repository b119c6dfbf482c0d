"""The network, defined once. Tensors are (batch, time, channels), but the generator's have time last."""
