"""`raadi align`: times an existing transcript without touching the archive."""

from pathlib import Path
from textwrap import shorten

import click

from ingest.formats import read_document, write_transcript
from portal.commands.format_option import format_option
from portal.commands.recognizer_options import language_option, model_option
from portal.durations import format_clock_time
from portal.progress import ProgressBar, print_message

PATH_TYPE = click.Path(readable=False, path_type=Path)


@click.command("align")
@click.argument("audio_path", metavar="AUDIO", type=PATH_TYPE)
@click.argument("text_path", metavar="TEXT", type=PATH_TYPE)
@language_option
@model_option
@format_option
def align_command(audio_path: Path, text_path: Path, language: str, model: str, format_name: str) -> None:
    """Print the words of TEXT with their times in AUDIO.

    TEXT is untimed text, or a timed transcript whose cues are refined. Text that is not in the audio is
    listed on stderr, and has confidence 0 in JSON.
    """
    from asr.alignment.aligner import Aligner
    from asr.alignment.segments import is_aligned
    from asr.audio import probe_audio

    duration = probe_audio(audio_path).duration
    document = read_document(text_path, audio_path.stem)
    if not (document.segments or document.untimed_lines):
        raise click.ClickException(f"{text_path}: the record has no transcript")
    aligner = Aligner(language, model)
    aligner.check_script(document.segments or document.untimed_lines)
    with ProgressBar("Aligning", duration) as progress_bar:
        on_progress = progress_bar.track_part(0, 1, audio_path.name)
        scores = aligner.score_file(audio_path, on_progress)
        on_progress(duration)
    if document.segments:
        segments = aligner.align_cues(scores, document.segments)
    else:
        segments = aligner.align_lines(scores, document.untimed_lines)
    if not any(is_aligned(word) for segment in segments for word in segment.words):
        raise click.ClickException(f"None of the text of {text_path} was found in {audio_path}")
    for segment in segments:
        if text := " ".join(word.text for word in segment.words if not is_aligned(word)):
            print_message(
                f"Not found in the audio at {format_clock_time(segment.start)}: {shorten(text, 200)}"
            )
    if format_name not in ("json", "whisper", "txt"):
        # These formats cannot mark a segment, and an instant is not a valid cue or interval.
        segments = [segment for segment in segments if segment.start < segment.end]
    click.echo(write_transcript(segments, format_name, audio_path.name), nl=False)
