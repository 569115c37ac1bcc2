"""The command leaves libraries unloaded where it can, and that changes no result."""

import subprocess
import sys

import pandas as pd
import pyreadstat
import pytest

import reportgen
from tests.samples import customers

RUN = """import sys
from reportgen.cli import run
status = run(["build", sys.argv[1], "--target", "Left", "--formats", "xlsx,html", "--quiet", "--out", sys.argv[2]])
print(status, "pandas" in sys.modules)"""
WRITERS = {
    "in.csv": lambda table, path: table.to_csv(path, index=False),
    "in.xlsx": lambda table, path: table.to_excel(path, index=False),
    "in.sav": pyreadstat.write_sav,
    "in.parquet": lambda table, path: table.assign(Wait=pd.to_timedelta(table.index * 10**10 + 1)).to_parquet(
        path
    ),
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_fresh_process_gives_the_library_s_result_and_loads_pandas_only_where_needed(name, tmp_path):
    table = customers().rename(columns=lambda name: name.replace(" ", "_"))
    table["Joined"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(table.index % 400, "D")
    table.loc[::9, ["Spend", "Plan", "Joined"]] = None
    WRITERS[name](table, path := tmp_path / name)
    printed = subprocess.check_output([sys.executable, "-c", RUN, path, tmp_path / "fresh"], text=True)
    assert printed.split() == ["0", str(path.suffix in (".sav", ".parquet"))]
    reportgen.build(path, "Left", formats="none").save(tmp_path / "library")
    for file in ("results.json", "scores.csv"):
        assert (tmp_path / "fresh" / file).read_bytes() == (tmp_path / "library" / file).read_bytes()


def test_a_data_frame_is_read_alike_after_the_command_has_run_in_the_same_process(tmp_path):
    table = customers()
    table.loc[::9, ["Spend", "Plan"]] = None
    then = """
import pandas, reportgen
print(reportgen.build(pandas.read_csv(sys.argv[1], parse_dates=["Joined"]), "Left").run.run_id)"""
    table.assign(Joined=["2024-01-31", None] * (len(table) // 2)).to_csv(
        path := tmp_path / "in.csv", index=False
    )
    printed = subprocess.check_output([sys.executable, "-c", RUN + then, path, tmp_path / "out"], text=True)
    alone = reportgen.build(pd.read_csv(path, parse_dates=["Joined"]), "Left")
    assert printed.split() == ["0", "False", alone.run.run_id]
