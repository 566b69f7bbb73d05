"""Read the word lists that language packages ship beside their code."""

from pathlib import Path


def read_word_rows(module_path: str, name: str) -> list[list[str]]:
    """Return the words of each line of file `name`, next to `module_path`. `#` starts a comment."""
    lines = Path(module_path).with_name(name).read_text(encoding="utf-8").splitlines()
    return [words for line in lines if (words := line.partition("#")[0].split())]


def read_word_list(module_path: str, name: str) -> list[str]:
    return [word for row in read_word_rows(module_path, name) for word in row]
