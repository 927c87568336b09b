"""A real PostgreSQL and a real S3 server (SeaweedFS), on loopback, for the tests and the benchmark of shared stores."""

import json
import os
import shutil
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory

import psycopg
from s3fs import S3FileSystem

PASSWORD, BUCKET = "quince-and-42", "veridic"
DEBIAN = os.pathsep.join(map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)))


class Missing(Exception):
    """A program is not installed."""


def program(name: str) -> str:
    if not (found := shutil.which(name) or shutil.which(name, path=DEBIAN)):
        raise Missing(f"{name} is not on PATH")
    return found


def free_ports(number: int) -> list[int]:
    with ExitStack() as held:
        return [held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(number)]


def patiently(attempt: Callable[[], object]) -> None:
    deadline = time.monotonic() + 90
    while time.monotonic() < deadline:
        with suppress(Exception):
            attempt()
            return
        time.sleep(0.2)
    attempt()


class Postgres:
    def __init__(self, folder: Path) -> None:
        """It will not run as root."""
        self.folder, self.port = folder, free_ports(1)[0]
        self.user = "nobody" if os.geteuid() == 0 else None
        (folder / "password").write_text(PASSWORD)
        if self.user:
            shutil.chown(folder, self.user)
        self.run("initdb", "--username=owner", "--pwfile=password", "--auth=scram-sha-256", "--no-sync", "-EUTF8")
        self.start()
        self.new_database("db")

    def run(self, name: str, *arguments: str) -> None:
        command = [program(name), "--pgdata=data", *arguments]
        subprocess.run(command, cwd=self.folder, user=self.user, stdout=DEVNULL, check=True)

    def start(self) -> None:
        self.run("pg_ctl", "start", "--log=log", f"--options=-h 127.0.0.1 -p {self.port} -k ''")

    def crash(self) -> None:
        self.run("pg_ctl", "stop", "--mode=immediate")

    def address(self, database: str) -> str:
        return f"postgresql://owner:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def new_database(self, name: str) -> str:
        with psycopg.connect(self.address("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.address(name)


@contextmanager
def postgres(under: Path | None = None) -> Iterator[Postgres]:
    with TemporaryDirectory(dir=under) as folder:
        server = Postgres(Path(folder))
        try:
            yield server
        finally:
            server.crash()


@contextmanager
def bucket() -> Iterator[dict[str, str]]:
    """The variables that lead to it."""
    parts = [f"-{server}.port{grpc}" for server in ("s3", "master", "volume", "filer") for grpc in ("", ".grpc")]
    ports, key = free_ports(len(parts)), {"accessKey": "owner", "secretKey": PASSWORD}
    command = [program("weed"), "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-s3", "-s3.config=s3.json"]
    command += [
        "-s3.port.iceberg=0",
        "-master.raftHashicorp",
        "-master.raftBootstrap",
        "-master.volumeSizeLimitMB=256",
        "-volume.max=64",
        "-volume.minFreeSpace=0",
    ]
    command += [f"{part}={port}" for part, port in zip(parts, ports, strict=True)]
    with TemporaryDirectory() as folder:
        identity = {"name": "owner", "credentials": [key], "actions": ["Admin", "Read", "Write", "List"]}
        Path(folder, "s3.json").write_text(json.dumps({"identities": [identity]}))
        with subprocess.Popen(command, cwd=folder, env={}, stdout=DEVNULL, stderr=DEVNULL) as server:
            try:
                url = f"http://127.0.0.1:{ports[0]}"
                patiently(lambda: socket.create_connection(("127.0.0.1", ports[0])).close())
                files = S3FileSystem(endpoint_url=url, key="owner", secret=PASSWORD, skip_instance_cache=True)
                patiently(lambda: files.mkdir(BUCKET))
                yield {
                    "VERIDIC_BLOBS": f"s3://{BUCKET}/stores",
                    "AWS_ENDPOINT_URL": url,
                    "AWS_ACCESS_KEY_ID": "owner",
                    "AWS_SECRET_ACCESS_KEY": PASSWORD,
                    "AWS_EC2_METADATA_DISABLED": "true",
                }
            finally:
                server.kill()
