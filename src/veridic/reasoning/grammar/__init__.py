"""The grammar: it cuts a marked question into phrases, and knows nothing of the schema.

Clauses and noun phrases hold one another, so their modules import each other whole.
"""
