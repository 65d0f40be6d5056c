"""Where the site listens, and the address that it gives out."""

import ipaddress
import os
import socket
import time
from http.client import HTTPConnection

from django.conf import settings

from jester.core.errors import UserError
from jester.core.models import Site


def resolve_host(host: str) -> str:
    """The web server takes no names."""
    try:
        return host if ":" in host else socket.gethostbyname(host)
    except OSError:
        raise UserError(f"Cannot listen on {host}: no address has that name.") from None


def check_port(host: str, port: int) -> None:
    """The web server shares its port willingly, so it would not notice a second site there."""
    if not 0 < port < 65536:
        raise UserError("--port must be from 1 to 65535.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for _ in range(10):  # a site that was just killed takes a moment to let go
        try:
            socket.create_server((host, port), family=family).close()
            return
        except OSError as error:
            reason = os.strerror(error.errno or 0).lower()
            time.sleep(0.1)
    raise UserError(f"Cannot use port {port} on {host}: {reason}. Choose another with --port.")


def settle_address(host: str, port: int) -> str:
    """With no address given, a site that listens beyond this machine takes the one it has there."""
    url = settings.SITE_URL
    if not url:
        ip = ipaddress.ip_address(host)
        ip = _address_on_the_network() if ip.is_unspecified else ip
        url = f"http://{ip}:{port}" if ip.version == 4 else f"http://[{ip}]:{port}"
        if not ip.is_loopback:
            os.environ["JESTER_SITE_URL"] = url  # for the processes that we start
    Site.change(address=url)
    return url


def _address_on_the_network() -> ipaddress.IPv4Address:
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        try:
            probe.connect(("192.0.2.1", 9))  # this only looks up a route: nothing is sent
            return ipaddress.IPv4Address(probe.getsockname()[0])
        except OSError:
            return ipaddress.IPv4Address("127.0.0.1")


def _local(host: str) -> str:
    return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)


def is_answering(host: str, port: int) -> bool:
    link = HTTPConnection(_local(host), port, timeout=1)
    try:
        link.request("GET", "/health/", headers={"Host": "localhost"})
        return bool(link.getresponse().status)
    except OSError:
        return False
    finally:
        link.close()
