"""The library as a caller meets it."""

import inspect
import subprocess
import sys

import pytest

import reportgen
from tests.support.samples import customers

CALLER = """
import csv, gc, logging, os, signal, sys, threading, warnings
import numpy, pandas, pyarrow, pyreadstat, scipy.optimize, scipy.special, scipy.stats

def state():
    return {
        "filters": list(warnings.filters), "csv": csv.field_size_limit(), "gc": gc.isenabled(), "env": dict(os.environ),
        "errors": numpy.geterr(), "finders": list(sys.meta_path), "path": list(sys.path), "cwd": os.getcwd(),
        "signal": signal.getsignal(signal.SIGINT), "logging": list(logging.root.handlers),
        "threads": threading.active_count(), "blank": pyarrow.array(pandas.Series([1.0, None])).null_count,
    }

before = state()
import reportgen
folder = reportgen.build(sys.argv[1], "Left", weight="Months").save(sys.argv[2])
assert reportgen.verify(folder, sys.argv[1])
print([name for name, value in state().items() if value != before[name]])
"""


@pytest.mark.slow
def test_the_callers_process_is_left_as_it_was(tmp_path):
    customers(2500).assign(Remark="x" * 60).to_csv(file := tmp_path / "in.csv", index=False)
    assert (
        subprocess.check_output([sys.executable, "-c", CALLER, file, tmp_path / "out"], text=True).strip()
        == "[]"
    )


def test_each_public_function_documents_its_parameters():
    public = [getattr(reportgen, name) for name in reportgen.__all__]
    for function in (*filter(inspect.isfunction, public), reportgen.Report.save, reportgen.Model.predict):
        names = set(inspect.signature(function).parameters) - {"self"}
        assert [name for name in names if f"{name}:" not in function.__doc__] == [], function
