"""The errors that Veridic raises on purpose. Each message says where, what, and how to go on."""


class VeridicError(Exception):
    """The base of every error that becomes one line at the edge."""


class BadInput(VeridicError):
    """A file, an argument or an order cannot be used. Nothing was changed."""


class StoreUnavailable(VeridicError):
    """The store is missing, read-only, busy, on a full disk, or from a newer version."""


class NoStore(StoreUnavailable):
    """None has been made at that place."""


class Damaged(VeridicError):
    """Stored bytes are not what was written."""


class ModelFailure(VeridicError):
    """A language model gave no usable reply."""


class Forbidden(VeridicError):
    """This user may not do that."""


class NotFound(BadInput):
    """There is no such thing, or none that this user may see."""


class SourceUnavailable(VeridicError):
    """A source is slow, down or rate-limited, or what it gave makes no sense."""


class Diverged(VeridicError):
    """Training stopped, since its loss ran away. The last good checkpoint stays."""


class DeviceFailure(VeridicError):
    """A GPU is missing, was lost, or is too small for the table."""
