"""Sharing the work between the cores changes no result."""

import numpy as np
import pytest

from reportgen.utils import cores
from tests.support.samples import awkward, leaves, quick


def test_a_long_table_gives_the_same_figures_on_one_core(monkeypatch):
    table = awkward(cores.LONG * 3 // 2)
    shared = quick(table)
    monkeypatch.setattr(cores, "each", lambda function, items, *_: [function(item) for item in items])
    monkeypatch.setattr(cores, "stretches", lambda _: [slice(None)])
    alone = quick(table)
    for part in ("model", "performance", "columns"):
        assert leaves(shared.results[part]) == pytest.approx(leaves(alone.results[part]))
    assert np.allclose(shared.scores.probability, alone.scores.probability, rtol=1e-9)
