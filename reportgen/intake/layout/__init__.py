"""A Grid in; a Table out. `header` finds the names, `body` the rows, and `cut` accounts for the rest."""
