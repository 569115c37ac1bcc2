"""Imports take a third of a small run. These spare a command some of the wait."""

import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from importlib import import_module

# Not needed until the table is read. `import scipy` leaves its parts until they are first used.
LATER = (
    "scipy.special",
    "scipy.linalg",
    "reportgen.jobs.saving",
    "reportgen.web.page",
    "reportgen.excel",
    "tomlkit",
)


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


def spare_pandas() -> None:
    """pyarrow imports pandas to ask whether its first array is a Series. If that fails, it does without.

    For the command alone: a program that calls the library may have pandas objects of its own to convert.
    """
    import pyarrow

    sys.meta_path.insert(0, finder := _NoPandas())
    try:
        pyarrow.array([])
    finally:
        sys.meta_path.remove(finder)


def admit_pandas() -> None:
    """Makes pyarrow look again, for a format whose values are pandas's."""
    import pyarrow

    pyarrow.table({}).to_pandas()
