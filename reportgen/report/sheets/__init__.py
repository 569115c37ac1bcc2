"""One file for each sheet. `section(context)` gives None where the run has nothing for it."""
