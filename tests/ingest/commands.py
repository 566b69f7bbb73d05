"""Runs `raadi` in the test process."""

import json

from click.testing import CliRunner

from portal.cli import cli


def invoke_raadi(*arguments, expected_status=0):
    result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == expected_status, result.output
    return result


def search_archive(query):
    return json.loads(invoke_raadi("search", query, "--json").stdout)["results"]


def search_titles(query):
    return [result["recording"]["title"] for result in search_archive(query)]
