"""Words: tokens, names, the general vocabulary, and the lexicon that ties them to one store's schema."""
