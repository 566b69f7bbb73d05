from asr.acoustic_model import AcousticScores
from asr.recognizer import load_recognizer
from asr.training.root_recipe import build_root_model
from asr.voice_activity import SpeechWindow
from tests.asr.decoder.posteriors import spell_log_probs
from tests.asr.tiny_model import generate_bursts


def test_the_root_decoder_spells_a_word_that_its_text_lacks(tiny_model, tmp_path):
    texts = {
        "hornmt.txt": "dadka ayaa birta arkay",
        "ntrex.txt": "dadka ayaa birta arkay maanta",
        "tico19.txt": "",
    }
    (tmp_path / "somali").mkdir()
    for filename, text in (texts | {"wikipedia.jsonl": ""}).items():
        (tmp_path / "somali" / filename).write_text(text)
    build_root_model(tmp_path, tmp_path / "roots")
    recognizer = load_recognizer("so", tmp_path / "roots")

    segment = recognizer.build_segment(
        SpeechWindow(0, generate_bursts(1)), AcousticScores(spell_log_probs("birka"))
    )

    assert segment.text == "bir ka"
