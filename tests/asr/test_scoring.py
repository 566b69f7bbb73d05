import pytest

from asr.errors import ManifestError
from asr.scoring import compute_error_rates
from languages import get_language

SOMALI = get_language("so")


def test_errors_are_pooled_over_sentences():
    rates = compute_error_rates(["roob ayaa jira", "geel"], ["roob jira", "geed"], SOMALI)

    assert rates.word_count == 4
    assert rates.wer == 2 / 4
    assert rates.cer == (5 + 1) / (14 + 4)


def test_case_punctuation_and_digits_are_not_errors():
    assert compute_error_rates(["Waa 2 geel!"], ["waa laba geel"], SOMALI).wer == 0


def test_a_spelling_variant_is_an_error_only_in_raw_spelling():
    rates = compute_error_rates(["haddii"], ["hadii"], SOMALI)

    assert (rates.wer, rates.normalized_wer) == (1, 0)


def test_a_wrong_ending_costs_one_root():
    assert compute_error_rates(["birlab"], ["birlad"], SOMALI).root_error_rate == 1 / 2


def test_references_without_words_are_refused():
    with pytest.raises(ManifestError, match="no words"):
        compute_error_rates(["..."], ["roob"], SOMALI)
