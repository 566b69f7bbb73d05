from languages import word_cache


def test_cache_computes_once_until_it_is_full(monkeypatch):
    monkeypatch.setattr(word_cache, "WORD_CACHE_SIZE", 2)
    calls = []
    cached = word_cache.cache_by_word(lambda word: calls.append(word) or word.upper())
    assert [cached(word) for word in "abaca"] == list("ABACA")
    assert calls == list("abca")
