"""A store's own part of the bucket that VERIDIC_BLOBS names."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from veridic.errors import BadInput, StoreUnavailable

VARIABLE = "VERIDIC_BLOBS"
_MARK, _BLOCK = "store", 8 << 20
_OPTIONS: dict[str, dict[str, object]] = {
    "s3": {"config_kwargs": {"retries": {"total_max_attempts": 1}}},  # s3fs tries again by itself, five times
    "file": {"auto_mkdir": True},
}


class Bucket:
    """It is first reached when something is wanted from it, so a node with a warm cache answers while it is down."""

    def __init__(self, store: str) -> None:
        self._url, self._store = os.environ.get(VARIABLE, "").strip(), store
        if not self._url:
            raise BadInput(f"A shared store keeps its segments in a bucket. Set {VARIABLE}, as in s3://NAME/FOLDER.")
        if re.search(r"://.*(:.*@|\?)", self._url, re.DOTALL):
            raise BadInput(f"{VARIABLE} takes no password or option. Give those in AWS_* or FSSPEC_* variables.")

    def __str__(self) -> str:
        return self._url

    def claim(self) -> None:
        self.write(_MARK, b"A Veridic store keeps its segments and bundles here.\n")

    def confirm(self) -> None:
        """A node that wrote to another bucket would commit segments that no other can read."""
        if self.read(_MARK) is None:
            raise StoreUnavailable(f"{self} has no folder {self._store}. Set {VARIABLE} as the other nodes do.")

    def read(self, name: str) -> bytes | None:
        with suppress(FileNotFoundError):
            return b"".join(self.blocks(name))
        return None

    def blocks(self, name: str) -> Iterator[bytes]:
        with self._using(name, FileNotFoundError) as (files, path), files.open(path, cache_type="none") as file:
            while block := file.read(_BLOCK):
                yield block

    def write(self, name: str, content: bytes | Path) -> None:
        with self._using(name) as (files, path):
            if isinstance(content, Path):
                files.put_file(str(content), path)
            else:
                files.pipe_file(path, content)

    def names(self, folder: str) -> list[str]:
        with suppress(FileNotFoundError), self._using(folder, FileNotFoundError) as (files, path):
            return [each.rpartition("/")[2] for each in files.ls(path, detail=False)]
        return []

    def remove(self, name: str) -> None:
        with self._using(name) as (files, path):
            files.rm_file(path)

    def discard(self) -> None:
        with suppress(StoreUnavailable), self._using("") as (files, path):
            files.rm(path, recursive=True)

    @cached_property
    def _root(self) -> tuple[Any, str]:
        from fsspec.core import split_protocol, url_to_fs

        options = _OPTIONS.get(split_protocol(self._url)[0] or "file", {})
        files, root = url_to_fs(self._url, use_listings_cache=False, **options)
        return files, f"{root.rstrip('/')}/{self._store}"

    @contextmanager
    def _using(self, name: str, *passed: type[Exception]) -> Iterator[tuple[Any, str]]:
        try:
            files, root = self._root
            yield files, f"{root}/{name}"
        except passed:
            raise
        except ImportError as error:
            raise BadInput(f'{self}: {error}. In a clone of Veridic, run: pip install ".[cluster]"') from None
        except Exception as error:  # each of fsspec's back ends has its own
            raise StoreUnavailable(
                f"The bucket {self} cannot be used ({error}). Check {VARIABLE}, the credentials, and that it is up."
            ) from None
