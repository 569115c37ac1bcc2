"""A `Run` in; a `Document` out, which knows nothing of Excel or HTML."""
