"""A run's id: a hash of its facts. No word of ours goes into it, so neither rewording nor language changes it."""

import hashlib
import json
from dataclasses import fields, is_dataclass

from reportgen.intake import Repair
from reportgen.language.messages import Label
from reportgen.results import Figures, Finding


def run_id(figures: Figures, findings: list[Finding], repairs: list[Repair]) -> str:
    record = [
        figures.job,
        figures,
        [(finding.code, finding.status) for finding in findings],
        [(repair.code, repair.column, repair.count) for repair in repairs],
    ]
    return hashlib.sha256(json.dumps(_facts(record)).encode()).hexdigest()[:12]


def _facts(value: object) -> object:
    """A field that takes no part in comparing two records takes none here."""
    if isinstance(value, Label):
        return _facts(list(value.facts.values()))
    if is_dataclass(value):
        return {field.name: _facts(getattr(value, field.name)) for field in fields(value) if field.compare}
    if isinstance(value, dict):
        return [_facts(item) for item in value.items()]
    return [_facts(item) for item in value] if isinstance(value, list | tuple) else value
