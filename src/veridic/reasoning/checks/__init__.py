"""The disposer's checks. Each is one named rule, which gives an objection or None."""
