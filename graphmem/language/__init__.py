"""Words, sentences, names and dates, handled without a model."""
