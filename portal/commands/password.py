"""`raadi password`: sets the password of a staff account."""

import click


@click.command("password")
@click.argument("username", required=False)
def password_command(username: str | None) -> None:
    """Ask for a new password for USERNAME, by default the only administrator.

    The account's sessions end, and logins that were refused after too many failures are allowed again.
    """
    from portal.bootstrap import open_archive

    open_archive()
    from django.contrib.auth.password_validation import validate_password
    from django.core.exceptions import ValidationError

    from ingest.administration.accounts import resolve_account, set_password
    from portal.rate_limiting import clear_rate_limits

    account = resolve_account(username)
    prompt = f"New password for {account.username}"
    password = click.prompt(prompt, hide_input=True, confirmation_prompt=True, err=True)
    try:
        validate_password(password, account)
    except ValidationError as error:
        raise click.ClickException(" ".join(error.messages)) from error
    set_password(account, password, None)
    clear_rate_limits()
    print(f"The password of {account.username} is changed.")
