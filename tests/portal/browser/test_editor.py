import pytest

from ingest.models import QueryStatistic, TranscriptStatus
from ingest.retrieval.indexing import drain_outbox
from ingest.review.judgments import judge_hit
from ingest.review.suggestions import create_suggestion
from ingest.review.vocabulary import save_vocabulary_entry
from ingest.transcripts.passages import replace_passages
from tests.ingest.decoded import build_decoded_segment, correct_passage, list_passages, list_texts
from tests.ingest.factories import create_recording
from tests.portal.browser.accessibility import assert_accessible
from tests.portal.tones import attach_audio

pytestmark = pytest.mark.browser

TEXTS = ["bisha magaalada ayaa", "roob ayaa ka da'ay", "geel iyo ari"]


@pytest.fixture
def recording(portal_url, tiny_model):
    segments = [
        build_decoded_segment("bisha ramadaan ayaa", 0, TEXTS[0], confidence=0.4),
        build_decoded_segment(TEXTS[1], 3, confidence=0.8),
        build_decoded_segment(TEXTS[2], 6, confidence=0.8),
    ]
    fields = {"transcript_status": TranscriptStatus.MACHINE, "model_name": "tiny"}
    return attach_audio(create_recording(*segments, **fields), 12)


@pytest.fixture
def editor(page, log_in, recording):
    log_in(page)
    return open_editor(page, recording)


def expect(locator):
    """Playwright is imported late, because the default suite collects this module without it."""
    from playwright.sync_api import expect

    return expect(locator)


def open_editor(page, recording, prefix=""):
    page.goto(f"{prefix}/staff/editor/{recording.public_id}/")
    wait_until_saved(page)
    expect(page.locator("#segment-text")).to_be_focused()
    return page


def wait_for_state(page, state):
    expect(page.locator("#save-status")).to_have_attribute("data-state", state, timeout=30_000)


def wait_until_saved(page):
    wait_for_state(page, "saved")


def press_keys(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_the_keyboard_alone_corrects_splits_merges_and_names_a_speaker(editor, recording):
    press_keys(editor, "Alt+n", "Alt+n")
    expect(editor.locator("#alternatives button").first).to_contain_text("ramadaan", timeout=60_000)
    press_keys(editor, "Alt+1", "Enter", *["ArrowRight"] * 5, "Control+Enter", "Alt+p")
    editor.keyboard.type("Cali")
    press_keys(editor, "Enter")
    wait_until_saved(editor)
    assert [(passage.text, passage.state, passage.speaker) for passage in list_passages(recording)] == [
        ("bisha ramadaan ayaa", "reviewed", ""),
        ("roob", "corrected", ""),
        ("ayaa ka da'ay", "corrected", "Cali"),
        (TEXTS[2], "output", ""),
    ]

    press_keys(editor, "Alt+ArrowDown", "Backspace")
    wait_until_saved(editor)
    assert list_texts(recording)[2:] == ["ayaa ka da'ay geel iyo ari"]
    assert editor.locator(".segment p").all_text_contents() == list_texts(recording)


def test_the_active_segment_loops(editor):
    editor.evaluate("window.seekTimes = []; audio.onseeked = () => seekTimes.push(audio.currentTime)")
    editor.locator(".segment-time").nth(2).click()
    editor.wait_for_function("() => seekTimes.filter((time) => time > 5.8 && time < 7).length >= 3")

    press_keys(editor, "Escape")
    assert editor.evaluate("audio.paused && audio.currentTime < 8")


def test_dragging_an_edge_retimes_the_segment_and_its_neighbor(editor, recording):
    box = editor.locator("#waveform").bounding_box()
    for time, action in ((list_passages(recording)[0].end, editor.mouse.down), (3.5, editor.mouse.up)):
        editor.mouse.move(box["x"] + box["width"] * time / 12, box["y"] + 40)
        action()
    editor.select_option("#segment-language", "aa")
    wait_until_saved(editor)

    first, second, _ = list_passages(recording)
    assert first.end == second.start == pytest.approx(3.5, abs=0.03)
    assert (first.language, second.language) == ("aa", "so")


@pytest.mark.parametrize("is_applied", [False, True], ids=["lost request", "lost response"])
def test_typing_survives_a_dropped_connection_and_a_reload(editor, recording, is_applied):
    def drop_connection(route):
        if is_applied:
            route.fetch()
        route.abort()

    editor.route("**/save/", drop_connection)
    editor.on("dialog", lambda dialog: dialog.accept())
    editor.keyboard.type("kow ")
    wait_for_state(editor, "offline")
    editor.keyboard.type("laba ")
    editor.reload()
    wait_for_state(editor, "offline")
    editor.unroute_all(behavior="wait")
    wait_until_saved(editor)

    assert list_texts(recording) == [f"kow laba {TEXTS[0]}", *TEXTS[1:]]
    assert editor.locator(".segment p").all_text_contents() == list_texts(recording)
    assert editor.evaluate("localStorage.length") == 0


@pytest.mark.parametrize(("choice", "expected"), [("Keep mine", "mine"), ("Keep theirs", "theirs")])
def test_a_conflict_shows_both_versions_and_overwrites_neither(editor, recording, choice, expected):
    editor.context.set_offline(True)
    editor.fill("#segment-text", "mine")
    correct_passage(list_passages(recording)[0], "theirs")
    editor.context.set_offline(False)
    wait_for_state(editor, "blocked")
    assert editor.locator("#conflict dd").all_text_contents() == ["theirs", "mine"]
    assert list_texts(recording)[0] == "theirs"

    editor.get_by_role("button", name=choice).click()
    wait_until_saved(editor)
    expect(editor.locator(".segment p")).to_have_text([expected, *TEXTS[1:]])
    assert list_texts(recording) == [expected, *TEXTS[1:]]


def test_a_new_decode_appears_without_disturbing_the_text_being_typed(editor, recording):
    editor.context.set_offline(True)
    editor.fill("#segment-text", "mine")
    replace_passages(recording, [build_decoded_segment("dadka", 0), build_decoded_segment("ceelka", 4)])
    editor.context.set_offline(False)

    expect(editor.locator(".segment p")).to_have_text(["mine", "ceelka"], timeout=30_000)
    expect(editor.locator("#segment-text")).to_be_focused()


def test_replace_all_is_one_revision_that_history_restores(editor, recording):
    press_keys(editor, "Control+f")
    editor.keyboard.type("AYAA")
    editor.fill("#find-replacement", "$&")
    expect(editor.locator("#find-count")).to_have_text("2")
    editor.get_by_role("button", name="Replace all").click()
    wait_until_saved(editor)
    assert list_texts(recording) == [text.replace("ayaa", "$&") for text in TEXTS]

    editor.click("#history-tab")
    editor.get_by_role("button", name="Restore").click()
    expect(editor.locator(".segment p")).to_have_text(TEXTS)


def test_selected_words_are_redacted_and_a_chapter_is_added(editor, recording):
    editor.click("#redactions-tab")
    expect(editor.locator("#redaction-start")).to_be_visible()
    editor.focus("#segment-text")
    press_keys(editor, "Shift+Control+ArrowRight")
    expect(editor.locator("#redaction-end")).to_have_value("0:00.60")
    editor.get_by_role("button", name="Redact", exact=True).click()
    expect(editor.locator(".withheld")).to_have_text(["bisha"])
    assert list_texts(recording)[0] == "magaalada ayaa"

    editor.locator(".segment p").nth(1).click()
    editor.click("#chapters-tab")
    editor.fill("#chapter-title", "Roobka")
    press_keys(editor, "Enter")
    expect(editor.locator("#chapters-panel li")).to_contain_text("Roobka")
    assert recording.chapters.get().start == 3


def test_a_recording_without_a_transcript_is_typed_segment_by_segment(page, log_in):
    recording = attach_audio(create_recording(transcript_status=TranscriptStatus.NO_MODEL, language="aa"), 30)
    log_in(page)
    open_editor(page, recording)
    page.keyboard.type("inik\n\nnammay\n")
    wait_until_saved(page)

    expected = [(0, "inik", "aa"), (16, "nammay", "aa")]
    assert [
        (passage.start, passage.text, passage.language) for passage in list_passages(recording)
    ] == expected


@pytest.mark.parametrize(("prefix", "color_scheme"), [("", "light"), ("/ar", "dark")])
def test_the_curation_pages_are_accessible(open_page, log_in, recording, prefix, color_scheme):
    page = open_page(color_scheme=color_scheme)
    correct_passage(list_passages(recording)[2], "geel iyo ido", log_in(page), speaker="Cali")
    create_suggestion(recording, 3, "roob baa ka da'ay", "Faallo")
    judge_hit(recording, "geel", 6, 6.3, is_correct=True)
    save_vocabulary_entry("so", "Jabuuti", ["Djibouti", "جيبوتي"])
    QueryStatistic.objects.create(text="roob", search_count=3, result_count=1, last_search_date="2020-01-01")
    drain_outbox()

    open_editor(page, recording, prefix)
    assert page.evaluate("document.dir") == ("rtl" if prefix else "ltr")
    assert_accessible(page)
    for name in ("find", "history", "chapters", "redactions"):
        page.click(f"#{name}-tab")
        expect(page.locator(f"#{name}-panel form").first).to_be_visible()
        assert_accessible(page)
    for path in ("review/", "review/suggestions/", "review/hits/", "review/judgments/", "vocabulary/"):
        page.goto(f"{prefix}/staff/{path}")
        expect(page.locator(".review-entry, tbody tr").first).to_be_visible()
        assert_accessible(page)
