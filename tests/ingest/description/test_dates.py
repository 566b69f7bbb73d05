import datetime

import pytest
from django.utils import translation
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.description.date_display import format_date
from ingest.description.edtf import parse_edtf
from ingest.description.written_dates import AmbiguousDateError, DayOrder, infer_day_order, normalize_date
from ingest.errors import DateError

SPELLINGS = {
    "1978-03-24": [
        "24/03/1978", "3/24/1978", "24.3.78", "1978/3/24", "19780324", "24 March 1978", "March 24th, 1978",
        "24-Mar-78", "Friday, 24 March 1978", "le 24 mars 1978", "24 Maarso 1978", "٢٤ مارس ١٩٧٨",
        "24 آذار 1978م",
        "1978-03-24T12:02:00-05:00",
        "1978-03-24 00:00:00", "3/24/1978 9:05 PM", "[1978-03-24]", "1978 Mar 24",
    ],
    "1978-08-01": ["1er août 1978", "1 AOUT 1978"],
    "1978-03": ["03/1978", "Mar. 1978", "mars 1978", "1978-03-00", "00/03/1978", "Mar-78", "1978-3"],
    "1978": ["1978.0", "[1978]", " 1978. ", "عام 1978", "1978-00-00", "١٩٧٨"],
    "197X": ["197x", "1970s", "1970's", "[197-]", "197?", "197u", "années 1970"],
    "1977~": ["circa 1977", "c.1977", "ca. 1977", "c1977", "vers 1977", "حوالي 1977", "~1977"],
    "1977?": ["[1977?]", "1977 ?"],
    "1977/1978": ["1977-1978", "1977–78", "1977/78",
                  "between 1977 and 1978", "de 1977 à 1978", "من 1977 إلى 1978"],
    "1977-03/1978-05": ["March 1977 - May 1978", "03/1977-05/1978"],
    "../1977": ["before 1977", "avant 1977"],
    "1977/..": ["après 1977"],
    "1977-22": ["été 1977", "Summer 1977"],
    "1978-04-04": ["04/04/1978"],
    "": ["", "n.d.", "s.d.", "Unknown", "?", "بدون تاريخ"],
}  # fmt: skip


@pytest.mark.parametrize("expected", SPELLINGS)
def test_written_dates_become_edtf(expected):
    assert {text: normalize_date(text) for text in SPELLINGS[expected]} == dict.fromkeys(
        SPELLINGS[expected], expected
    )


@pytest.mark.parametrize(
    "text", ["1978-02-30", "1978-13", "1978/1977", "28573", "77", "March 12", "soon", "13/13/1978"]
)
def test_an_invalid_date_is_refused(text):
    with pytest.raises(DateError, match="not a valid date"):
        normalize_date(text)


def test_an_ambiguous_date_needs_the_order_of_its_column():
    with pytest.raises(AmbiguousDateError, match="1978-04-03 or 1978-03-04"):
        normalize_date("03/04/1978")
    assert normalize_date("03/04/1978", infer_day_order(["24/03/1978", "1977"])) == "1978-04-03"
    assert normalize_date("03/04/1978", infer_day_order(["3/24/78"])) == "1978-03-04"
    assert infer_day_order(["24/03/1978", "03/24/1978"]) is None
    assert infer_day_order(["1978-03-24", "03/04/1978"]) is None


@pytest.mark.parametrize(
    ("date", "earliest", "latest"),
    [
        ("197X", "1970-01-01", "1979-12-31"),
        ("1976-02", "1976-02-01", "1976-02-29"),
        ("1977~/1978-03", "1977-01-01", "1978-03-31"),
    ],
)
def test_a_date_has_a_range_of_days(date, earliest, latest):
    assert (str(parse_edtf(date).earliest), str(parse_edtf(date).latest)) == (earliest, latest)


@pytest.mark.parametrize(
    ("language", "date", "expected"),
    [
        ("en", "1977-03-04", "4 March 1977"),
        ("en", "197X", "1970s"),
        ("en", "1977~", "about 1977"),
        ("en", "1977/1978", "1977–1978"),
        ("en", "../1977", "1977 or earlier"),
        ("fr", "1977-08", "août 1977"),
        ("so", "1977-03-04", "4 Maarso 1977"),
        ("ar", "1977-03-04", "4 مارس 1977"),
    ],
)
def test_a_date_is_shown_in_the_active_language(language, date, expected):
    with translation.override(language):
        assert format_date(date) == expected


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.dates(datetime.date(1900, 1, 1), datetime.date(2026, 1, 1)), st.sampled_from(["en", "fr", "so", "ar"])
)
def test_a_displayed_or_numeric_date_reads_back(day, language):
    with translation.override(language):
        assert normalize_date(format_date(day.isoformat())) == day.isoformat()
    assert normalize_date(f"{day:%d/%m/%Y}", DayOrder.DAY_FIRST) == day.isoformat()
    assert normalize_date(f"{day:%m/%d/%Y}", DayOrder.MONTH_FIRST) == day.isoformat()


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from([*"0123/-.~?Xs ", "1977", "mars", "c.", "12", "٣"]), max_size=7).map("".join))
def test_any_text_is_refused_or_becomes_a_displayable_date(text):
    try:
        date = normalize_date(text)
    except DateError:
        return
    assert normalize_date(date) == date
    assert bool(format_date(date)) == bool(date)
