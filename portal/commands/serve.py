"""`raadi serve`: serves the portal."""

import click

host_option = click.option("--host", default="127.0.0.1", show_default=True, help="Address to listen on.")
port_option = click.option(
    "--port", default=8000, show_default=True, type=click.IntRange(0, 65535), help="Port; 0 picks a free one."
)


@click.command("serve")
@host_option
@port_option
def serve_command(host: str, port: int) -> None:
    """Serve the portal and run its background jobs.

    To serve other machines, pass --host 0.0.0.0 and set RAADI_PUBLIC_URL to the address that visitors use.
    """
    from portal.bootstrap import open_archive
    from portal.server import open_listener, run_server

    with open_listener(host, port) as listener:
        open_archive()
        run_server(listener)
