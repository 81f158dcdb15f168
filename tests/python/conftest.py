import pytest

import bennu


@pytest.fixture
def db(tmp_path):
    with bennu.connect(tmp_path / "db") as connection:
        yield connection


@pytest.fixture
def numbers(db):
    """The same connection, with a committed table whose key runs from 0 to 299,999."""
    import pyarrow

    db.execute("CREATE TABLE numbers (n BIGINT PRIMARY KEY)")
    db.load("numbers", pyarrow.table({"n": range(300_000)}))
    db.commit()
    return db
