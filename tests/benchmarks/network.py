"""A network namespace with only loopback, for a rival that cannot be told where to listen."""

import fcntl
import os
import socket
import struct

from support.tools.console import DevError

# A user namespace lets a developer who is not root make the other. PostgreSQL must not seem to run as root in it.
UNSHARE = ("unshare", "--net", *(() if os.geteuid() == 0 else ("--map-current-user", "--keep-caps")))

_LOOPBACK = "lo"
# These are `struct ifreq` with its flags, SIOCGIFFLAGS, SIOCSIFFLAGS and IFF_UP.
_INTERFACE = struct.Struct("16sH22x")
_GET_FLAGS, _SET_FLAGS = 0x8913, 0x8914
_UP = 1


def _control(request: int, interface: str, flags: int = 0) -> int:
    with socket.socket() as handle:
        return int(_INTERFACE.unpack(fcntl.ioctl(handle, request, _INTERFACE.pack(interface.encode(), flags)))[1])


def require_isolation() -> None:
    for _, name in socket.if_nameindex():
        if name != _LOOPBACK and _control(_GET_FLAGS, name) & _UP:
            raise DevError(f"the interface {name} is up, so this process is not in a network namespace of its own")


def start_loopback() -> None:
    """A new namespace has it, but down."""
    require_isolation()
    _control(_SET_FLAGS, _LOOPBACK, _control(_GET_FLAGS, _LOOPBACK) | _UP)
