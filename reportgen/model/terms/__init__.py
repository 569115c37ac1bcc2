"""The forms that a term of the model takes. A new form is one class here."""

from typing import Annotated, Any

from reportgen.model.terms.combination import Clause, Combination
from reportgen.model.terms.levels import Levels
from reportgen.model.terms.numbers import Bands, Line, Number
from reportgen.model.terms.term import BLANK, OTHER, Feature, Grouped, Namer, Oddity, Term


class _ByForm:
    """pydantic's Discriminator, with the import left until a model is read: a build reads none."""

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        from pydantic import Discriminator

        return handler(Annotated[source, Discriminator("form")])


StoredTerm = Annotated[Line | Bands | Levels | Combination, _ByForm()]

__all__ = [
    "BLANK",
    "OTHER",
    "Bands",
    "Clause",
    "Combination",
    "Feature",
    "Grouped",
    "Levels",
    "Line",
    "Namer",
    "Number",
    "Oddity",
    "StoredTerm",
    "Term",
]  # fmt: skip
