"""The run id follows the facts, and nothing else."""

import pytest

import reportgen
from reportgen.language.current import speaking
from tests.language.pseudo import PSEUDO
from tests.support.samples import awkward, customers, quick


def test_no_wording_changes_it(monkeypatch):
    """Every label and message of the run is worded in another way, as a later release might."""
    table = awkward(900)
    settings = {"missing": "drop", "segment": "Months"}
    before = quick(table, **settings)
    monkeypatch.setattr("reportgen.language.messages.ENGLISH", PSEUDO)
    with speaking(PSEUDO):
        after = quick(table, **settings)
    assert after.results["data"]["exclusions"].keys().isdisjoint(before.results["data"]["exclusions"])
    assert after.run.run_id == before.run.run_id


@pytest.mark.parametrize("name", ["condition", "message", "Second"])
def test_every_score_counts_whatever_it_is_called(name):
    table = customers(400)
    ids = {
        reportgen.evaluate(table.assign(**{name: values}), "Left", ["Spend", name]).run.run_id
        for values in (table.Noise, table.Noise.round(1))
    }
    assert len(ids) == 2
