"""How a server was started. Its workers get this through the environment."""

from ipaddress import ip_address

from msgspec import Struct

VARIABLE, TOKEN = "VERIDIC_SERVING", "VERIDIC_TOKEN"
COUNTS = "PROMETHEUS_MULTIPROC_DIR"
"""The variable that names the folder where the workers of one server add up their metrics."""
LARGEST_BODY, LARGEST_CERTIFICATE = 1 << 20, 16 << 20
MOST_WAITING, MOST_STREAMS = 2048, 64
"""Requests in one worker, and event streams for one user there."""
CONVERSATION_SECONDS = 1800


class Settings(Struct, frozen=True):
    store: str
    host: str = "127.0.0.1"
    allowed_hosts: tuple[str, ...] = ()
    rate: float = 2000
    """Requests a second, for each user and worker."""
    conversations: int = 1024
    """Live ones, for each user and worker."""
    upload_megabytes: int = 256
    world: str | None = None
    """The only one that is served."""

    @property
    def is_loopback(self) -> bool:
        return self.host == "localhost" or (is_address(self.host) and ip_address(self.host).is_loopback)

    @property
    def is_local(self) -> bool:
        """No other machine reaches it, directly or through a proxy."""
        return self.is_loopback and not self.allowed_hosts


def is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True
