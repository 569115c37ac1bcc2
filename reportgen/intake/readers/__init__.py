"""Bytes in; cells out. Sheets and text give a Grid, in which the table is still to be found.

Data frames, Parquet and the files of statistics packages come with their names, and give a Frame.
"""
