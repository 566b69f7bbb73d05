"""The peer of the recognition benchmark: faster-whisper large-v3-turbo, int8, greedy, on all cores.

Prints a JSON list with one text per audio file.
"""

import json
import sys

from asr.audio import read_waveform
from asr.parallel import get_thread_count

PEER_MODEL_NAME = "whisper-large-v3-turbo"


def main() -> None:
    # ctranslate2 imports these if they are installed. A user's peer would not pay their time and memory.
    sys.modules.update(torch=None, transformers=None)
    from faster_whisper import WhisperModel

    model_directory, *audio_paths = sys.argv[1:]
    model = WhisperModel(model_directory, "cpu", compute_type="int8", cpu_threads=get_thread_count())
    texts = []
    for path in audio_paths:
        # One temperature turns off the retries, and word times are off: the peer's fastest setting.
        segments, _ = model.transcribe(read_waveform(path), language="so", beam_size=1, temperature=0.0)
        texts.append(" ".join(segment.text for segment in segments))
    print(json.dumps(texts))


if __name__ == "__main__":
    main()
