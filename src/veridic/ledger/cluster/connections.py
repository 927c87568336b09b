"""Reaching a PostgreSQL server, with errors that never show a password."""

from typing import Any

from veridic.errors import BadInput
from veridic.ledger.places import Address

try:
    import psycopg
    from psycopg.conninfo import conninfo_to_dict
except ImportError:
    raise BadInput('PostgreSQL needs psycopg. In a clone of Veridic, run: pip install ".[cluster]"') from None

Connection = psycopg.Connection[tuple[Any, ...]]
Error = psycopg.Error

_UNLESS_GIVEN = {
    "connect_timeout": 5,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "tcp_user_timeout": 30_000,
    "fallback_application_name": "veridic",
}


def connect(address: Address, **unless_given: str) -> Connection:
    try:
        given = conninfo_to_dict(address.url)
    except (Error, UnicodeError):  # its message quotes the address
        raise BadInput(f"The address of {address} has an unknown option, or an unescaped % or space.") from None
    options: dict[str, Any] = _UNLESS_GIVEN | unless_given | given | {"client_encoding": "utf8"}
    try:
        return psycopg.connect(**options, autocommit=True)
    except UnicodeError:
        raise BadInput(f"The host of {address} is not a valid name.") from None


def cause_of(error: Exception) -> str:
    return " ".join(str(error).partition("\n")[0].rpartition(" failed: ")[2].split()).removesuffix(".")
