"""List the words that a corpus capitalizes in mid-sentence.

Usage: python -m languages.names.learner CODE OUTPUT PATH...
"""

import sys
import textwrap
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

from languages import Language, get_language
from languages.corpus import read_corpus_lines

_MIN_COUNT = 3
# Well below 1, because Somali writers often leave names in lower case.
_MIN_CAPITALIZED_SHARE = 0.6
_MIN_LENGTH = 4


def learn_names(lines: Iterable[str], language: Language) -> list[str]:
    """Return the normalized words that are usually capitalized in the running text of `lines`."""
    counts: Counter[str] = Counter()
    capitalized_counts: Counter[str] = Counter()
    for line in lines:
        tokens = language.tokenize_text(line)
        # Titles and lists capitalize every word.
        if 2 * sum(line[token.start].isupper() for token in tokens) > len(tokens):
            continue
        for previous, token in pairwise(tokens):
            if line[previous.end : token.start] in (" ", ", ") and token.text.isascii():
                word = language.normalize_word(token.text)
                counts[word] += 1
                capitalized_counts[word] += line[token.start].isupper()
    return sorted(
        word
        for word, count in capitalized_counts.items()
        if count >= max(_MIN_COUNT, _MIN_CAPITALIZED_SHARE * counts[word]) and len(word) >= _MIN_LENGTH
    )


if __name__ == "__main__":
    code, output_path, *paths = sys.argv[1:]
    names = learn_names(read_corpus_lines(map(Path, paths)), get_language(code))
    content = f"# Written by python -m languages.names.learner.\n{textwrap.fill(' '.join(names), 110)}\n"
    Path(output_path).write_text(content, encoding="utf-8", newline="\n")
