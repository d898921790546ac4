"""Ports for servers that must be told theirs before they start."""

import socket
import weakref


def reserve_port(owner):
    """A port that the system gives to nobody else while `owner` lives, also when its server is down.

    A server can listen on it, since the socket that holds it allows reuse and never listens itself.
    """
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("", 0))  # BSD shares a port only between different addresses
    weakref.finalize(owner, holder.close)
    return holder.getsockname()[1]
