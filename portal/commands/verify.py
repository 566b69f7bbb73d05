"""`raadi verify`: compares the archive's files, database and search index."""

import click


@click.command("verify")
@click.option("--quick", is_flag=True, help="Compare sizes only, without reading the masters.")
@click.option("--repair", is_flag=True, help="Rebuild faulty access copies and a faulty search index.")
def verify_command(quick: bool, repair: bool) -> None:
    """Check every master's checksum, and print what is missing, altered, offline or orphaned.

    The exit status is 1 if there is any problem. No master is ever changed or deleted.
    """
    from portal.bootstrap import open_archive

    open_archive()
    from ingest.models import Master
    from ingest.preservation.verification import verify_archive
    from portal.batch import ConsoleReporter

    reporter = ConsoleReporter()
    problems = verify_archive(reporter, reads_masters=not quick, repairs=repair)
    for problem in problems:
        print(problem.outcome.value, problem.description, sep="\t")
    print(f"{Master.objects.count()} master(s) checked, {len(problems)} problem(s) found")
    if problems:
        click.echo(
            "To restore a master, ingest a good copy of it or a bag that holds it. "
            "`raadi verify --repair` rebuilds access copies and the search index.",
            err=True,
        )
    if problems or reporter.errors:
        raise SystemExit(1)
