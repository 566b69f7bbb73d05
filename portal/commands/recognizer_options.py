"""The options that select a recognizer, shared by `transcribe`, `evaluate` and `align`."""

import click

from asr.model import DEFAULT_MODEL_NAME

language_option = click.option(
    "--language", required=True, metavar="CODE", help="Spoken language, such as so."
)
model_option = click.option(
    "--model",
    default=DEFAULT_MODEL_NAME,
    show_default=True,
    metavar="NAME",
    help="The language's default model, a Whisper model such as whisper-small, or a model directory.",
)
