import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from veridic import Veridic
from veridic.cli import veridic

PEOPLE = """\
subject,relation,object
Ada Park,employer,Acme
Ada Park,salary,82000
Bob Hale,employer,Acme
Bob Hale,salary,67000
Zoë Brandt,employer,Borealis
Zoë Brandt,salary,91000.50
Acme,city,Oslo
Borealis,city,Bergen
"""
EMPTYING = """SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = 'db' AND pid <> pg_backend_pid();
    DROP SCHEMA IF EXISTS veridic, public CASCADE; CREATE SCHEMA public"""
MEMORY = Path("/dev/shm")
TABLE_FILES = "SELECT pg_relation_filepath(oid) FROM pg_class WHERE oid > 16383 OR relname = 'pg_statistic'"


@pytest.fixture
def people(tmp_path):
    path = tmp_path / "people.csv"
    path.write_text(PEOPLE, "utf-8")
    return path


def running(name, *arguments):
    import engines

    try:
        with getattr(engines, name)(*arguments) as server:
            yield server
    except engines.Missing as missing:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(missing))


@pytest.fixture(scope="session")
def postgres():
    """In memory where there is room, since making and dropping its files takes most of a test's time."""
    has_room = MEMORY.is_dir() and shutil.disk_usage(MEMORY).free > 2 << 30
    yield from running("postgres", MEMORY if has_room else None)


@pytest.fixture(scope="session")
def bucket():
    yield from running("bucket")


@pytest.fixture
def shared(postgres, bucket, tmp_path, monkeypatch):
    """The address of an empty database, with the variables that a shared store needs."""
    import psycopg

    for name, value in (bucket | {"VERIDIC_HOME": str(tmp_path / "home")}).items():
        monkeypatch.setenv(name, value)
    with psycopg.connect(address := postgres.address("db"), autocommit=True) as connection:
        connection.execute(EMPTYING)
    return address


@pytest.fixture
def place(request, tmp_path):
    """Where the test's store is."""
    return request.getfixturevalue("shared") if getattr(request, "param", "") == "shared" else tmp_path / "store"


@pytest.fixture
def stored(request, place, tmp_path):
    """Every byte of the store. Of a shared one: its tables' files, the bucket's objects, and this node's cache."""

    def in_files(paths):
        return b"".join(path.read_bytes() for path in paths if path.is_file())

    def in_engines():
        import psycopg
        from s3fs import S3FileSystem

        with psycopg.connect(place, autocommit=True) as connection:
            connection.execute("ANALYZE; CHECKPOINT")
            files = connection.execute(TABLE_FILES).fetchall()
            [(own,)] = connection.execute("SELECT encode(content, 'escape') FROM veridic.files WHERE name = 'id'")
        tables = [request.getfixturevalue("postgres").folder / "data" / file for (file,) in files if file]
        bucket = S3FileSystem(use_listings_cache=False)
        objects = map(bucket.cat_file, bucket.find(f"{os.environ['VERIDIC_BLOBS']}/{own}"))
        return in_files([*tables, *(tmp_path / "home").rglob("*")]) + b"".join(objects)

    return (lambda: in_files(place.rglob("*"))) if isinstance(place, Path) else in_engines


def pytest_generate_tests(metafunc):
    marks = {mark.name for mark in metafunc.definition.iter_markers()}
    if "place" in metafunc.fixturenames and "both_forms" in marks and "embedded" not in marks:
        metafunc.parametrize("place", ["embedded", "shared"], indirect=True)


@pytest.fixture
def folder(place, people):
    """A closed store that holds `people`, under receipt 2."""
    with Veridic.open(place) as store:
        store.add(people)
    return place


@pytest.fixture
def kept(folder):
    with Veridic.open(folder) as store:
        yield store


@pytest.fixture
def cli(tmp_path, place, monkeypatch):
    """Runs the command in this process, in the test's folder, on its `store`. A traceback fails the test."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("VERIDIC_STORE", "store" if isinstance(place, Path) else place)

    def run(*arguments, status=0, input=None):
        result = CliRunner().invoke(veridic, list(map(str, arguments)), input=input, catch_exceptions=False)
        assert status in (None, result.exit_code), result.output
        return result

    return run


@pytest.fixture
def cli_json(cli):
    return lambda *arguments, status=0: json.loads(cli(*arguments, "--json", status=status).stdout)


@pytest.fixture
def start(tmp_path, place):
    """Starts Python with these arguments, in the test's folder, on its `store`."""
    children = []

    def process(*arguments, **variables):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        environment = os.environ | {"VERIDIC_STORE": "store" if isinstance(place, Path) else place} | variables
        children.append(
            subprocess.Popen([sys.executable, *map(str, arguments)], cwd=tmp_path, env=environment, **pipes)
        )
        return children[-1]

    yield process
    for child in children:
        with child:
            child.kill()


@pytest.fixture(scope="session")
def checkout():
    return Path(__file__).parent.parent


@pytest.fixture
def write(tmp_path):
    """Writes a file of these lines in the test's folder."""

    def written(name, *lines):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("\n".join(lines) + "\n", "utf-8")
        return tmp_path / name

    return written


@pytest.fixture
def staff(write):
    return write(
        "staff.csv",
        "id,name,email,salary,team_id,manager_id",
        "1,Ines Duarte,ines@firm.example,104000,10,",
        "2,Tor Lind,tor@firm.example,67000,10,1",
        "3,Zoë Quist,zq@firm.example,91357,20,1",
        "4,Omar Reyes,omar@firm.example,58000,20,3",
    )


@pytest.fixture
def teams(write):
    return write("teams.csv", "id,name,floor", "10,Design,2", "20,Research,5")


@pytest.fixture
def empty(place):
    with Veridic.open(place) as store:
        yield store


@pytest.fixture
def firm(empty, staff, teams):
    """An open store with two linked tables."""
    empty.add(staff, teams)
    return empty
