"""Runs the portal under uvicorn, beside its embedded worker."""

import asyncio
import errno
import ipaddress
import signal
import socket
from contextlib import suppress

import uvicorn
from django.conf import settings
from django.db import connection

from ingest.errors import ArchiveError
from portal.environment import format_host
from portal.progress import print_message
from portal.worker_process import WorkerSupervisor

# Seconds to wait for open responses. A paused player holds its audio response open indefinitely.
SHUTDOWN_TIMEOUT = 1


class PortalServer(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Django ends a response cleanly on a disconnect, whereas uvicorn's own timeout logs a traceback.
        asyncio.get_running_loop().call_later(SHUTDOWN_TIMEOUT, self._abort_connections)
        await super().shutdown(sockets)

    def _abort_connections(self) -> None:
        for protocol in list(self.server_state.connections):
            protocol.transport.abort()


def open_listener(host: str, port: int) -> socket.socket:
    """Bind before any slow start-up work, so that a port in use is reported at once."""
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise ArchiveError(
                f"port {port} on {host} is already in use; choose another with --port"
            ) from error
        raise ArchiveError(f"cannot listen on host={host} port={port}: {error.strerror}") from error
    # Accepted sockets inherit this. asyncio sets it only on sockets that it creates.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run_server(listener: socket.socket) -> None:
    """Serve until SIGINT or SIGTERM. The archive must be open."""
    from ingest.jobs.schedule import start_scheduled_tasks
    from portal.asgi import application
    from portal.staff.login import print_setup_link

    local_url = _configure_address(listener)
    url = f"{settings.PUBLIC_URL}/ from {local_url}" if settings.PUBLIC_URL else local_url
    _prepare_archive()
    start_scheduled_tasks()
    config = uvicorn.Config(
        application,
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        forwarded_allow_ips=settings.TRUSTED_PROXIES,
        timeout_graceful_shutdown=10 * SHUTDOWN_TIMEOUT,
    )
    # uvicorn raises the signal again once it has stopped; the default action would skip stopping the worker.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with WorkerSupervisor(), suppress(KeyboardInterrupt):
        print_message(f"Archive: {settings.RAADI_HOME}")
        if directory := settings.WATCH_DIRECTORY:
            print_message(f"Watching: {directory}" + ("" if directory.is_dir() else " (not found)"))
        print(f"Raadi is serving {url}/ (press Ctrl-C to stop)", flush=True)
        print_setup_link(settings.PUBLIC_URL or local_url)
        PortalServer(config).run([listener])


def _configure_address(listener: socket.socket) -> str:
    """Allow the bound address as a Host header, and return its URL."""
    host, port = listener.getsockname()[:2]
    if ipaddress.ip_address(host).is_unspecified:
        if not settings.PUBLIC_URL:
            print_message(
                "Notice: other machines are refused until RAADI_PUBLIC_URL is set to the address that they "
                f"use, such as http://192.168.1.20:{port}"
            )
        host = "::1" if ":" in host else "127.0.0.1"
    settings.ALLOWED_HOSTS.append(format_host(host))
    return f"http://{format_host(host)}:{port}"


def _prepare_archive() -> None:
    from ingest.jobs.job_queue import requeue_failed_jobs
    from ingest.jobs.worker import update_index
    from ingest.retrieval.searching import warm_up_search

    print_message("Preparing search...")
    requeue_failed_jobs()
    update_index()
    warm_up_search()
    connection.close()
