import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from asr.encoder.cache import install_encoder
from asr.encoder.checkpoint import Checkpoint
from asr.encoder.graph import write_encoder_graph
from asr.encoder.session import Encoder
from asr.errors import ModelError
from asr.hub.snapshot import Part
from tests.asr.tiny_model import HIDDEN_SIZE, generate_bursts, generate_encoder_tensor


class HubHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        start, last = map(int, self.headers["Range"].removeprefix("bytes=").split("-"))
        hub = self.server
        body = hub.content[start : last + 1]
        self.send_response(206 if hub.sent_size < hub.outage_size else 503)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        body = body[: max(0, min(hub.connection_size, hub.outage_size - hub.sent_size))]
        hub.sent_size += len(body)
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """Serves a one-layer safetensors file, with unpinned bytes after the tensors."""
    tensors = {}
    write_encoder_graph(
        lambda name: tensors.setdefault(name, generate_encoder_tensor(name)), 1, tmp_path / "a.onnx"
    )
    header, data = {}, b""
    for name, tensor in sorted(tensors.items()):
        header[name] = {"shape": tensor.shape, "data_offsets": [len(data), len(data) + tensor.nbytes]}
        data += tensor.tobytes()
    header_bytes = json.dumps(header).encode()
    content = len(header_bytes).to_bytes(8, "little") + header_bytes + data
    data_start = len(content) - len(data)
    boundary = data_start + header["feature_projection.layer_norm.bias"]["data_offsets"][0]
    ranges = [
        ("header", 0, data_start),
        ("encoder.layers.0", data_start, boundary),
        ("feature_projection", boundary, len(content)),
    ]
    parts = tuple(
        Part(name, start, end, hashlib.sha256(content[start:end]).hexdigest()) for name, start, end in ranges
    )

    with HTTPServer(("127.0.0.1", 0), HubHandler) as server:
        server.content, server.pinned_size = content + bytes(1000), len(content)
        server.sent_size, server.outage_size, server.connection_size = 0, 10**9, 10**9
        server.checkpoint = Checkpoint("test/encoder", "main", parts, tmp_path / "cache")
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_only_the_pinned_ranges_are_downloaded_once_and_give_the_same_encoder(hub, tmp_path, capsys):
    graph_path = install_encoder(hub.checkpoint)
    assert install_encoder(hub.checkpoint) == graph_path

    assert hub.sent_size == hub.pinned_size
    assert " MB" in capsys.readouterr().err.splitlines()[0]
    states, expected = (
        Encoder(path, [1]).encode_waveform(generate_bursts(1)) for path in (graph_path, tmp_path / "a.onnx")
    )
    assert states.shape == (49, 1, HIDDEN_SIZE)
    np.testing.assert_array_equal(states, expected)


def test_dropped_connections_resume_without_repeating_a_byte(hub):
    hub.connection_size = 20_000

    assert install_encoder(hub.checkpoint).exists()
    assert hub.sent_size == hub.pinned_size


def test_an_outage_gives_instructions_and_the_next_run_resumes(hub):
    hub.outage_size = 30_000
    with pytest.raises(ModelError, match=r"status 503.*raadi model download"):
        install_encoder(hub.checkpoint)

    hub.outage_size = 10**9
    assert install_encoder(hub.checkpoint).exists()
    assert hub.sent_size == hub.pinned_size


def test_altered_tensors_are_refused_and_not_kept(hub):
    content = hub.content
    hub.content = content[:20_000] + bytes(100) + content[20_100:]
    with pytest.raises(ModelError, match=r"encoder\.layers\.0 has SHA-256"):
        install_encoder(hub.checkpoint)

    hub.content = content
    assert install_encoder(hub.checkpoint).exists()
