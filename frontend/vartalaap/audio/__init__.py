"""From the decoder's samples to the bytes on the wire."""
