"""Where a store or a user's database is: at a path, or at the address of a PostgreSQL server."""

import os
import re
from pathlib import Path

from veridic.errors import BadInput

_SCHEME = re.compile(r"[A-Za-z][\w+.-]+://|.*(postgres(ql)?:/|\bpassword=)")
_HOST = r"(\[[\w:.%]+\]|[^@/?:,=\[]*)(:\d*)?"
# libpq ends the password at the first @ or /. With one more, it would quote the rest as a host or a database.
_ADDRESS = re.compile(rf"postgres(ql)?://([^@/?]*@)?(?P<hosts>{_HOST}(,{_HOST})*)(?P<database>/[^@/?=]*)?(\?[^@]*)?")


class Address:
    """It is shown without its user, its password and its options."""

    def __init__(self, url: str) -> None:
        if not (parts := _ADDRESS.fullmatch(url)):
            raise BadInput(
                "The only address that can be used is postgresql://USER:PASSWORD@HOST:PORT/DATABASE, as text. "
                "In a user or a password, write @ as %40, / as %2F and ? as %3F."
            )
        self.url, self._shown = url, f"postgresql://{parts['hosts']}{parts['database'] or ''}"
        self.hosts = re.sub(r":5432\b", "", parts["hosts"].lower())

    def __repr__(self) -> str:
        return self._shown


Place = Path | Address


def place_of(given: str | os.PathLike[str] | Address) -> Place:
    if isinstance(given, Address):
        return given
    return Address(text.strip()) if _SCHEME.match((text := os.fspath(given)).lstrip()) else Path(text)


def spelled(place: Place) -> str:
    """What `place_of` reads in any process. It has the password in it."""
    return place.url if isinstance(place, Address) else str(place.absolute())


def own_folder() -> Path:
    """The user's, which no store brings with it."""
    from click import get_app_dir

    return Path(os.environ.get("VERIDIC_HOME") or get_app_dir("veridic"))
