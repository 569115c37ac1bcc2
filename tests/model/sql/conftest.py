from contextlib import nullcontext

import pytest

from tests.model.sql import databases

DATABASES = {
    "duckdb": lambda: nullcontext(databases.DuckDB()),
    "sqlite": lambda: nullcontext(databases.SQLite()),
    "postgres": databases.postgres,
    "mariadb": databases.mariadb,
    "mysql": databases.mysql,
}


@pytest.fixture(scope="session", params=DATABASES)
def database(request):
    with DATABASES[request.param]() as running:
        yield running
