import pytest

from asr.spotting import EditCosts, spot_keyword
from tests.search.factories import build_posteriors

COSTS = EditCosts(letter=8.0, boundary=4.0, split=1.5)


@pytest.mark.parametrize(
    ("query", "letters", "alternatives", "expected_cost"),
    [
        ("ramadaan", "bisha ramadan", None, 0.0),
        ("bisha ramadaan", "bisha ramadan", None, 0.0),
        ("ramadaan", "bisha lamatan", "bisha ramadan", 2.0),
        ("ramadaan", "bisha ramadin", None, 8.0),
        ("ramadaan", "bisha rama dan", None, 1.5),
        ("ramadaan", "bisharamadan", None, 4.0),
    ],
)
def test_cost_sums_the_recognition_errors(query, letters, alternatives, expected_cost):
    (detection,) = spot_keyword(query.split(), [build_posteriors(letters, alternatives)], 9.0, COSTS)
    assert detection.cost == pytest.approx(expected_cost)


def test_each_occurrence_has_its_passage_and_times():
    passages = [build_posteriors(text) for text in ("geel", "", "roob roob geel roob")]
    detections = spot_keyword(["roob"], passages, 1.0, COSTS)
    assert [(item.passage_index, item.start, item.end) for item in detections] == [
        (2, pytest.approx(second + 0.04), pytest.approx(second + 0.66)) for second in (0, 1, 3)
    ]


def test_query_without_known_letters_has_no_detection():
    assert spot_keyword(["رمضان"], [build_posteriors("ramadan")], 100.0, COSTS) == []
