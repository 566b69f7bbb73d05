"""French and Arabic recognition with Whisper, through faster-whisper."""
