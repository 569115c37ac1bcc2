"""A look through a workbook before calamine loads it, for what calamine cannot tell or survive.

It does not say which rows are hidden or which formulas have no result. And it allocates the whole
rectangle out to the farthest cell, aborting the process if it cannot.
"""
