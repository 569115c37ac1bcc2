"""The equation as one SELECT.

`query` spells the terms' expressions, over values that `cells` reads from each column once. `dialects` holds
all that differs between databases, and `limits` says where one cannot take a model as it is.
"""

from reportgen.model.sql.query import caveats, to_sql

__all__ = ["caveats", "to_sql"]
