"""Progress bars and messages on stderr."""

import sys
from collections.abc import Callable
from typing import Any, Self

from tqdm import tqdm

REDIRECTED_REFRESH_INTERVAL = 10.0  # Keeps a log file short.


def print_message(message: str) -> None:
    """Print a line on stderr without breaking a progress bar."""
    tqdm.write(message, file=sys.stderr)


class ProgressBar:
    """Appears at the first position that it is given, so that a model download can draw its own bar first."""

    def __init__(self, description: str, total: float) -> None:
        self._description = description
        self._total = total
        self._bar: tqdm[Any] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception_info: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def track_part(self, offset: float, scale: float, label: str) -> Callable[[float], None]:
        """Return a callback that moves the bar to `offset` plus `scale` times its argument."""
        return lambda progress: self._set_position(offset + scale * progress, label)

    def _set_position(self, position: float, label: str) -> None:
        position = min(position, self._total)
        if self._bar is None:
            self._bar = tqdm(
                desc=self._description,
                total=self._total or None,
                initial=position,
                postfix=label,
                bar_format="{l_bar}{bar}| {elapsed}<{remaining}{postfix}",
                mininterval=0.1 if sys.stderr.isatty() else REDIRECTED_REFRESH_INTERVAL,
                miniters=0,
                smoothing=0,
                dynamic_ncols=True,
            )
        self._bar.set_postfix_str(label, refresh=False)
        self._bar.update(max(position - self._bar.n, 0))
