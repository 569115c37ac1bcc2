"""A `Document` in; the bytes of a file out. The renderers know no statistics."""
