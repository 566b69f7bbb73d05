from languages import get_language
from search import metadata_terms

VALUES = [("Abaartii 1974 ee Jabuuti", "so"), ("L'été à Obock", "so"), ("نشرة الأخبار", "fr")]


def test_a_second_process_gives_the_same_terms(monkeypatch):
    expected = [metadata_terms.analyze_value(text, get_language(code)) for text, code in VALUES]
    monkeypatch.setattr(metadata_terms, "MIN_PREFETCH_COUNT", 1)
    monkeypatch.setattr(metadata_terms, "CHUNK_SIZE", 2)
    monkeypatch.setattr(metadata_terms.os, "cpu_count", lambda: 2)
    monkeypatch.setattr(metadata_terms, "_join_short_terms", None)  # This process must analyze nothing.

    with metadata_terms.prefetch_terms(VALUES):
        actual = [metadata_terms.analyze_value(text, get_language(code)) for text, code in VALUES]

    assert actual == expected
