"""Search and learn: ask the sources for what a question lacks, admit what they say, and walk again."""
