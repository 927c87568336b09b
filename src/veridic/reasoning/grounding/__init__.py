"""The grammar's second half: tying the phrases of a question to the schema."""
