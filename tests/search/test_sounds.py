from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from search.sounds import fold_sounds, join_sounds, list_continuations, list_neighbors

WORDS = st.text("abdpsz", min_size=1, max_size=8)


def test_folding_drops_what_the_recognizer_does_not_distinguish():
    assert fold_sounds("su'aal télévizion poppa") == "sual telefision boba"


@settings(derandomize=True)
@given(st.lists(WORDS, max_size=4))
def test_documents_and_queries_join_words_alike(words):
    assert "".join(list_continuations([fold_sounds(word) for word in words])) == join_sounds(words)


@settings(derandomize=True, max_examples=30)
@given(WORDS.map(fold_sounds))
def test_neighbors_are_keys_and_the_key_itself_is_likeliest(key):
    neighbors = list_neighbors(key)
    assert max(neighbors, key=neighbors.get) == key
    # One edit can make a letter equal to both of its neighbors, which then collapse.
    assert all(fold_sounds(term) == term and Levenshtein.distance(key, term) <= 2 for term in neighbors)
