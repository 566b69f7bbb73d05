"""Table 2 of Nimaan et al. (2006) recomputed on Somali Wikipedia, and OOV rates on BBC Somali news.

Usage: python -m benchmarks.somali_corpus DATA_DIRECTORY
"""

import argparse
import re
from collections import Counter
from collections.abc import Callable, Container, Iterable
from pathlib import Path

from languages import Token, get_language
from languages.corpus import read_corpus_lines
from languages.somali.alphabet import ROOT_RULE

LEXICON_SIZE = 20_000
PAPER_FIGURES = {
    "Sentences": "84.7k",
    "Words": "2,820k",
    "Distinct words": "121k",
    "Roots": "6,042k",
    "Distinct roots": "4.4k",
    "Distinct roots with a vowel": "",
    "Phones": "14,104k",
    "Distinct phones": "36",
    "OOV words, 20k lexicon": "6.77%",
    "OOV roots (target: under 0.2%)": "0.03%",
}


def count_words(lines: Iterable[str], analyze: Callable[[str], list[Token]]) -> Counter[str]:
    return Counter(token.text for line in lines for token in analyze(line))


def count_units(word_counts: Counter[str], split_word: Callable[[str], tuple[str, ...]]) -> Counter[str]:
    unit_counts: Counter[str] = Counter()
    for word, count in word_counts.items():
        for unit in split_word(word):
            unit_counts[unit] += count
    return unit_counts


def compute_oov_rate(counts: Counter[str], vocabulary: Container[str]) -> float:
    return sum(count for unit, count in counts.items() if unit not in vocabulary) / counts.total()


def compute_figures(
    lines: list[str], news_lines: list[str], analyze: Callable[[str], list[Token]]
) -> list[str]:
    somali = get_language("so")
    # Wikipedia quotes Arabic and other scripts, which are not Somali text. Every news word counts.
    alphabet = set(ROOT_RULE.letters)
    words = Counter(
        {word: count for word, count in count_words(lines, analyze).items() if alphabet >= set(word)}
    )
    roots, phones = count_units(words, somali.extract_roots), count_units(words, somali.phonetize_word)
    news_words = count_words(news_lines, analyze)
    counts = [
        sum(len(re.findall(r"\w(?:[.!?]+\s|\W*$)", line)) for line in lines),
        words.total(),
        len(words),
        roots.total(),
        len(roots),
        sum(re.search("[aeiou]", root) is not None for root in roots),
        phones.total(),
        len(phones),
    ]
    rates = [
        compute_oov_rate(news_words, dict(words.most_common(LEXICON_SIZE))),
        compute_oov_rate(count_units(news_words, somali.extract_roots), roots),
    ]
    return [f"{count:,}" for count in counts] + [f"{rate:.3%}" for rate in rates]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_directory", type=Path)
    directory = parser.parse_args().data_directory / "somali"
    lines, news_lines = (
        list(read_corpus_lines([directory / name])) for name in ("wikipedia.jsonl", "news.txt")
    )
    somali = get_language("so")
    columns = [
        compute_figures(lines, news_lines, analyze) for analyze in (somali.expand_text, somali.normalize_text)
    ]
    print(f"{'':32}{'paper':>10}{'as written':>14}{'normalized':>14}")
    for (label, paper_figure), written, normalized in zip(PAPER_FIGURES.items(), *columns, strict=True):
        print(f"{label:32}{paper_figure:>10}{written:>14}{normalized:>14}")


if __name__ == "__main__":
    main()
