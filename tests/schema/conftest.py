import pytest

from veridic import Veridic


class Loaded:
    """A store, and short ways to see what it made of its tables."""

    def __init__(self, store):
        self.store, schema = store, store.schema()
        self.tables = {table.name: table for table in schema.tables}
        self.columns = {relation.column: relation for relation in schema.relations}
        self.links = {f"{each.table}.{each.column}": each.target for each in schema.relations if each.target}

    def ask(self, question):
        """The answers in order of spelling, or the reason for the refusal."""
        reply = self.store.ask(question)
        return reply.reason or sorted(reply.answers)


@pytest.fixture
def load(tmp_path):
    """Adds a CSV file for each keyword, with `settings` as veridic.toml. Spaces around a line are left out."""
    with Veridic.open() as store:

        def loaded(settings="", **tables):
            files = {f"{name}.csv": text for name, text in tables.items()} | {"veridic.toml": settings}
            for name, text in files.items():
                (tmp_path / name).write_text("".join(f"{line.strip()}\n" for line in text.strip().split("\n")), "utf-8")
            store.add(tmp_path)
            return Loaded(store)

        yield loaded
