"""From letter posteriors to timed words and roots: the lexicon, the trigram and the beam search."""
