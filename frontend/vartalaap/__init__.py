"""The frontend: text, audio, accounts and the API around the speech engine."""
