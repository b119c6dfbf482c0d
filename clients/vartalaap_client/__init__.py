"""An async client for Vartalaap. The plugins are in `vartalaap_client.pipecat` and `.livekit`."""

from vartalaap_client.client import Client
from vartalaap_client.live_text import LiveText
from vartalaap_client.protocol import Options, SpeechError, Word

__all__ = ["Client", "LiveText", "Options", "SpeechError", "Word"]
