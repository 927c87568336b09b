"""Finding what each stretch of a question could be."""
