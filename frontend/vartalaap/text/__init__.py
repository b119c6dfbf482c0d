"""From the text a bot wrote to the phonemes the model speaks."""
