"""Where a batch sends its messages and progress: a terminal, or a job's row."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from asr.errors import SpeechError
from ingest.errors import ArchiveError
from ingest.jobs.context import JobContext

StageCallback = Callable[[float, str], None]  # Receives the position in the stage, and the current item.


class Reporter:
    """Collects the messages. Subclasses also show them."""

    def __init__(self) -> None:
        self.errors: list[str] = []
        self.notices: list[str] = []

    def report_error(self, message: str) -> None:
        self.errors.append(message)

    def report_notice(self, message: str) -> None:
        self.notices.append(message)

    def report_result(self, line: str) -> None:
        self.notices.append(line)

    @contextmanager
    def track_stage(self, label: str, total: float) -> Iterator[StageCallback]:
        yield lambda position, item: None

    @contextmanager
    def isolate_errors(self, subject: object) -> Iterator[None]:
        """Report an error that concerns one item, so that the batch continues with the next."""
        try:
            yield
        except (SpeechError, ArchiveError) as error:
            self.report_error(str(error))
        except OSError as error:
            self.report_error(f"{subject}: {error}")


class JobReporter(Reporter):
    MAX_LINE_COUNT = 500

    def __init__(self, context: JobContext) -> None:
        super().__init__()
        self._context = context

    @contextmanager
    def track_stage(self, label: str, total: float) -> Iterator[StageCallback]:
        yield lambda position, item: self._context.report_progress(position, total)

    def conclude_job(self, hidden_prefix: str = "") -> str:
        """Return the notices as the job's result, or raise the errors. Paths lose `hidden_prefix`."""

        def join_lines(lines: list[str]) -> str:
            omitted_count = len(lines) - self.MAX_LINE_COUNT
            ending = [f"and {omitted_count} more"] if omitted_count > 0 else []
            return "\n".join(lines[: self.MAX_LINE_COUNT] + ending).replace(hidden_prefix, "")

        self._context.job.result = join_lines(self.notices)
        if self.errors:
            raise ArchiveError(join_lines(self.errors))
        return self._context.job.result
