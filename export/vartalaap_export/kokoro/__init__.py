"""The network, defined once. Tensors are (batch, channels, time) unless a comment says otherwise."""
