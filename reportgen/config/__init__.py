"""Flags, keywords and TOML in; checked `Settings` out."""
