"""A fitted model as plain data, and all that scoring with it needs."""
