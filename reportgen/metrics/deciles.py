"""The ranking in ten equal parts, highest scores first."""

from dataclasses import dataclass

import numpy as np

from reportgen.metrics.confusion import share
from reportgen.metrics.ranking import Ranking


@dataclass(frozen=True)
class Decile:
    rows: int
    events: float  # fractional where tied rows are shared with a neighbour
    mean_score: float | None
    gain: float
    lift: float | None
    cumulative_lift: float | None
    ks: float


def deciles(ranking: Ranking) -> list[Decile]:
    edges = ranking.edges(10)
    found = ranking.in_top(edges, ranking.events)
    scored = np.diff(ranking.in_top(edges, ranking.scores * ranking.rows))
    events = ranking.total_events
    rate = ranking.total_events / ranking.size
    table = zip(
        *(part.tolist() for part in (np.diff(edges), np.diff(found), scored, edges[1:], found[1:])),
        strict=True,
    )
    return [
        Decile(
            rows=int(rows),
            events=hits,
            mean_score=share(total, rows),
            gain=hits_so_far / events,
            lift=share(hits, rows * rate),
            cumulative_lift=share(hits_so_far, rows_so_far * rate),
            ks=hits_so_far / events - (rows_so_far - hits_so_far) / (ranking.size - events),
        )
        for rows, hits, total, rows_so_far, hits_so_far in table
    ]
