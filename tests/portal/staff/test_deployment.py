"""Logs in to a real `raadi serve`, set up for a LAN and behind a TLS proxy. Every socket is on loopback."""

import http.client
import re
import ssl
import threading
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
import trustme

from portal.staff.login import ACCOUNT_ADDRESS_LIMIT
from tests.portal.processes import serve_portal

PASSWORD = "geel-badan-1977"
EXPECTED_STATUSES = [200] * ACCOUNT_ADDRESS_LIMIT.max_count + [429]


class ProxyHandler(BaseHTTPRequestHandler):
    """Appends the client's address to X-Forwarded-For, like nginx's $proxy_add_x_forwarded_for."""

    def forward_request(self):
        addresses = [*self.headers.get_all("X-Forwarded-For", []), self.server.reported_address]
        headers = dict(self.headers) | {"X-Forwarded-For": ", ".join(addresses), "X-Forwarded-Proto": "https"}
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        with closing(http.client.HTTPConnection(self.server.upstream)) as connection:
            connection.request(self.command, self.path, body, headers)
            response = connection.getresponse()
            self.send_response_only(response.status)
            for name, value in response.getheaders():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(response.read())

    do_GET = do_POST = forward_request  # noqa: N815


@contextmanager
def run_tls_proxy(upstream_url, authority):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    with HTTPServer(("127.0.0.1", 0), ProxyHandler) as proxy:
        proxy.socket = context.wrap_socket(proxy.socket, server_side=True)
        proxy.upstream = upstream_url.removeprefix("http://")
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()


def create_client(url, public_url, **options):
    """Connects to `url`, with the headers of a browser that opened `public_url`."""
    headers = {"Host": public_url.partition("://")[2], "Origin": public_url}
    return httpx.Client(base_url=url, headers=headers, trust_env=False, timeout=60, **options)


def post_form(client, path, fields, headers=None):
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', client.get(path).text)[1]
    return client.post(path, data=fields | {"csrfmiddlewaretoken": token}, headers=headers)


def post_login(client, password, headers=None):
    return post_form(client, "/staff/login/", {"username": "admin", "password": password}, headers)


def set_up_and_log_in(client, process, public_url):
    """Return the Set-Cookie header of the session."""
    setup_url = process.stdout.readline().split()[-1]
    assert setup_url.startswith(f"{public_url}/staff/setup/")
    fields = {"username": "admin", "password1": PASSWORD, "password2": PASSWORD}
    assert post_form(client, setup_url.removeprefix(public_url), fields).status_code == 302
    client.cookies.clear()
    assert post_login(client, PASSWORD, {"Origin": "https://other.example"}).status_code == 403
    response = post_login(client, PASSWORD)
    assert client.get("/staff/dashboard/").status_code == 200
    return next(value for value in response.headers.get_list("Set-Cookie") if value.startswith("sessionid"))


def fail_logins_with_changing_headers(client):
    addresses = (f"198.51.100.{index}" for index in range(len(EXPECTED_STATUSES)))
    return [post_login(client, "wrong", {"X-Forwarded-For": address}).status_code for address in addresses]


def test_login_over_the_lan_setting(tmp_path, monkeypatch):
    public_url = "http://192.168.1.20:8000"
    monkeypatch.setenv("RAADI_PUBLIC_URL", public_url)
    with serve_portal(tmp_path) as (process, url), create_client(url, public_url) as client:
        cookie = set_up_and_log_in(client, process, public_url)

        assert "HttpOnly" in cookie
        assert "Secure" not in cookie
        assert fail_logins_with_changing_headers(client) == EXPECTED_STATUSES


def test_login_behind_a_tls_proxy(tmp_path, monkeypatch):
    public_url = "https://archive.example.org"
    monkeypatch.setenv("RAADI_PUBLIC_URL", public_url)
    authority, context = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(context)
    with (
        serve_portal(tmp_path) as (process, url),
        run_tls_proxy(url, authority) as proxy,
        create_client(f"https://127.0.0.1:{proxy.server_port}", public_url, verify=context) as client,
    ):
        proxy.reported_address = "203.0.113.1"
        cookie = set_up_and_log_in(client, process, public_url)

        assert {"Secure", "HttpOnly", "SameSite=Lax"} <= set(cookie.split("; "))
        assert all(item.secure for item in client.cookies.jar)
        assert fail_logins_with_changing_headers(client) == EXPECTED_STATUSES
        proxy.reported_address = "203.0.113.2"
        assert post_login(client, PASSWORD).status_code == 302
