"""A request from the web server, described as WSGI describes it."""

import io
import sys
from typing import Any

from django.conf import settings

Environ = dict[str, Any]


def environ_of(scope: Any) -> Environ:
    host, _, port = scope.server.rpartition(":")
    path = scope.path
    if path.startswith(f"{settings.BASE_PATH}/"):
        path = path.removeprefix(settings.BASE_PATH)
    environ = {
        "REQUEST_METHOD": scope.method,
        "PATH_INFO": path.encode().decode("latin-1"),
        "QUERY_STRING": scope.query_string,
        "REMOTE_ADDR": scope.client.rpartition(":")[0].strip("[]"),
        "SERVER_NAME": host,
        "SERVER_PORT": port,
        "wsgi.url_scheme": scope.scheme,
        "wsgi.errors": sys.stderr,
        "wsgi.input": io.BytesIO(),
    }
    for name, value in scope.headers.items():
        if "_" in name:  # it would pass for its namesake with dashes, which a proxy vouches for
            continue
        key = name.upper().replace("-", "_")
        key = key if key in ("CONTENT_TYPE", "CONTENT_LENGTH") else f"HTTP_{key}"
        joiner = "; " if key == "HTTP_COOKIE" else ","
        environ[key] = f"{environ[key]}{joiner}{value}" if key in environ else value
    return environ
