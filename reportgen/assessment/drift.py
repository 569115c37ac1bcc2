"""How far the scores and each variable have moved since training."""

from reportgen.arrays import Floats, Ints
from reportgen.metrics.cuts import band_labels, cut
from reportgen.metrics.drift import shares, shift
from reportgen.model.reader import Reader
from reportgen.model.stored import Model
from reportgen.model.terms import BLANK
from reportgen.results import SCORE, Drift


def drifts(model: Model, reader: Reader, scores: Floats, weights: Floats | None, cases: float) -> list[Drift]:
    """The score's comes first. A combination has none: its two variables have."""

    def drift(name: str, labels: list[str], then: tuple[float, ...], groups: Ints, **odd: int) -> Drift:
        now = shares(groups, len(labels), weights)
        found = shift(then, now, model.baseline.rows, cases)
        return Drift(found.psi, found.status, name, labels, list(then), now, **odd)

    score_labels = band_labels(model.score_cuts, whole=False)
    found = [drift(SCORE, score_labels, model.score_shares, cut(scores, model.score_cuts))]
    for term in (term for term in model.variables if len(term.fields) == 1):
        odd, groups = {oddity: int(rows.sum()) for oddity, rows in term.oddities(reader)}, term.groups(reader)
        counts = {
            "unseen": odd.get("rare or new", 0),
            "unreadable": odd.get("unreadable", 0),
            "out_of_range": odd.get("outside the training range", 0),
            "codes": odd.get("a code for unknown", 0),
        }
        blanks = (
            int((groups == term.group_labels.index(BLANK)).sum()) - counts["unreadable"] - counts["codes"]
        )
        found.append(drift(term.name, term.group_labels, term.shares, groups, blanks=blanks, **counts))
    return found
