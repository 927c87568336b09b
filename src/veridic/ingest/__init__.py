"""Files to facts. Each reader is imported only when a file needs it."""
