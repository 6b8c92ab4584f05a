"""Admit only those who have the token, and limit what the site's pages may do."""

import hashlib
import hmac

from flask import Flask, Response, abort, request

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; "
        "style-src-attr 'unsafe-inline'; "  # the few that rendering/cleaning.py lets through
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
}
NO_TOKEN = "Open the link that `fairlab mark` printed. It prints a new one each time it starts."


def guard(app: Flask, token: str) -> None:
    def cookie() -> str:
        """Return a name for each port: cookies ignore ports, and a TA may have two units open."""
        return f"fairlab-{hashlib.sha256(request.host.encode()).hexdigest()[:8]}"

    def is_token(text: str) -> bool:
        return hmac.compare_digest(text.encode(errors="replace"), token.encode())

    @app.before_request
    def check() -> None:
        if request.path == "/static/site.css":  # the page that asks for the token uses it
            return
        if not any(
            map(is_token, [request.args.get("token", ""), request.cookies.get(cookie(), "")])
        ):
            abort(403, NO_TOKEN)
        if request.method not in ("GET", "HEAD") and not _is_from_our_page():
            abort(403, "Only the site's own pages may change anything.")

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(HEADERS)
        if is_token(request.args.get("token", "")):
            response.set_cookie(cookie(), token, httponly=True, samesite="Lax")
        return response


def _is_from_our_page() -> bool:
    """Return True for JSON from our origin. Another's would need a consent that we never give."""
    origin = request.headers.get("Origin", request.host_url)
    return request.is_json and origin.partition("://")[2].rstrip("/") == request.host
