"""The `raadi search` command."""

import json

import click

from portal.bootstrap import open_archive
from search.errors import BackendError
from search.request import (
    DEFAULT_HIT_LIMIT,
    DEFAULT_LIMIT,
    MAX_HIT_LIMIT,
    MAX_LIMIT,
    SearchRequest,
    SortOrder,
)
from search.results import Hit, SearchResponse, serialize_response


# Unknown options are query words, so that `raadi search roob -abaar` works.
@click.command("search", context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("query", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print the JSON of GET /api/v1/search/.")
@click.option(
    "--limit", type=click.IntRange(1, MAX_LIMIT), default=DEFAULT_LIMIT, help="Recordings to print."
)
@click.option(
    "--hit-limit",
    type=click.IntRange(1, MAX_HIT_LIMIT),
    default=DEFAULT_HIT_LIMIT,
    help="Hits per recording.",
)
@click.option("--sort", type=click.Choice([order.value for order in SortOrder]), default="relevance")
@click.option("--min-confidence", type=click.FloatRange(0, 1), help="Replace the default threshold.")
@click.option("--operator", type=click.Choice(["and", "or"]), default="and", help="How words are combined.")
def search_command(
    query: tuple[str, ...],
    as_json: bool,
    limit: int,
    hit_limit: int,
    sort: str,
    min_confidence: float | None,
    operator: str,
) -> None:
    """Search the archive, private recordings included.

    QUERY takes words, "phrases", OR, -exclusion, prefix*, "a b"~N, title:, speaker: and collection:.
    """
    for word in query:
        if word.startswith("--"):
            raise click.NoSuchOption(word)
    open_archive()
    from ingest.access import OPERATOR
    from ingest.retrieval.indexing import drain_outbox, is_index_current
    from ingest.retrieval.searching import search_archive

    request = SearchRequest(
        " ".join(query),
        sort=SortOrder(sort),
        limit=limit,
        hit_limit=hit_limit,
        min_confidence=min_confidence,
        require_all_terms=operator == "and",
    )
    try:
        if not is_index_current():
            click.echo("Updating the search index...", err=True)
        drain_outbox(wait=False)
        response = search_archive(request, OPERATOR)
    except BackendError as error:
        raise click.ClickException(error.describe_for_operator()) from error
    if as_json:
        click.echo(json.dumps(serialize_response(response), ensure_ascii=False, indent=2))
    else:
        print_response(response)


def print_response(response: SearchResponse) -> None:
    for result in response.results:
        click.echo(
            f"{click.style(clean_text(result.recording.title), bold=True)}  {result.recording.public_id}"
        )
        for hit in result.hits:
            click.echo(f"  {format_hit(hit)}")
        if result.hit_count > len(result.hits):
            click.echo(f"  and {result.hit_count - len(result.hits)} more (--hit-limit)")
    summary = f"{len(response.results)} of {response.count} recordings" if response.count else "No results"
    suggestion = f" Did you mean: {response.did_you_mean}" if response.did_you_mean else ""
    click.echo(f"{summary}.{suggestion}", err=True)


def format_hit(hit: Hit) -> str:
    minutes, seconds = divmod(int(hit.start), 60)
    highlight = click.style(f"[{clean_text(hit.text)}]", bold=True)
    excerpt = f"{clean_text(hit.before)}{highlight}{clean_text(hit.after)}"
    return (
        f"{minutes // 60}:{minutes % 60:02}:{seconds:02}  {hit.match_type:<8} {hit.confidence:.2f}  {excerpt}"
    )


def clean_text(text: str) -> str:
    """Replace control characters, which a terminal would interpret, with spaces."""
    return text.translate(dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], " "))
