"""Compares the trigram and the beam search with KenLM and flashlight-text."""

import math

import numpy as np
import pytest

from asr.alphabet import BLANK, SEPARATOR
from asr.decoder.beam_search import SearchOptions
from asr.decoder.language_model import SPECIAL_WORDS, WORD_BITS, WORD_MASK
from asr.decoder.words import WordDecoder
from asr.training.kneser_ney import estimate_language_model
from asr.training.somali_labels import SOMALI_ALPHABET

pytestmark = pytest.mark.training

CONSONANTS, VOWELS = "bdkmsl", "aiu"
LAST_WORD = "xog"
# The extensions that flashlight-text lacks are priced out.
OPTIONS = SearchOptions(5000, 30, 40, 1.5, 1.0, 0, 1000, 1000, 1000)


def generate_sentences(rng):
    syllables = [consonant + vowel for consonant in CONSONANTS for vowel in VOWELS]
    words = ["".join(rng.choice(syllables, rng.integers(1, 4))) for _ in range(400)]
    return [[words[index % len(words)] for index in rng.zipf(1.3, 6)] for _ in range(2000)]


def generate_confusions(sentence, rng):
    """Confuse letters within their class, and word boundaries with the blank.

    Our search absorbs a letter that is emitted twice and flashlight's does not, so none can be.
    """
    frames = []
    for word in sentence:
        for index, letter in enumerate(word):
            rivals = SOMALI_ALPHABET.encode_word(VOWELS if letter in VOWELS else CONSONANTS)
            frames.append((SOMALI_ALPHABET.encode_word(letter)[0], rivals))
            if letter in VOWELS:
                frames.append((SEPARATOR if index == len(word) - 1 else BLANK, (BLANK, SEPARATOR)))
    # Both searches end on a certain word, so that flashlight's end-of-sentence score is a constant.
    frames[-1] = (SEPARATOR, (SEPARATOR,))
    frames += [(label, (label,)) for label in (*SOMALI_ALPHABET.encode_word(LAST_WORD), SEPARATOR)]
    log_probs = np.full((len(frames), SOMALI_ALPHABET.label_count), -500, np.float32)
    for row, (label, rivals) in zip(log_probs, frames, strict=True):
        row[list(rivals)] = rng.normal(-4, 2, len(rivals))
        row[label] += 3
    return log_probs


def write_arpa(model, path):
    """Our search has no sentence boundaries, so <s> starts no n-gram and </s> costs the same everywhere."""
    sections = [[], [], []]
    for key, log_prob, backoff in zip(model.keys.tolist(), model.log_probs, model.backoffs, strict=True):
        words = [
            model.words[key >> shift & WORD_MASK] for shift in (2 * WORD_BITS, WORD_BITS, 0) if key >> shift
        ]
        if len(words) == 1 or not {"<s>", "</s>"} & set(words):
            backoff_column = "" if len(words) == 3 or words == ["<s>"] else f"\t{backoff / math.log(10):.6f}"
            sections[len(words) - 1].append(
                f"{log_prob / math.log(10):.6f}\t{' '.join(words)}{backoff_column}"
            )
    lines = ["\\data\\", *(f"ngram {order}={len(rows)}" for order, rows in enumerate(sections, 1))]
    for order, rows in enumerate(sections, 1):
        lines += ["", f"\\{order}-grams:", *rows]
    path.write_text("\n".join([*lines, "", "\\end\\", ""]))


def build_reference_decoder(model, arpa_path):
    from flashlight.lib.text import decoder, dictionary
    from flashlight.lib.text.decoder.kenlm import KenLM

    word_dictionary = dictionary.Dictionary(list(model.words[1:]))
    language_model = KenLM(str(arpa_path), word_dictionary)
    trie = decoder.Trie(SOMALI_ALPHABET.label_count, SEPARATOR)
    for word in model.words[len(SPECIAL_WORDS) :]:
        index = word_dictionary.get_index(word)
        _, score = language_model.score(language_model.start(False), index)
        trie.insert([*SOMALI_ALPHABET.encode_word(word), SEPARATOR], index, score)
    trie.smear(decoder.SmearingMode.MAX)
    weight = OPTIONS.language_model_weight * math.log(10)
    options = decoder.LexiconDecoderOptions(
        20000, 29, 30, weight, OPTIONS.word_score, -math.inf, 0, False, decoder.CriterionType.CTC
    )
    return decoder.LexiconDecoder(options, trie, language_model, SEPARATOR, BLANK, 0, [], False)


def test_the_search_finds_the_same_words_as_flashlight_on_noisy_posteriors(tmp_path):
    sentences = generate_sentences(np.random.default_rng(0))
    model = estimate_language_model(
        sentences[40:], {word for words in sentences for word in words} | {LAST_WORD}, 2
    )
    write_arpa(model, tmp_path / "model.arpa")
    reference = build_reference_decoder(model, tmp_path / "model.arpa")
    decoder = WordDecoder(model, SOMALI_ALPHABET, OPTIONS)

    error_count = 0
    for seed, sentence in enumerate(sentences[:40]):
        log_probs = generate_confusions(sentence, np.random.default_rng(seed))
        result = reference.decode(log_probs.ctypes.data, *log_probs.shape)[0]
        expected = [model.words[index + 1] for index in result.words if index >= 0]
        assert [word.text for word in decoder.decode_words(log_probs)] == expected
        error_count += expected[:-1] != sentence
    assert error_count >= 10, "the posteriors must be noisy enough for the language model to matter"
