"""The recipe of the Afar model: a lexicon and trigram from text, on the Somali letter head."""

import re
import sys
from pathlib import Path

from asr.alphabet import Alphabet
from asr.decoder.language_model import write_language_model
from asr.model import LANGUAGE_MODEL_FILENAME, ModelConfiguration, write_configuration
from asr.training.kneser_ney import estimate_language_model
from languages import get_language
from languages.corpus import read_corpus_lines

MODEL_NAME = "afar-1"
AFAR_ALPHABET = Alphabet(
    letters=(*"btsckxdqrfglmnwhyj", "sh", "kh", *"aeiou"),
    aliases=(("p", "b"), ("v", "f"), ("z", "s")),
)
# The Afar spelling of each Somali letter that differs. Afar has no uvular stop and writes no glottal one.
HEAD_LETTERS = {"x": "c", "c": "q", "dh": "x", "q": "k", "'": ""}
AFAR_WORD = re.compile(r"(?=.*[aeiou])[a-z]{1,30}")
# The Somali model's, except that a word outside this much smaller lexicon is more probable.
SEARCH_OPTIONS = {
    "language_model_weight": 1.0,
    "word_score": 1.0,
    "blank_penalty": 0.7,
    "unknown_word_penalty": 2.0,
}


def build_afar_model(data_directory: Path, output_directory: Path) -> None:
    """Read every text file in `afar/` under `data_directory`, and write a model directory."""
    afar = get_language("aa")
    lines = read_corpus_lines([data_directory / "afar"])
    sentences = dict.fromkeys(tuple(token.text for token in afar.expand_text(line)) for line in lines)
    vocabulary = {word for words in sentences for word in words if AFAR_WORD.fullmatch(word)}
    language_model = estimate_language_model(filter(None, sentences), vocabulary)
    print(f"{sum(map(len, sentences)):,} words; n-grams: {language_model.count_ngrams()}", file=sys.stderr)

    output_directory.mkdir(parents=True, exist_ok=True)
    write_language_model(language_model, output_directory / LANGUAGE_MODEL_FILENAME)
    configuration = ModelConfiguration(
        MODEL_NAME, "aa", AFAR_ALPHABET, (), SEARCH_OPTIONS, "so", HEAD_LETTERS
    )
    write_configuration(configuration, output_directory)
