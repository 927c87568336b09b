"""From a reading to its program. Only the words that leave a trace in the program count as spent."""
