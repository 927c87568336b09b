"""What the frames of every language share."""

import tomllib
from pathlib import Path

FOLDER = Path(__file__).parent
SHARED = tomllib.loads((FOLDER / "slots.toml").read_text("utf-8"))
SHAPES = {label: shape for shape, labels in SHARED["shapes"].items() for label in labels}
SYMMETRIC = frozenset(SHARED["properties"]["symmetric"])
UNKNOWN = "unknown"
"""The sort of a subject that nothing has described."""
