"""`raadi transcribe`: decodes one file without touching the archive."""

from dataclasses import replace
from pathlib import Path

import click

from asr.model_selection import UNDETERMINED_LANGUAGE
from ingest.formats import write_transcript
from portal.commands.format_option import format_option
from portal.commands.recognizer_options import model_option
from portal.progress import ProgressBar, print_message


@click.command("transcribe")
@click.argument("path", metavar="FILE", type=click.Path(readable=False, path_type=Path))
@click.option(
    "--language",
    default=UNDETERMINED_LANGUAGE,
    metavar="CODE",
    help="Spoken language: so, aa, ar or fr. Without it, Somali, French and Arabic are told apart.",
)
@model_option
@format_option
def transcribe_command(path: Path, language: str, model: str, format_name: str) -> None:
    """Print the timed words of an audio or video file."""
    from asr.audio import probe_audio
    from asr.recognizer import load_recognizer

    duration = probe_audio(path).duration
    recognizer = load_recognizer(language, model)
    with ProgressBar("Decoding", duration) as progress_bar:
        on_progress = progress_bar.track_part(0, 1, path.name)
        on_progress(0)
        segments = [
            replace(segment, posteriors=None)
            for segment in recognizer.transcribe_file(path, on_progress=on_progress)
            if segment.words
        ]
        on_progress(duration)
    if not segments:
        print_message(f"{path}: no speech was found")
    if uncertain_count := sum(segment.is_language_uncertain for segment in segments):
        print_message(
            f"{path}: the language of {uncertain_count} of {len(segments)} segments is uncertain. "
            "If you know it, give --language; Afar is never detected."
        )
    click.echo(write_transcript(segments, format_name, path.name), nl=False)
