"""Edits shown in their lines, for the terminal."""

from collections.abc import Sequence
from itertools import groupby

import click

from patentmt.formats.edits import Edit
from patentmt.text.controls import escaped


def print_diff(lines: Sequence[str], places: Sequence[str], edits: Sequence[Edit]) -> None:
    """Each edited line as `the [-old-]{+new+} text`, in red and green."""
    for number, some in groupby(sorted(edits), lambda edit: edit.line):
        line, position = lines[number - 1], 0
        pieces = [click.style(escaped(places[number - 1]) + ": ", bold=True)]
        for edit in some:
            old, new = (
                click.style(f"[-{escaped(edit.old)}-]", "red"),
                click.style(f"{{+{escaped(edit.new)}+}}", "green"),
            )
            pieces += escaped(line[position : edit.start]), old, new
            position = edit.end
        click.echo("".join(pieces) + escaped(line[position:]), err=True)
