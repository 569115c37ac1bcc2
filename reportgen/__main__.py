"""python -m reportgen, for those whose scripts folder is not on PATH."""

from reportgen.cli import main

if __name__ == "__main__":
    main()
