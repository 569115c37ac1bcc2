"""Samples and their scores in; the measures, the checks and the verdict out."""
