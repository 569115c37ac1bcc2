import pandas as pd

from tests.support.samples import customers, quick


def test_a_lone_formula_far_down_stays_text(tmp_path):
    table = customers()
    table.loc[700, "Customer ID"] = "=1+1"
    quick(table).save(tmp_path)
    assert pd.read_csv(tmp_path / "scores.csv").id[700] == "'=1+1"
