"""From a sentence that a user teaches to its lessons."""
