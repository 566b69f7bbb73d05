"""`raadi model`: downloads the pretrained models and builds the shipped ones."""

from importlib.util import find_spec
from pathlib import Path

import click

from asr.whisper.cache import list_whisper_names

data_argument = click.argument(
    "data_directory", type=click.Path(exists=True, file_okay=False, path_type=Path)
)
output_option = click.option(
    "--output-dir", "output_directory", required=True, type=click.Path(file_okay=False, path_type=Path)
)
feature_cache_option = click.option(
    "--feature-cache",
    type=click.Path(file_okay=False, path_type=Path),
    default=".cache/features",
    show_default=True,
    help="Directory for encoder features (about 1 GB); an interrupted build resumes from it.",
)
seed_option = click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)


@click.group("model")
def model_command() -> None:
    """Download or build recognition models."""


@model_command.command("download")
@click.argument("name", type=click.Choice(["encoder", "whisper", *list_whisper_names()]), default="encoder")
def download_model(name: str) -> None:
    """Download and convert a model now instead of at the first decode.

    The encoder, which is the default, serves Somali and Afar. whisper is the model in use for French and
    Arabic. Prints the directory to copy to a machine that has no internet access.
    """
    from asr.encoder.cache import get_checkpoint, install_encoder
    from asr.model_selection import get_default_whisper
    from asr.whisper.cache import find_whisper, get_snapshot

    if name == "encoder":
        install_encoder(get_checkpoint())
        click.echo(get_checkpoint().directory)
        return
    source = get_default_whisper() if name == "whisper" else name
    directory = find_whisper(source)
    click.echo(get_snapshot(source).directory if source in list_whisper_names() else directory)


@model_command.command("build-somali")
@data_argument
@output_option
@feature_cache_option
@seed_option
def build_somali(data_directory: Path, output_directory: Path, feature_cache: Path, seed: int) -> None:
    """Build the Somali model from the public data sets that its model card lists.

    Needs the train extra and the espeak-ng program.
    """
    if find_spec("torch") is None:
        raise click.ClickException("Building a model needs torch: install Raadi with its train extra")
    from asr.training.somali_recipe import build_somali_model

    build_somali_model(data_directory, output_directory, feature_cache, seed)
    click.echo(output_directory)


@model_command.command("build-afar")
@data_argument
@output_option
def build_afar(data_directory: Path, output_directory: Path) -> None:
    """Build the Afar lexicon and trigram from the text files in DATA_DIRECTORY/afar."""
    from asr.training.afar_recipe import build_afar_model

    build_afar_model(data_directory, output_directory)
    click.echo(output_directory)


@model_command.command("build-detector")
@data_argument
@output_option
@feature_cache_option
@seed_option
def build_language_detector(
    data_directory: Path, output_directory: Path, feature_cache: Path, seed: int
) -> None:
    """Add a detector of French, Arabic and music to the Somali model in the output directory."""
    from asr.model import find_model
    from asr.training.detector_recipe import build_detector

    build_detector(data_directory, find_model("so", output_directory), feature_cache, seed)
    click.echo(output_directory)


@model_command.command("build-segmenter")
@click.argument("data_directory", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--output-dir", "output_directory", required=True, type=click.Path(file_okay=False, path_type=Path)
)
def build_segmenter(data_directory: Path, output_directory: Path) -> None:
    """Learn the Arabic segmenter's grammars and other models from the corpora that its model card lists.

    Needs the train extra.
    """
    if find_spec("hmmlearn") is None:
        raise click.ClickException("Building a segmenter needs hmmlearn: install Raadi with its train extra")
    from languages.arabic.segmentation.model_files import save_segmenter
    from languages.arabic.segmentation.training.recipe import read_training_data, train_segmenter

    save_segmenter(train_segmenter(read_training_data(data_directory)), output_directory)
    click.echo(output_directory)
