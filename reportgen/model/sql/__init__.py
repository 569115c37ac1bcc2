"""The equation as one SELECT.

`query` spells the terms' expressions, over values that `cells` reads from each column once. `dialects` holds
all that differs between databases.
"""

from reportgen.model.sql.query import to_sql

__all__ = ["to_sql"]
