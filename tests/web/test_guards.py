import os
import socket
import subprocess
import sys

import pytest
from fastapi.testclient import TestClient

from sensedex.web import limits
from sensedex.web.app import create_app

TEXT = {"text": "the bank"}


def test_it_listens_on_loopback_by_default(sample):
    assert sample.address.startswith("http://127.0.0.1:")


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8000", 200),
        ("LOCALHOST", 200),
        ("[::1]:8000", 200),
        ("other.example", 400),
        ("127.0.0.1.other.example", 400),
        ("localhost:80@other.example", 400),
        ("192.0.2.7", 400),
        ("", 400),
    ],
)
def test_foreign_host_headers_are_refused(sample, host, status):
    for path in ("/", "/api/stats", "/static/workbench.css"):
        assert sample.get(path, headers={"Host": host}).status_code == status


def test_a_shared_server_takes_numbers_and_its_own_name_but_no_other(sample_index):
    client = TestClient(create_app(sample_index.path, host="0.0.0.0"))
    hosts = {"192.0.2.7:8000": 200, socket.gethostname(): 200, "other.example": 400}
    assert {host: client.get("/", headers={"Host": host}).status_code for host in hosts} == hosts


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_cross_site_posts_are_refused(sample, headers):
    assert sample.post("/api/tag", json=TEXT, headers=headers).status_code == 403
    assert sample.post("/tag", data=TEXT, headers=headers).status_code == 403
    assert sample.post("/evaluate", data={"model": "mfs"}, headers=headers).status_code == 403


def test_other_sites_may_link_to_a_page_but_not_embed_it(sample):
    for use, status in {"document": 200, "image": 403, "iframe": 403}.items():
        headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": use}
        assert sample.get("/word?q=bank", headers=headers).status_code == status


@pytest.mark.parametrize("path", ["/", "/nowhere", "/api/stats", "/static/icon.svg"])
def test_every_answer_has_a_strict_policy(sample, path):
    policy = sample.get(path).headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'")
    assert not any(loose in policy for loose in ("unsafe", "*", "http", "data:"))


@pytest.mark.parametrize("path", ["/docs", "/redoc", "/static/%2e%2e/app.py"])
def test_nothing_else_is_served(sample, path):
    assert sample.get(path).status_code == 404


@pytest.mark.parametrize(
    "model",
    ["this.Model", "sensedex.vectors.models.cosine.Pmi", "ri:dimensions=9", "blend:encoder=x"],
)
def test_a_request_may_only_name_a_model(sample, model):
    for answer in (
        sample.post("/api/tag", json={**TEXT, "model": model}),
        sample.get("/tag", params={**TEXT, "model": model}),
        sample.post("/evaluate", data={"model": model}),
    ):
        assert answer.status_code == 400
        assert "choose from blend" in answer.text


def test_a_request_gives_no_settings_and_no_paths(sample, sample_test):
    assert sample.post("/api/tag", json={**TEXT, "encoder": "small"}).status_code == 422
    form = {"model": "mfs", "on": "file", "test": str(sample_test)}
    assert sample.post("/evaluate", data=form).status_code == 422


def test_limits_are_enforced(sample):
    def status(method, path, **how):
        answer = sample.request(method, path, **how)
        assert "error" in answer.json() if path.startswith("/api") else answer.text
        return answer.status_code

    assert status("GET", "/tag", params={"text": "a" * limits.ADDRESS}) == 414
    assert status("GET", "/concordance", params={"q": "a" * (limits.QUERY + 1)}) == 422
    assert status("GET", "/api/search", params={"query": "a", "sense": "a" * 1001}) == 422
    assert status("GET", "/api/stats", params={"limit": limits.RECORDS + 1}) == 422
    assert status("POST", "/tag", data={"text": "a" * (limits.PAGE_TEXT + 1)}) == 413
    assert status("POST", "/api/tag", json={"text": "a" * (limits.API_TEXT + 1)}) == 422
    assert status("POST", "/api/tag", json={"text": "a" * limits.BODY}) == 413
    assert status("POST", "/api/tag", content=iter([b" " * limits.BODY, b"{}"])) == 413
    assert status("POST", "/evaluate", files={"test": bytes(limits.UPLOAD)}) == 413
    assert status("POST", "/evaluate", data={"model": "mfs", "folds": limits.FOLDS + 1}) == 422


def test_the_limits_are_stated(sample):
    stated = sample.get("/api").text
    for most in (limits.BODY, limits.UPLOAD, limits.API_TEXT, limits.PAGE_TEXT, limits.RECORDS):
        assert f">{most:,}<" in stated


def test_a_port_in_use_is_one_line(sample, cli):
    result = cli("serve", sample.index.path, "--port", sample.base_url.port)
    assert result.status == 1
    assert "choose another --port" in result.err


def test_a_missing_extra_gives_the_install_command(sample_index):
    program = (
        "import sys; sys.modules['fastapi'] = None; from sensedex.cli.main import main; main()"
    )
    command = [sys.executable, "-c", program, "serve", os.fspath(sample_index.path)]
    assert 'pip install ".[web]"' in subprocess.run(command, capture_output=True, text=True).stderr
