"""Outcomes and scores in; a Ranking, and every figure that follows from it, out."""
