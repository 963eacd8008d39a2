"""Documents to tokens, sentences and matches of names."""
