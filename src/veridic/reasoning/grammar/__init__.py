"""The grammar: it cuts a marked question into phrases, and knows nothing of the schema."""
