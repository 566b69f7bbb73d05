"""Words per second through every analyzer field, on one core.

Usage: python -m benchmarks.text_speed DATA_DIRECTORY

"First pass" starts with loaded tables and empty word caches, so it also pays for each distinct word once.
"""

import argparse
import time
from pathlib import Path

from languages import Language, get_language
from languages.corpus import read_corpus_lines
from languages.names import compute_name_key

CORPORA = {
    "so": ["somali/news.txt"],
    "aa": ["afar/hornmt.txt"],
    "ar": ["arabic/ntrex.txt", "arabic/tico19.txt", "arabic/debates"],
    "fr": ["french/ntrex.txt"],
}


def analyze_lines(lines: list[str], language: Language) -> float:
    """Compute the normal form, stem, roots, phones and name key of each word. Return the CPU seconds."""
    start_time = time.process_time()
    for line in lines:
        words = [token.text for token in language.normalize_text(line)]
        for compute_field in (language.stem_word, language.extract_roots, language.phonetize_word):
            list(map(compute_field, words))
        [compute_name_key(word, language.code) for word in words]
    return time.process_time() - start_time


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_directory", type=Path)
    data_directory = parser.parse_args().data_directory
    print("language     words  distinct  loading (s)  first pass  second pass  (words/s; target 200,000)")
    for code, names in CORPORA.items():
        lines = list(read_corpus_lines(data_directory / name for name in names))
        language = get_language(code)
        loading_time = analyze_lines([lines[0], "xyzzy 1977"], language)
        first_time, second_time = analyze_lines(lines, language), analyze_lines(lines, language)
        words = [token.text for line in lines for token in language.tokenize_text(line)]
        print(
            f"{code:8} {len(words):9,} {len(set(words)):9,} {loading_time:12.2f} "
            f"{len(words) / first_time:11,.0f} {len(words) / second_time:12,.0f}"
        )


if __name__ == "__main__":
    main()
