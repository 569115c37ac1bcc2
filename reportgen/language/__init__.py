"""Messages and numbers in the reader's language."""
