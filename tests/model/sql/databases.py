"""Real databases, each of which runs a query on a data frame."""

import os
import shutil
import socket
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

import duckdb
import pandas as pd

from tests.support.programs import need, need_module

MYSQL = Path(__file__).parents[3] / ".tools/mysql/bin/mysqld"  # the one on Debian's PATH is MariaDB
TYPES = {"float64": "DOUBLE PRECISION", "float32": "FLOAT4", "int64": "BIGINT", "bool": "BOOLEAN"}


class DuckDB:
    dialect, errors = "standard", duckdb.Error

    def run(self, query, rows):
        with duckdb.connect() as database:
            database.register("input", rows)
            return database.sql(query).df()


class SQLite:
    dialect, errors = "standard", (sqlite3.Error, pd.errors.DatabaseError)

    def run(self, query, rows):
        with closing(sqlite3.connect(":memory:")) as database:
            rows.to_sql("input", database, index=False)
            return pd.read_sql(query, database)


class Server:
    """For a few rows only: PostgreSQL stores thousands out of order."""

    def __init__(self, dialect, connection, quote):
        self.dialect, self.connection, self.quote, self.errors = dialect, connection, quote, connection.Error

    def run(self, query, rows, stored_as=None):
        mark = self.quote
        columns = (
            f"{mark}{name.replace(mark, mark * 2)}{mark} {stored_as or TYPES.get(str(kind), 'TEXT')}"
            for name, kind in rows.dtypes.items()
        )
        with self.connection.cursor() as cursor:
            cursor.execute("DROP TABLE IF EXISTS input")
            cursor.execute(f"CREATE TABLE input ({', '.join(columns)})")
            cursor.executemany(
                f"INSERT INTO input VALUES ({', '.join(['%s'] * rows.shape[1])})", records(rows)
            )
            cursor.execute(query)
            return pd.DataFrame(list(cursor.fetchall()), columns=[column[0] for column in cursor.description])


def records(rows):
    return [tuple(row) for row in rows.astype(object).where(rows.notna(), None).to_numpy()]


def _program(name, *folders):
    """Debian keeps servers off the PATH."""
    found = [path for folder in folders for path in sorted(Path("/").glob(f"{folder}/{name}"))]
    return shutil.which(name) or (found[-1] if found else need(name))


@contextmanager
def _place():
    """A folder, a free port, and who runs the server: neither will run as root."""
    user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        with socket.create_server(("127.0.0.1", 0)) as listener:
            port = listener.getsockname()[1]
        yield Path(folder), port, {"user": user, "cwd": folder}


@contextmanager
def _serving(setup, start, options, connect, not_yet):
    done = subprocess.run(setup, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    log = Path(options["cwd"], "log")
    with log.open("w") as output, subprocess.Popen(start, stdout=output, stderr=output, **options) as server:
        try:
            for _ in range(1200):
                try:
                    connection = connect()
                    break
                except not_yet:
                    assert server.poll() is None, log.read_text()
                    time.sleep(0.1)
            else:
                raise AssertionError(log.read_text())
            with connection:
                yield connection
        finally:
            server.terminate()


@contextmanager
def postgres():
    initdb, server = (_program(name, "usr/lib/postgresql/*/bin") for name in ("initdb", "postgres"))
    psycopg = need_module("psycopg")
    with _place() as (folder, port, options):
        setup = [
            initdb,
            "-D",
            "data",
            "-U",
            "test",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--locale=C.UTF-8",
            "--no-sync",
        ]
        start = [server, "-D", "data", "-F", "-h", "127.0.0.1", "-p", str(port), "-k", folder]

        def connect():
            return psycopg.connect(
                host="127.0.0.1", port=port, user="test", dbname="postgres", autocommit=True
            )

        with _serving(setup, start, options, connect, psycopg.OperationalError) as connection:
            yield Server("postgres", connection, '"')


@contextmanager
def mariadb():
    install, server = (_program(name, "usr/sbin") for name in ("mariadb-install-db", "mariadbd"))
    with _place() as (folder, port, options):
        own = ["--no-defaults", f"--datadir={folder / 'data'}", "--innodb-log-file-size=4M"]
        setup = [install, *own, "--auth-root-authentication-method=normal", "--skip-test-db"]
        yield from _mysql_server(setup, [server, *own], port, options)


@contextmanager
def mysql():
    server = need(MYSQL)
    with _place() as (folder, port, options):
        own = [server, "--no-defaults", f"--datadir={folder / 'data'}"]
        if user := options.pop("user"):  # it changes user itself, since that one may not reach the checkout
            own.append(f"--user={user}")
        start = [*own, "--mysqlx=OFF", "--skip-log-bin"]
        yield from _mysql_server([*own, "--initialize-insecure"], start, port, options)


def _mysql_server(setup, start, port, options):
    pymysql = need_module("pymysql")
    address = ["--bind-address=127.0.0.1", f"--port={port}", f"--socket={options['cwd']}/socket"]

    def connect():
        return pymysql.connect(host="127.0.0.1", port=port, user="root", autocommit=True)

    with _serving(setup, [*start, *address], options, connect, pymysql.OperationalError) as connection:
        connection.query("CREATE DATABASE scoring CHARACTER SET utf8mb4")
        connection.select_db("scoring")
        yield Server("mysql", connection, "`")
