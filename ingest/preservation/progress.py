"""Reports the progress of a stage that reads many files."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ingest.reporting import Reporter


@contextmanager
def track_bytes(reporter: Reporter, label: str, total_size: int) -> Iterator[Callable[[int], None]]:
    """Yield a callback that receives the size of each block that was read."""
    position = 0
    with reporter.track_stage(label, total_size) as report_position:

        def add_block(byte_count: int) -> None:
            nonlocal position
            position += byte_count
            report_position(position, "")

        yield add_block
