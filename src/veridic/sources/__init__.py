"""Where missing facts come from. A source only makes claims: nothing here writes to the store."""
