"""`raadi evaluate`: measures a recognizer on a manifest."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from portal.commands.recognizer_options import language_option, model_option
from portal.progress import ProgressBar


@click.command("evaluate")
@click.argument("manifest", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@language_option
@model_option
@click.option("--json", "as_json", is_flag=True, help="Print the rates as JSON, as fractions.")
def evaluate_command(manifest: Path, language: str, model: str, as_json: bool) -> None:
    """Decode the clips of MANIFEST, a table with the columns path and sentence, and print error rates."""
    from asr.evaluation import evaluate_recognizer
    from asr.manifest import read_manifest
    from asr.recognizer import load_recognizer

    rows = read_manifest(manifest)
    recognizer = load_recognizer(language, model)
    with ProgressBar("Decoding", len(rows)) as progress_bar:
        rates = evaluate_recognizer(recognizer, rows, progress_bar.track_part(0, 1, manifest.name))
    if as_json:
        click.echo(json.dumps(asdict(rates)))
        return
    click.echo(f"Reference words           {rates.word_count:6}")
    click.echo(f"WER, raw spelling         {rates.wer:6.1%}")
    click.echo(f"WER, normalized spelling  {rates.normalized_wer:6.1%}")
    click.echo(f"CER                       {rates.cer:6.1%}")
    click.echo(f"Root error rate           {rates.root_error_rate:6.1%}")
