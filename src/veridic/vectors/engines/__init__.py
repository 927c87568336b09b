"""What a scan runs on. All three give the same results."""

from functools import cache
from importlib.util import find_spec
from typing import Literal

from veridic.errors import BadInput, DeviceFailure
from veridic.vectors.engines.plain import Plain

Name = Literal["auto", "numpy", "numba", "gpu"]
EXTRAS = {"numba": ("numba", "fast"), "gpu": ("wgpu", "gpu")}
LARGE = 32 << 20
"""Numpy scans a table of fewer bytes many times over before another engine has started."""


@cache
def engine(name: Name) -> Plain:
    if name == "numpy":
        return Plain()
    if name not in EXTRAS:
        raise BadInput(f"There is no back end '{name}'. Give auto, numpy, numba or gpu.")
    if not find_spec(EXTRAS[name][0]):
        raise BadInput(f'The {name} back end needs an extra. In a clone, run: pip install ".[{EXTRAS[name][1]}]"')
    if name == "numba":
        from veridic.vectors.engines.compiled import Compiled

        return Compiled()
    from veridic.vectors.engines.shaded import Shaded

    return Shaded()


def on_the_processor(size: int) -> Plain:
    return engine("numba" if size >= LARGE and find_spec("numba") else "numpy")


def engine_for(name: Name, size: int) -> Plain:
    """For a table of so many bytes. Only a GPU with its own memory is taken unasked, and never a software adapter."""
    if name != "auto":
        return engine(name)
    try:
        if size >= LARGE and find_spec("wgpu") and (found := engine("gpu")).is_discrete:
            return found
    except DeviceFailure:
        pass
    return on_the_processor(size)
