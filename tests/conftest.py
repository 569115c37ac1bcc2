import os

import pytest

# The tests run side by side, where threads inside each would only get in one another's way.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def plain():
    import reportgen
    from tests.support.samples import customers

    return reportgen.build(customers(), "Left", test_size=0.3)


@pytest.fixture
def command(capsys):
    """Runs the command line in this process. Gives the exit status, standard output and standard error."""
    from reportgen.cli.commands import run

    return lambda *words: (run([str(word) for word in words]), *capsys.readouterr())
