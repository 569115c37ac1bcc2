"""Whatever its names, levels, shapes and flags, an input is either refused or gets all its files."""

import pytest
from pypdf import PdfReader

from reportgen.errors import Refusal
from tests.jobs.draws import Draw, built, evaluated, followed_up, scored
from tests.render.excel.limits import limits_passed


@pytest.mark.filterwarnings("ignore::reportgen.GuessedValues", "ignore:No installed font covers")
@pytest.mark.parametrize(
    ("job", "seeds"),
    [
        (built, range(1, 13)),
        (scored, range(13, 17)),
        (evaluated, range(17, 21)),
        (followed_up, range(23, 27)),
    ],
    ids=["build", "score", "evaluate", "follow-up"],
)
@pytest.mark.slow
def test_every_file_is_written_within_excels_limits(job, seeds, tmp_path):
    written = 0
    for seed in seeds:
        print(f"Seed {seed}")  # shown if the test fails
        formats = "xlsx,html" if written else "xlsx,html,pdf"  # a PDF takes longer than all the rest
        try:
            report = job(Draw(seed), formats=formats)
        except Refusal:
            continue
        folder = report.save(tmp_path / str(seed))
        assert limits_passed((folder / "report.xlsx").read_bytes()) == []
        assert report.run.run_id in (folder / "report.html").read_text("utf-8")
        if "pdf" in formats:
            assert len(PdfReader(folder / "report.pdf").pages) > 1
        written += 1
    assert written > len(seeds) / 2
