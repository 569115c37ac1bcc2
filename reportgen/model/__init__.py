"""A Table in; a Model, which is plain data, and the record of its training, out."""
