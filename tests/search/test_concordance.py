import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from search.concordance import Concordance, Layout, pack_concordance
from search.schema import Level

TERMS = st.text("abéب", min_size=1, max_size=3)


@settings(derandomize=True)
@given(st.lists(TERMS, min_size=1, max_size=30), st.lists(TERMS, min_size=1, max_size=2))
def test_packed_terms_are_found_where_a_scan_finds_them(words, terms):
    layout = Layout([1 << 40], [0], [], [], np.full(len(words), 100), range(len(words)), [0] * len(words))
    concordance = Concordance(pack_concordance({Level.WRITTEN: words}, layout, {"title": " ".join(words)}))
    starts = [index for index in range(len(words)) if words[index : index + len(terms)] == terms]
    prefixed = [index for index, word in enumerate(words) if word.startswith(terms[0])]
    assert concordance.find_speech_terms(Level.WRITTEN, terms) == starts
    assert concordance.find_metadata_terms("title", terms) == starts
    assert concordance.find_speech_terms(Level.WRITTEN, terms[:1], is_prefix=True) == prefixed
    assert concordance.find_metadata_terms("title", terms[:1], is_prefix=True) == prefixed
    assert list(map(concordance.get_word, range(len(words)))) == words
    assert list(concordance.layout.passage_ids) == [1 << 40]
