"""REST and WebSocket: thin skins over the utterance pipeline."""
