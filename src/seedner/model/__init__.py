"""What is kept and applied: the lexicon, rules, taggers and their folder."""
