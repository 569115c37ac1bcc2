"""A Table in; its outcome, the role of each column, and its Samples out. Nothing here fits a model."""
