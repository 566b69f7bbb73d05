"""`raadi token`: creates, lists and revokes API tokens."""

import click

from portal.bootstrap import open_archive


@click.group("token")
def token_command() -> None:
    """Create, list and revoke API tokens."""


@token_command.command("create")
@click.argument("username", required=False)
@click.option("--name", default="Command line", show_default=True, help="The program that will use it.")
def print_new_token(username: str | None, name: str) -> None:
    """Print a new token with the role of USERNAME, by default the only administrator."""
    open_archive()
    from ingest.administration.accounts import resolve_account
    from ingest.administration.tokens import create_token

    print(create_token(resolve_account(username), name, None))


@token_command.command("list")
def print_tokens() -> None:
    """Print each token's id, account, creation date and name."""
    open_archive()
    from ingest.administration.tokens import get_revocable_tokens

    for token in get_revocable_tokens(None):
        print(token.pk, token.user.username, token.created_at.date(), token.name, sep="\t")


@token_command.command("revoke")
@click.argument("token_id", metavar="ID", type=int)
def revoke_token_by_id(token_id: int) -> None:
    """Revoke the token that `raadi token list` shows with ID."""
    open_archive()
    from ingest.administration.tokens import get_revocable_tokens, revoke_token

    token = get_revocable_tokens(None).filter(pk=token_id).first()
    if token is None:
        raise click.ClickException(f"no token has the id {token_id}; see `raadi token list`")
    revoke_token(token, None)
    print(f"The token {token.name!r} is revoked.")
