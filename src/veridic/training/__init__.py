"""Training neural models. This is the only package that imports torch, and nothing that answers imports it."""

from importlib.util import find_spec

from veridic.errors import BadInput

if missing := [name for name in ("torch", "matplotlib", "filelock") if not find_spec(name)]:
    raise BadInput(f'Training needs {missing[0]}. In a clone of Veridic, run: pip install ".[train]"')
