"""How much a file may hold. Past these it is refused at once, before it can exhaust the machine."""

BYTES = 4 << 30
"""After decompression."""
COLUMNS = 16_384
CELLS = 500_000_000
CELL_BYTES = 1 << 20
JSON_DEPTH = 64
