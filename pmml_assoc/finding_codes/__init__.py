"""The catalogue of finding codes, with a file for each part that reports them."""

from types import ModuleType

from ..findings import Code
from . import (
    auditing,
    completeness,
    consumers,
    data,
    differences,
    evaluation,
    fields,
    mining,
    model,
    reading,
    recommending,
    rule_tables,
    schema,
    significance,
    validation,
    writing,
)

SECTIONS = (
    reading,
    schema,
    model,
    validation,
    consumers,
    data,
    fields,
    auditing,
    completeness,
    writing,
    rule_tables,
    recommending,
    mining,
    significance,
    evaluation,
    differences,
)
"""In the manual's order. Each one's docstring is its heading there."""


def codes_in(section: ModuleType) -> list[Code]:
    return [value for value in vars(section).values() if isinstance(value, Code)]


CODES = {code.name: code for section in SECTIONS for code in codes_in(section)}
