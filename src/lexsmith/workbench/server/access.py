"""Who may talk to the server."""

import hmac
import ipaddress
import re
import secrets
import socket
from collections.abc import Sequence
from dataclasses import dataclass, field

from lexsmith.core.errors import InputError

SHORTEST_TOKEN = 16

_HOST = re.compile(r"(?:\[(?P<address>[0-9a-f:.]+)\]|(?P<name>[a-z0-9_.-]+))(?::\d{1,5})?")


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


@dataclass(frozen=True)
class Access:
    host: str = "127.0.0.1"
    token: str | None = None
    other_names: Sequence[str] = ()
    session: str = field(default_factory=secrets.token_urlsafe, repr=False)
    """What a browser gets for the token. It ends with the server."""

    def __post_init__(self) -> None:
        if self.token is None and (self.other_names or not is_loopback(self.host)):
            option = f"--allow-host {self.other_names[0]}" if self.other_names else f'--host "{self.host}"'
            raise InputError(
                f"{option} opens the workspace to other machines, so it needs a token. "
                f"Set LEXSMITH_TOKEN to a secret of {SHORTEST_TOKEN} characters or more."
            )
        if self.token is not None and not re.fullmatch(rf"[!-~]{{{SHORTEST_TOKEN},}}", self.token):
            raise InputError(f"The token needs {SHORTEST_TOKEN} or more ASCII characters, and no spaces.")

    def knows_host(self, header: str) -> bool:
        """A page that makes its own name point here (DNS rebinding) still sends that name."""
        found = _HOST.fullmatch(header.lower())
        if found is None:
            return False
        name = found["address"] or found["name"]
        if is_loopback(name) or name in map(str.lower, self.other_names):
            return True
        own_names = (self.host.lower(), socket.gethostname().lower())
        return not is_loopback(self.host) and (_address(name) is not None or name in own_names)

    def is_token(self, offered: str) -> bool:
        return self.token is not None and _same(offered, self.token)

    def admits(self, authorization: str, cookie: str) -> bool:
        scheme, _, offered = authorization.partition(" ")
        is_bearer = scheme.lower() == "bearer" and self.is_token(offered.strip())
        return self.token is None or is_bearer or _same(cookie, self.session)


def _same(offered: str, secret: str) -> bool:
    return hmac.compare_digest(offered.encode(errors="replace"), secret.encode())
