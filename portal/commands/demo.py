"""`raadi demo`: serves a separate archive of sample recordings."""

import os

import click

from portal.commands.serve import host_option, port_option


@click.command("demo")
@host_option
@port_option
def demo_command(host: str, port: int) -> None:
    """Serve a portal with sample recordings of synthetic speech.

    The samples are stored in RAADI_HOME/demo, apart from the archive. Those with transcripts are searchable
    at once. The others are decoded in the background, which downloads the speech encoder on first use.
    """
    from portal.bootstrap import open_archive
    from portal.demo.manifest import read_manifest
    from portal.environment import get_home_directory
    from portal.server import open_listener, run_server

    with open_listener(host, port) as listener:
        home_directory = get_home_directory()
        home_directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        os.environ["RAADI_HOME"] = str(home_directory / "demo")
        # A search cluster holds the real archive's index.
        os.environ.pop("RAADI_SEARCH_URL", None)
        os.environ["RAADI_EXAMPLE_QUERIES"] = ",".join(read_manifest().example_queries)
        open_archive()
        from portal.demo.loading import load_samples

        load_samples()
        run_server(listener)
