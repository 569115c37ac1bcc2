"""python -m reportgen, for those whose scripts folder is not on PATH."""

from reportgen.cli.commands import main

if __name__ == "__main__":
    main()
