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
SERVERS = ("postgres", "mariadb", "mysql")
PARAMS = [pytest.param(name, marks=pytest.mark.slow if name in SERVERS else ()) for name in DATABASES]


@pytest.fixture(scope="session", params=PARAMS)
def database(request):
    with DATABASES[request.param]() as running:
        yield running
