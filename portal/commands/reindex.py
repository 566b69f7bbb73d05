"""The `raadi reindex` command."""

import click
from tqdm import tqdm

from portal.bootstrap import open_archive
from search.errors import BackendError


@click.command("reindex")
def reindex_command() -> None:
    """Rebuild the search index from the database. Search and ingest continue meanwhile."""
    open_archive()
    from ingest.retrieval.indexing import rebuild_index

    with tqdm(desc="Indexing", unit="recording", disable=None) as progress_bar:

        def update_progress(indexed_count: int, total_count: int) -> None:
            progress_bar.total = total_count
            progress_bar.update(indexed_count - progress_bar.n)

        try:
            recording_count = rebuild_index(update_progress)
        except BackendError as error:
            raise click.ClickException(error.describe_for_operator()) from error
    click.echo(f"Indexed {recording_count} recording{'' if recording_count == 1 else 's'}.")
