"""From a reading to its program. Only the words that leave a trace in the program count as spent.

`answers.compile_reading` is the way in. Throughout, `c` is the `Compilation`, which keeps what has been spent, and
what must hold of the facts for the program to mean what was asked.
"""
