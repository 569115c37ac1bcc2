import pytest

from tests.app.visitors import Visitor, launched
from tests.support.samples import customers


@pytest.fixture
def visitor(tmp_path):
    with Visitor(tmp_path / "reports") as one:
        yield one


@pytest.fixture(scope="session")
def csv():
    return customers(600).to_csv(index=False).encode()


@pytest.fixture
def launch(tmp_path):
    """Starts `reportgen app` with a home folder of its own. Gives the process and the address that it printed."""
    with launched(tmp_path) as start:
        yield start
