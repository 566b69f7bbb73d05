"""The root decoder of Nimaan et al. (2006): a lexicon and trigram of roots, on the Somali letter head."""

import sys
from collections import Counter
from pathlib import Path

from asr.decoder.language_model import write_language_model
from asr.model import LANGUAGE_MODEL_FILENAME, ModelConfiguration, write_configuration
from asr.training.kneser_ney import estimate_language_model
from asr.training.somali_labels import SOMALI_ALPHABET
from asr.training.somali_text import LATIN_WORD, TEXT_FILENAMES, read_sentences
from languages import get_language

MODEL_NAME = "somali-roots-1"
MIN_ROOT_COUNT = 2
MIN_TRIGRAM_COUNT = 2
# Most roots end inside a word, where the head emits no separator.
SEARCH_OPTIONS = {
    "language_model_weight": 1.0,
    "word_score": 1.0,
    "blank_penalty": 0.7,
    "missing_separator_penalty": 0.0,
}


def build_root_model(data_directory: Path, output_directory: Path) -> None:
    """Read `somali/` under `data_directory`, and write a model directory whose words are roots."""
    extract_roots = get_language("so").extract_roots
    sentences = [
        [root for word in words for root in extract_roots(word)]
        for words in read_sentences(data_directory / "somali" / filename for filename in TEXT_FILENAMES)
    ]
    counts = Counter(root for roots in sentences for root in roots)
    vocabulary = {
        root for root, count in counts.items() if count >= MIN_ROOT_COUNT and LATIN_WORD.fullmatch(root)
    }
    language_model = estimate_language_model(sentences, vocabulary, MIN_TRIGRAM_COUNT)
    print(f"{counts.total():,} roots; n-grams: {language_model.count_ngrams()}", file=sys.stderr)

    output_directory.mkdir(parents=True, exist_ok=True)
    write_language_model(language_model, output_directory / LANGUAGE_MODEL_FILENAME)
    configuration = ModelConfiguration(MODEL_NAME, "so", SOMALI_ALPHABET, (), SEARCH_OPTIONS, "so")
    write_configuration(configuration, output_directory)
