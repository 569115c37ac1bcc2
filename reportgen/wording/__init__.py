"""`Figures` in; the sentences that several outputs share out."""
