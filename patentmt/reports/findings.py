"""Findings as lines of text, and as JSON lines."""

import json

from patentmt.checks.finding import Finding
from patentmt.text.controls import escaped


def as_text(finding: Finding, file: str, place: str | None) -> str:
    """In the form that editors can jump from. `place` stands in for the line in a file that is not one of lines."""
    where = f"{file}:{finding.line}" if place is None else f"{file}, {place}"
    return escaped(f"{where}: {finding.severity}: {finding.message} [{finding.check}]").replace("\t", "\\u0009")


def as_json(finding: Finding, file: str | None, place: str | None) -> str:
    stored = {
        "line": finding.line,
        "check": finding.check,
        "severity": finding.severity,
        "message": finding.message,
        "ja": finding.ja,
        "source_span": finding.in_source,
        "target_span": finding.in_target,
        "file": file,
        "place": place,
    }
    return escaped(json.dumps({key: value for key, value in stored.items() if value}, ensure_ascii=False))
