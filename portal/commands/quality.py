"""`raadi quality`: prints the quality reports of recordings."""

import json

import click


@click.command("quality")
@click.argument("references", metavar="[RECORDING]...", nargs=-1)
@click.option("--json", "is_json", is_flag=True, help="Print JSON.")
def quality_command(references: tuple[str, ...], is_json: bool) -> None:
    """Print the faults that were found in each file of the recordings, or of the whole archive.

    RECORDING is an id, the URL of a page, or a source file. Times are those in the file.
    """
    from portal.bootstrap import open_archive

    open_archive()
    from ingest.administration.publishing import resolve_recording
    from ingest.models import Master
    from ingest.quality.summary import serialize_report
    from portal.durations import format_clock_time

    masters = Master.objects.filter(recording__deleted_at=None).select_related("recording")
    if references:
        masters = masters.filter(recording__in=list(map(resolve_recording, references)))
    masters = masters.order_by("recording", "first_frame")
    if is_json:
        click.echo(json.dumps({"files": list(map(serialize_report, masters))}, ensure_ascii=False))
        return
    for master in masters:
        loudness = "silent" if master.loudness is None else f"{master.loudness:.1f} LUFS"
        facts = [format_clock_time(master.duration), f"{master.sample_rate} Hz", f"{master.channel_count} ch"]
        facts += [loudness, "offline"] if master.is_offline else [loudness]
        click.echo(f"{master.recording.public_id}\t{master.original_name}\t{', '.join(facts)}")
        for finding in master.list_findings():
            times = f"{format_clock_time(finding.start)}-{format_clock_time(finding.end)}"
            click.echo(f"  {times:<16}{finding.label}" + (f": {finding.detail}" if finding.detail else ""))
        if not master.findings:
            click.echo("  No fault was found.")
