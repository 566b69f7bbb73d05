"""Runs a temporary single-node OpenSearch on the loopback interface."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import httpx

DEFAULT_PREFIX = "/var/tmp/raadi-opensearch"
STARTUP_TIMEOUT = 240


def find_free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


@contextmanager
def run_opensearch(heap_size="768m"):
    """Yield the server's URL. `.ci/install-opensearch` installs the server."""
    prefix = Path(os.environ.get("RAADI_OPENSEARCH_PREFIX", DEFAULT_PREFIX))
    home = prefix / "libexec" / "opensearch"
    if not home.is_dir():
        raise FileNotFoundError(f"no OpenSearch in {prefix}; run .ci/install-opensearch")
    with tempfile.TemporaryDirectory(prefix="raadi-opensearch-") as directory_name:
        directory, port = Path(directory_name), find_free_port()
        write_configuration(home, directory, port, heap_size)
        user = "nobody" if os.geteuid() == 0 else None  # The server refuses to run as root.
        for path in [directory, *directory.rglob("*")] if user else ():
            shutil.chown(path, user)
        environment = {
            "PATH": os.environ["PATH"],
            "OPENSEARCH_JAVA_HOME": str(prefix / "lib" / "jvm"),
            "OPENSEARCH_PATH_CONF": str(directory / "config"),
            "OPENSEARCH_TMPDIR": str(directory),
        }
        log_path = directory / "output.log"
        with log_path.open("wb") as log:
            command = [home / "bin" / "opensearch"]
            process = subprocess.Popen(
                command, cwd=directory, env=environment, user=user, stdout=log, stderr=log
            )
        try:
            url = f"http://127.0.0.1:{port}"
            wait_until_ready(url, process, log_path)
            yield url
        finally:
            process.kill()
            process.wait()


def write_configuration(home, directory, port, heap_size):
    configuration = shutil.copytree(home / "config", directory / "config")
    settings = {
        "discovery.type": "single-node",
        "network.host": "127.0.0.1",
        "http.port": port,
        "transport.port": find_free_port(),
        "cluster.routing.allocation.disk.threshold_enabled": "false",
        "path.data": directory / "data",
        "path.logs": directory / "logs",
    }
    lines = [f"{name}: {value}\n" for name, value in settings.items()]
    (configuration / "opensearch.yml").write_text("".join(lines), "utf-8")
    # The stock options write a garbage collection log into the installation, which is read-only here.
    stock_options = (configuration / "jvm.options").read_text("utf-8").splitlines()
    options = [line for line in stock_options if "logs/" not in line and not line.startswith("-Xm")]
    (configuration / "jvm.options").write_text(
        "\n".join([*options, f"-Xms{heap_size}", f"-Xmx{heap_size}"]), "utf-8"
    )


def wait_until_ready(url, process, log_path):
    deadline = time.monotonic() + STARTUP_TIMEOUT
    while process.poll() is None and time.monotonic() < deadline:
        try:
            if httpx.get(f"{url}/_cluster/health", trust_env=False).is_success:
                return
        except httpx.TransportError:
            pass
        time.sleep(0.5)
    raise RuntimeError(f"OpenSearch did not start:\n{log_path.read_text('utf-8', 'replace')[-3000:]}")
