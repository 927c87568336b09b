"""The program language: its syntax, its verifier, and the machine that runs it on a view of the facts."""
