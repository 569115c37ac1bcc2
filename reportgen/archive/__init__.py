"""The report folder: its data files, its manifest, writing it safely, and comparing two runs."""
