import socket

import pytest

from tests.support.ports import reserve_port


class Owner:
    pass


def test_a_reserved_port_is_given_to_nobody_else():
    owner = Owner()
    reserved = {reserve_port(owner) for _ in range(100)}
    assert len(reserved) == 100
    for _ in range(2000):
        with socket.create_server(("127.0.0.1", 0)) as other:
            assert other.getsockname()[1] not in reserved


def test_a_server_can_come_and_go_on_a_reserved_port():
    owner = Owner()
    address = "127.0.0.1", reserve_port(owner)
    for _ in range(2):
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(address)
        with socket.create_server(address), socket.create_connection(address) as client:
            assert client.getpeername() == address
