"""Veridic answers plain-language questions from your own data, with proof, or refuses and says why."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from veridic.errors import BadInput, Damaged, DeviceFailure, Diverged, ModelFailure, StoreUnavailable, VeridicError
from veridic.version import VERSION as __version__

if TYPE_CHECKING:
    from veridic.api.veridic import Veridic, verify
    from veridic.api.zips import restore, verify_bundle
    from veridic.reasoning.replies import Reply
    from veridic.vm.manifest import Manifest

__all__ = [
    "BadInput",
    "Damaged",
    "DeviceFailure",
    "Diverged",
    "Manifest",
    "ModelFailure",
    "Reply",
    "StoreUnavailable",
    "Veridic",
    "VeridicError",
    "__version__",
    "restore",
    "verify",
    "verify_bundle",
]

_HOMES = {"Veridic": "api.veridic", "verify": "api.veridic", "Reply": "reasoning.replies", "Manifest": "vm.manifest"}
_HOMES |= dict.fromkeys(("restore", "verify_bundle"), "api.zips")


def __getattr__(name: str) -> Any:
    """Loaded on first use, so that `veridic --help` does not wait for numpy."""
    if name not in _HOMES:
        raise AttributeError(f"module 'veridic' has no attribute '{name}'")
    return getattr(import_module(f"veridic.{_HOMES[name]}"), name)
