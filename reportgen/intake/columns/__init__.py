"""Cells in; a Column of numbers, dates or text out.

`Contents` knows what each distinct text could mean, `Conventions` settles those that could mean two
things, and `scales` finds the unit. A `Notation` records the outcome, so that a model can impose it.
"""
