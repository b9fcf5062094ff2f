"""Writes findings.md from the catalogue of finding codes: python docs/make_findings.py"""

import re
from pathlib import Path

from pmml_assoc.finding_codes import SECTIONS, codes_in

PAGE = Path(__file__).with_name("findings.md")
INTRODUCTION = """\
<!-- Made by make_findings.py from pmml_assoc/finding_codes/. Edit those, not this page. -->
# Findings

Every finding has a stable code. An *error* breaks the standard or makes results wrong. A *warning* is
suspicious, and `--strict` fails on it. A *note* says what was checked or done.

The tables give each code's usual severity and hint. `convert` keeps numbers that contradict each other, and
repeats the findings about them as warnings.
"""


def cell(text):
    """Text that Markdown shows as it is, apart from its `code`."""
    parts = re.split(r"(`[^`]*`)", text or "")
    parts[::2] = [part.replace("<", "&lt;") for part in parts[::2]]
    return "".join(parts).replace("|", r"\|")


def section_text(section):
    heading, _, remark = section.__doc__.partition("\n\n")
    lines = [f"## {heading.removesuffix('.')}", ""]
    if remark:
        lines += [remark.strip(), ""]
    lines += ["| code | severity | example | hint |", "|---|---|---|---|"]
    for code in codes_in(section):
        lines.append(f"| `{code.name}` | {code.severity} | {cell(code.example)} | {cell(code.advice)} |")
    return "\n".join(lines) + "\n"


def page_text():
    return "\n".join([INTRODUCTION, *map(section_text, SECTIONS)])


if __name__ == "__main__":
    PAGE.write_text(page_text(), encoding="utf-8")
