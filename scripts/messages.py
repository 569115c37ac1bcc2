"""Collects every message from the source and the templates: python scripts/messages.py > reportgen.pot"""

import sys
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import write_po

ROOT = Path(__file__).parents[1]
# By function, the arguments that hold the message.
KEYWORDS = {
    **dict.fromkeys(("tr", "tr_noop", "tr_live", "Label", "_", "gettext"), (1,)),
    **dict.fromkeys(("tr_plural", "ngettext"), (1, 2)),
    "tr_in": ((1, "c"), 2),
}
SOURCES = {"reportgen": [("**.py", "python")], "templates": [("**.*", "jinja2.ext:babel_extract")]}


def catalogue():
    found = Catalog(project="reportgen")
    for folder, methods in SOURCES.items():
        options = {pattern: {"newstyle_gettext": "true", "silent": "false"} for pattern, _ in methods}
        for file, line, message, _, context in extract_from_dir(ROOT / folder, methods, options, KEYWORDS):
            found.add(message, locations=[(f"{folder}/{file}", line)], context=context)
    return found


if __name__ == "__main__":
    write_po(sys.stdout.buffer, catalogue(), width=120)
