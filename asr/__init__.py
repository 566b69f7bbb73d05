"""Speech recognition: a waveform in, timed word and root hypotheses out."""
