from pathlib import Path

import click

from patentmt.cli import options


@click.command()
@click.argument("source", type=options.FILE)
@options.pattern
@click.option("--corpus", type=options.FILE, help="More Japanese text for the entropy pattern to count in.")
@options.output
def extract(source: Path, pattern: str, corpus: Path | None, output: Path) -> None:
    """List the noun phrases of a Japanese text, with their lines and offsets."""
    from patentmt.jobs.extraction import write_noun_phrases

    write_noun_phrases(source, pattern, corpus, output)
