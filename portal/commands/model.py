"""`raadi model`: downloads the encoder and builds the shipped model."""

from importlib.util import find_spec
from pathlib import Path

import click


@click.group("model")
def model_command() -> None:
    """Download or build recognition models."""


@model_command.command("download")
def download_encoder() -> None:
    """Download and quantize the speech encoder now instead of at the first decode.

    Prints the directory to copy to a machine that has no internet access.
    """
    from asr.encoder.cache import get_checkpoint, install_encoder

    checkpoint = get_checkpoint()
    install_encoder(checkpoint)
    click.echo(checkpoint.directory)


@model_command.command("build-somali")
@click.argument("data_directory", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--output-dir", "output_directory", required=True, type=click.Path(file_okay=False, path_type=Path)
)
@click.option(
    "--feature-cache",
    type=click.Path(file_okay=False, path_type=Path),
    default=".cache/features",
    show_default=True,
    help="Directory for encoder features (about 1 GB); an interrupted build resumes from it.",
)
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
def build_somali(data_directory: Path, output_directory: Path, feature_cache: Path, seed: int) -> None:
    """Build the Somali model from the public data sets that its model card lists.

    Needs the train extra and the espeak-ng program.
    """
    if find_spec("torch") is None:
        raise click.ClickException("Building a model needs torch: install Raadi with its train extra")
    from asr.training.somali_recipe import build_somali_model

    build_somali_model(data_directory, output_directory, feature_cache, seed)
    click.echo(output_directory)
