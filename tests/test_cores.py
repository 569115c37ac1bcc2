"""Sharing the work between the cores changes no result."""

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import reportgen
from reportgen import cores
from reportgen.errors import Refusal
from tests.samples import awkward, leaves, quick


def test_a_long_table_gives_the_same_figures_on_one_core(monkeypatch):
    table = awkward(cores.LONG * 3 // 2)
    shared = quick(table)
    monkeypatch.setattr(cores, "each", lambda function, items, *_: [function(item) for item in items])
    monkeypatch.setattr(cores, "ahead", lambda function, _: function)
    monkeypatch.setattr(cores, "stretches", lambda _: [slice(None)])
    alone = quick(table)
    for part in ("model", "performance", "columns"):
        assert leaves(shared.results[part]) == pytest.approx(leaves(alone.results[part]))
    assert np.allclose(shared.scores.probability, alone.scores.probability, rtol=1e-9)


@pytest.mark.parametrize("rows", [1, cores.LONG + 1])
def test_an_error_on_the_other_core_comes_with_its_result(rows):
    def refuse():
        raise Refusal("No.")

    result = cores.ahead(refuse, rows)
    with pytest.raises(Refusal, match="No"):
        result()


def test_the_library_holds_linear_algebra_to_one_thread_only_while_it_works(monkeypatch):
    def threads(*_):
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    monkeypatch.setattr("reportgen.api.run_verify", threads)
    with threadpool_limits(2, user_api="blas"):
        assert (reportgen.verify("anywhere"), threads()) == ({1}, {2})
