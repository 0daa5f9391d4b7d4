"""Who may speak to the desk, and what its pages may do."""

import secrets

from flask import Flask, Response, abort, redirect, request
from werkzeug.wrappers import Response as AnyResponse

# Any port, since a desk on another machine is reached through a tunnel.
_HOSTS = ["127.0.0.1", "localhost"]
_HEADERS = {
    # Only the desk's own script runs. A document is shown from a blob, so it never learns the token.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src blob: data:; "
        "frame-src blob:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    """Admits only requests whose path begins with the token, from the desk's own pages or the address bar.

    The token is no cookie, since a browser would send that to every other port of this machine.
    """

    def __init__(self) -> None:
        self.token = secrets.token_urlsafe(24)
        # Other users can read a browser's command line, so it is given this, which works once.
        self.ticket = secrets.token_urlsafe(24)

    def protect(self, app: Flask) -> None:
        app.config.update(TRUSTED_HOSTS=_HOSTS, MAX_CONTENT_LENGTH=1 << 20)
        app.before_request(self._admit)
        app.after_request(_restrict)

    def _admit(self) -> AnyResponse | None:
        own = f"http://{request.host}"
        site = request.headers.get("Sec-Fetch-Site", "none")
        if request.headers.get("Origin", own) != own or site not in ("none", "same-origin"):
            abort(403, "The desk answers only its own pages. Paste its address into the address bar.")
        given = request.path[1:].partition("/")[0].encode()
        if secrets.compare_digest(given, self.ticket.encode()):
            self.ticket = secrets.token_urlsafe(24)
            return redirect(f"/{self.token}/")
        if not secrets.compare_digest(given, self.token.encode()):
            abort(403, "Use the address that `mutagrade mark` printed. It is new each time.")
        return None


def _restrict(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response
