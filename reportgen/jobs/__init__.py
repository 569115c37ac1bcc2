"""build, score, evaluate and verify. Each reads as the list of its stages."""
