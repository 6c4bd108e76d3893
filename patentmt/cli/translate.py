from dataclasses import replace
from pathlib import Path

import click

from patentmt.cli import options


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("-o", "--output", type=options.FOLDER, required=True, help="The folder for translations and reports.")
@click.option("--model", metavar="DIR|HUB_NAME", help="A model folder or hub name. [default: the pretrained model]")
@options.glossary
@click.option("--memory", "--tmx", type=options.FILE, help="A TMX file, whose exact matches are used before MT.")
@click.option(
    "--bilingual",
    type=click.Choice(["docx", "xliff", "tmx"]),
    multiple=True,
    help="Also write source and translation side by side. May be repeated.",
)
@click.option("--beam", type=click.IntRange(1, 64), help="The width of the search. [default: that of --config, or 2]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster with this scheduler.")
@options.no_encoder
@options.config
def translate(
    paths: tuple[Path, ...],
    output: Path,
    model: str | None,
    glossary: Path | None,
    memory: Path | None,
    bilingual: tuple[str, ...],
    beam: int | None,
    scheduler: str | None,
    no_encoder: bool,
    config: Path | None,
) -> None:
    """Translate patents: files or folders of text, XML, DOCX, XLIFF or JSON lines.

    Each comes out in its own format, with a report. Run again, the same command does only what is left or has changed.
    """
    from patentmt.jobs.batch import translate_files
    from patentmt.jobs.config import read_config
    from patentmt.jobs.settings import JobOptions
    from patentmt.progress import log
    from patentmt.reports.index import INDEX

    settings = read_config(config)
    search = replace(settings.search, beam=beam or settings.search.beam)
    kinds = tuple(sorted(set(bilingual)))
    job = JobOptions(model, glossary, memory, kinds, search, settings.replace, not no_encoder)
    summary = translate_files(paths, output, job, scheduler)
    log.info("%s\nReports: %s", summary, output / INDEX)
    if summary.failed:
        raise click.exceptions.Exit(1)
