"""What every request must pass before a page sees it, and the headers of every answer."""

import ipaddress
import re
import socket

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from . import limits

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
        "connect-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_HOST = re.compile(r"(?:([\w.-]+)|\[([0-9a-f:.]+)])(?::[0-9]{1,5})?")
_LOOPBACK = {"localhost", "127.0.0.1", "::1"}


class Guards:
    """Keeps other sites' pages from using the workbench through the user's browser."""

    def __init__(self, app: ASGIApp, host: str) -> None:
        self._app = app
        self._shared = not is_loopback(host)
        self._names = _LOOPBACK | {host.lower()}
        if self._shared:
            self._names.add(socket.gethostname().lower())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        most = limits.UPLOAD if scope["path"] == "/evaluate" else limits.BODY
        try:
            self._check(scope, Headers(scope=scope), most)
        except HTTPException as refusal:
            answer = (
                JSONResponse({"error": refusal.detail}, refusal.status_code)
                if scope["path"].startswith("/api/")
                else PlainTextResponse(refusal.detail, refusal.status_code)
            )
            return await answer(scope, receive, send_with_headers)
        return await self._app(scope, _bounded(receive, most), send_with_headers)

    def _check(self, scope: Scope, headers: Headers, most: int) -> None:
        host = headers.get("host", "").lower()
        if not self._is_ours(host):
            raise HTTPException(400, "unknown Host; use the address that sensedex serve printed")
        origin = headers.get("origin", f"http://{host}").lower().partition("://")[2]
        foreign = origin != host or headers.get("sec-fetch-site") in ("cross-site", "same-site")
        followed_link = scope["method"] == "GET" and headers.get("sec-fetch-dest") == "document"
        if foreign and not followed_link:
            raise HTTPException(403, "requests from other sites' pages are refused")
        if len(scope["path"]) + len(scope["query_string"]) > limits.ADDRESS:
            raise HTTPException(414, f"an address may have at most {limits.ADDRESS:,} bytes")
        length = headers.get("content-length", "")
        if length.isdecimal() and (len(length) > 18 or int(length) > most):
            raise _too_large(most)

    def _is_ours(self, host: str) -> bool:
        found = _HOST.fullmatch(host)
        name = (found[1] or found[2]) if found else ""
        # DNS rebinding needs a name, so whatever number reached this machine is one of its own.
        return bool(name) and (name in self._names or (self._shared and _address(name) is not None))


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def _bounded(receive: Receive, most: int) -> Receive:
    """A body sent in chunks declares no length, so it is counted as it comes."""
    size = 0

    async def counted() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > most:
            raise _too_large(most)
        return message

    return counted


def _too_large(most: int) -> HTTPException:
    return HTTPException(413, f"this request may have at most {most // 2**20} MB")
