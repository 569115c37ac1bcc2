"""Imports take a third of a small run. These spare a command some of the wait."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

# Not needed until the table is read. `import scipy` leaves its parts until they are first used.
LATER = (
    "scipy.special",
    "scipy.linalg",
    "reportgen.jobs.saving",
    "reportgen.web.page",
    "reportgen.excel",
    "tomlkit",
)
_READ_WITHOUT_PANDAS = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def load(modules: Iterable[str]) -> None:
    for module in modules:
        import_module(module)


@contextmanager
def meanwhile() -> Iterator[None]:
    """Loads what comes later on the other core."""
    with ThreadPoolExecutor(1) as pool:
        pool.submit(load, LATER)  # an import that fails here fails again where it is needed
        yield


class _NoPandas:
    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name == "pandas":
            raise ImportError(name)


def spare_pandas(files: Sequence[Path]) -> None:
    """pyarrow imports pandas to ask whether its first array is a Series. If that fails, it does without."""
    if all(file.suffix.lower() in _READ_WITHOUT_PANDAS for file in files):
        import pyarrow

        sys.meta_path.insert(0, finder := _NoPandas())
        try:
            pyarrow.array([])
        finally:
            sys.meta_path.remove(finder)
