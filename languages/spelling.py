"""A spelling table: its file format, and the lookup of canonical forms.

Each line holds a canonical form and then its variants, separated by tabs. A form is one word, or the two
words of a split compound. Lines are in order of decreasing frequency, and `#` starts a comment.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, count, pairwise
from operator import itemgetter
from pathlib import Path

from languages.errors import LanguageError
from languages.substitutions import Substitutions
from languages.tokens import Token, fold_text

SpellingRow = Sequence[str]
_NO_SUBSTITUTIONS = Substitutions()


@dataclass(frozen=True)
class SpellingRules:
    """Which differences between two words may be mere spelling."""

    # Words with equal keys are variants unless their contexts differ.
    key_substitutions: Substitutions = _NO_SUBSTITUTIONS
    # Words with equal loose keys are variants only if their contexts agree.
    loose_key_substitutions: Substitutions = _NO_SUBSTITUTIONS
    # The same, for words that are nearly always capitalized.
    name_key_substitutions: Substitutions = _NO_SUBSTITUTIONS
    # Words that never merge with another, because a word with the same key has another meaning.
    distinct_words: frozenset[str] = frozenset()
    # Words that look like a suffix, and so never form a compound with the word before them.
    suffix_homographs: frozenset[str] = frozenset()

    def compute_key(self, text: str) -> str:
        """Return the key of a word, or the keys of several words on separate lines."""
        return self.key_substitutions.rewrite_text(text)

    def compute_loose_key(self, word: str) -> str:
        return self.loose_key_substitutions.rewrite_text(self.compute_key(word))

    def compute_name_key(self, word: str) -> str:
        return self.name_key_substitutions.rewrite_text(self.compute_key(word))


class SpellingTable:
    """Maps words and compounds to canonical forms. Mapping a result again leaves it unchanged."""

    def __init__(self, rows: Sequence[SpellingRow], rules: SpellingRules) -> None:
        self._rules = rules
        self._canonical_forms: dict[str, str] = {}
        compound_rows = []
        for row in rows:
            if len(row) == 1:
                self._canonical_forms[row[0]] = row[0]
                continue
            words = [form for form in row if " " not in form]
            for word in words:
                self._canonical_forms[word] = words[0]
            if 0 < len(words) < len(row):
                compound_rows.append((row, words[0]))

        self._joined_forms: dict[tuple[str, ...], str] = {}
        split_forms: dict[str, tuple[str, ...]] = {}
        for row, joined_form in compound_rows:
            pairs = [tuple(map(self.get_canonical_form, form.split())) for form in row if " " in form]
            if " " in row[0]:
                split_forms[joined_form] = pairs[0]
            else:
                self._joined_forms.update(dict.fromkeys(pairs, joined_form))
        # Shortest first, so that a part which is itself a compound has been split already.
        self._split_forms: dict[str, tuple[str, ...]] = {}
        for word in sorted(split_forms, key=len):
            pair = split_forms[word]
            if all(part in self._split_forms or part not in split_forms for part in pair):
                self._split_forms[word] = self.split_compound(pair[0]) + self.split_compound(pair[1])

    def get_canonical_form(self, word: str) -> str:
        """Return the canonical single word. An unlisted `word` follows the most frequent one with its key."""
        if canonical_form := self._canonical_forms.get(word):
            return canonical_form
        if not self._canonical_forms or word in self._rules.distinct_words:
            return word
        return self._forms_by_key.get(self._rules.compute_key(word), word)

    def split_compound(self, word: str) -> tuple[str, ...]:
        """Return the parts of canonical `word` if it is usually written split, else `word` alone."""
        return self._split_forms.get(word) or (word,)

    def join_compounds(self, tokens: list[Token]) -> list[Token]:
        """Join neighbors that are usually written as one word. The result spans both."""
        if not self._joined_forms:
            return tokens
        result: list[Token] = []
        position = 0
        word_pairs = pairwise(map(itemgetter(0), tokens))
        for index in compress(count(1), map(self._joined_forms.__contains__, word_pairs)):
            if index >= position:
                result += tokens[position:index]
                position = index
                # A joined word can be the first part of a longer compound.
                while (
                    position < len(tokens) and (result[-1].text, tokens[position].text) in self._joined_forms
                ):
                    result.append(tokens[position])
                    position += 1
                    self._join_last_tokens(result)
        return result + tokens[position:]

    def _join_last_tokens(self, tokens: list[Token]) -> None:
        while len(tokens) > 1 and (joined := self._joined_forms.get((tokens[-2].text, tokens[-1].text))):
            tokens[-2:] = [Token(joined, tokens[-2].start, tokens[-1].end)]

    @cached_property
    def _forms_by_key(self) -> dict[str, str]:
        # Reversed, so that the most frequent word is the last to claim its key.
        words = [word for word in reversed(self._canonical_forms) if word not in self._rules.distinct_words]
        keys = self._rules.compute_key("\n".join(words)).splitlines()
        return dict(zip(keys, map(self._canonical_forms.__getitem__, words), strict=True))


def read_spelling_rows(path: Path, normalize_letters: Callable[[str], str]) -> list[SpellingRow]:
    """Read a table, applying `normalize_letters` so that editors may keep accents and hamza."""
    try:
        content = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise LanguageError(f"{path}: a spelling table must be UTF-8 ({error})") from error
    if not content.isascii():
        content = re.sub(r"\S+", lambda match: normalize_letters(fold_text(match[0])), content)
    return parse_spelling_rows(content, str(path))


def parse_spelling_rows(content: str, source: str) -> list[SpellingRow]:
    """Parse a table. Raises LanguageError, naming `source` and the line, for an invalid or repeated form."""
    rows: list[SpellingRow] = []
    line_numbers: dict[str, int] = {}
    for line_number, line in enumerate(fold_text(content).splitlines(), 1):
        if line.startswith("#"):
            continue
        row = (
            [line]
            if line.isalpha()
            else [" ".join(form.split()) for form in line.split("\t") if form.strip()]
        )
        for form in row:
            if not form.isalpha() and not re.fullmatch(r"[^\s\d,;\"]+(?: [^\s\d,;\"]+)?", form):
                raise LanguageError(
                    f"{source}, line {line_number}: expected forms of one or two words separated by tabs, "
                    f"got {form!r}"
                )
            if line_numbers.setdefault(form, line_number) != line_number:
                raise LanguageError(
                    f"{source}, line {line_number}: {form!r} is also on line {line_numbers[form]}"
                )
        if len(row) == 1 and " " in row[0]:
            raise LanguageError(
                f"{source}, line {line_number}: expected a tab and a variant after {row[0]!r}"
            )
        if row:
            rows.append(row)
    return rows


def write_spelling_rows(path: Path, rows: Iterable[SpellingRow]) -> None:
    """Write a table atomically, since a running server may read `path` at any time."""
    header = "# A canonical form, then its variants, separated by tabs. Most frequent first.\n"
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = path.with_name(f"{path.name}.partial")
    content = header + "".join("\t".join(row) + "\n" for row in rows)
    temporary_path.write_text(content, encoding="utf-8", newline="\n")
    temporary_path.replace(path)
