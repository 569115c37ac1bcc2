"""Tasks that end badly."""

import os


def die(progress):
    progress("Reading")
    os._exit(1)


def fail(progress):
    return 1 / 0
