"""The HTML page in; report.pdf out, printed in a second process."""
