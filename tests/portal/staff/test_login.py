import re
import time

import pytest
from click.testing import CliRunner
from django.test import Client

from ingest.models import AuditEntry, Role, User
from portal.cli import cli
from portal.staff.login import ACCOUNT_ADDRESS_LIMIT, ADDRESS_LIMIT, print_setup_link

PASSWORD = "geel-badan-1977"
NEW_PASSWORD = "roob-weyn-1985"


@pytest.fixture
def account(log_in_client):
    account = log_in_client(Role.ADMINISTRATOR, "admin").user
    account.set_password(PASSWORD)
    account.save()
    return account


def post_login(username, password, address="192.0.2.1", path="/staff/login/"):
    return Client(REMOTE_ADDR=address).post(path, {"username": username, "password": password})


def get_password_link(client, account):
    return re.search(
        r'value="http://testserver(/staff/password/[^"]+)', client.get(f"/staff/accounts/{account.pk}/").text
    )[1]


def test_setup_link_creates_one_administrator(log_in_client, client, capsys):
    print_setup_link("")
    path = capsys.readouterr().out.split()[-1]
    fields = {"username": "admin", "password1": PASSWORD, "password2": PASSWORD}

    client.post("/staff/setup/0123abcd/", fields)
    assert "too short" in client.post(path, fields | {"password1": "abc", "password2": "abc"}).text
    assert not User.objects.exists()

    assert "<h1>Dashboard</h1>" in client.post(path, fields, follow=True).text
    assert "already been used" in Client().post(path, fields | {"username": "second"}, follow=True).text
    assert list(User.objects.values_list("username", "role")) == [("admin", Role.ADMINISTRATOR)]
    print_setup_link("")
    assert capsys.readouterr().out == ""


def test_failed_logins_are_limited_per_account_and_address(account, monkeypatch):
    for _ in range(ACCOUNT_ADDRESS_LIMIT.max_count):
        assert post_login("admin", "wrong").status_code == 200

    # Django's username field strips spaces and normalizes full-width letters.
    for username in ("admin", " admin ", "ａdmin"):
        response = post_login(username, PASSWORD)
        assert response.status_code == 429
        assert 0 < int(response["Retry-After"]) <= ACCOUNT_ADDRESS_LIMIT.period
    assert "Try again in 5 minutes" in response.text
    assert post_login("admin", PASSWORD, address="192.0.2.2").status_code == 302

    later = time.time() + ACCOUNT_ADDRESS_LIMIT.period
    monkeypatch.setattr(time, "time", lambda: later)
    assert post_login("admin", PASSWORD).status_code == 302


def test_failed_logins_are_limited_across_usernames(account):
    statuses = [
        post_login(f"user{index}", "wrong").status_code for index in range(ADDRESS_LIMIT.max_count + 1)
    ]
    assert statuses == [200] * ADDRESS_LIMIT.max_count + [429]


def test_successful_logins_are_not_counted(account):
    assert {
        post_login("admin", PASSWORD).status_code for _ in range(ACCOUNT_ADDRESS_LIMIT.max_count + 1)
    } == {302}


def test_login_does_not_redirect_to_another_site(account):
    assert post_login("admin", PASSWORD, path="/staff/login/?next=//example.org/").url == "/staff/"


def test_password_link_of_a_new_account_works_once(administrator_client, client):
    administrator_client.post(
        "/staff/accounts/new/", {"username": "new", "role": "transcriber", "is_active": "on"}
    )
    link = get_password_link(administrator_client, User.objects.get(username="new"))

    form_url = client.get(link).url
    response = client.post(form_url, {"new_password1": PASSWORD, "new_password2": PASSWORD}, follow=True)

    assert "<h1>My assignments</h1>" in response.text
    assert post_login("new", PASSWORD).status_code == 302
    assert "no longer works" in Client().get(link, follow=True).text


def test_password_reset_ends_sessions_and_earlier_links(administrator_client, librarian_client):
    reset_path = f"/staff/accounts/{librarian_client.user.pk}/reset/"
    administrator_client.post(reset_path)
    first_link = get_password_link(administrator_client, librarian_client.user)
    administrator_client.post(reset_path)

    assert librarian_client.get("/staff/dashboard/").url.startswith("/staff/login/")
    assert "no longer works" in Client().get(first_link, follow=True).text


def test_deactivation_applies_to_the_next_request(administrator_client, librarian_client):
    fields = {"username": "librarian", "role": "librarian"}
    administrator_client.post(f"/staff/accounts/{librarian_client.user.pk}/", fields)

    assert librarian_client.get("/staff/dashboard/").url.startswith("/staff/login/")
    assert AuditEntry.objects.get().details["changes"] == {"is_active": [True, False]}


@pytest.mark.parametrize("fields", [{"role": "librarian", "is_active": "on"}, {"role": "administrator"}])
def test_last_administrator_is_kept(administrator_client, fields):
    path = f"/staff/accounts/{administrator_client.user.pk}/"
    response = administrator_client.post(path, fields | {"username": "administrator"})

    assert "at least one active administrator" in response.text
    assert User.objects.get().has_role(Role.ADMINISTRATOR)


def test_password_change_keeps_only_the_current_session(account):
    client, other_client = Client(), Client()
    client.force_login(account)
    other_client.force_login(account)
    fields = {"old_password": PASSWORD, "new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}

    assert client.post("/staff/password/", fields | {"old_password": "wrong"}).status_code == 200
    assert "Your password is changed" in client.post("/staff/password/", fields, follow=True).text
    assert other_client.get("/staff/dashboard/").status_code == 302
    assert post_login("admin", NEW_PASSWORD).status_code == 302


def test_password_command_recovers_a_locked_administrator(account):
    while post_login("admin", "wrong").status_code != 429:
        pass

    result = CliRunner().invoke(cli, ["password"], input=f"{NEW_PASSWORD}\n" * 2)

    assert result.exit_code == 0
    assert post_login("admin", NEW_PASSWORD).status_code == 302


@pytest.mark.parametrize(
    ("arguments", "expected"), [(["nobody"], "admin (administrator)"), ([], "too short")]
)
def test_password_command_explains_a_refusal(account, arguments, expected):
    result = CliRunner().invoke(cli, ["password", *arguments], input="abc\nabc\n")
    assert result.exit_code == 1
    assert expected in result.stderr
