"""The verbs of `Veridic`, by their job. Each imports what it needs when it is first used, so that a start is quick."""
