"""The rule is a pure function, so nothing here connects or resolves."""

import pytest

from blogagent.errors import Forbidden, Invalid
from blogagent.research.addresses import check, is_public, web_address


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "127.9.9.9", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1"),
        *("100.64.0.1", "224.0.0.1", "255.255.255.255", "::1", "::", "fe80::1", "fe80::1%eth0", "fd00::1"),
        *("fec0::1", "ff02::1", "::ffff:127.0.0.1", "::10.0.0.1", "64:ff9b::10.0.0.1", "2002:7f00:1::"),
    ],
)
def test_local_addresses_are_not_public_however_they_are_written(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800::1", "64:ff9b::93.184.216.34"])
def test_ordinary_addresses_are_public(address):
    assert is_public(address)


@pytest.mark.parametrize(
    "written",
    [
        "file:///notes.txt",
        "ftp://a.test/",
        "a.test",
        "",
        "http://",
        "http://u:p@a.test/",
        "http://a.test:99999/",
    ],
)
def test_only_plain_http_addresses_are_taken(written):
    with pytest.raises(Invalid, match="only http and https"):
        web_address(written)


def test_an_address_cannot_break_out_of_a_markdown_link():
    assert str(web_address("HTTP://A.test/a b><c?d=<e f>#g")) == "http://a.test/a%20b%3E%3Cc?d=%3Ce%20f%3E"


def test_one_private_answer_among_public_ones_refuses_the_host():
    with pytest.raises(Forbidden):
        check(web_address("https://a.test/"), ["93.184.216.34", "10.0.0.1"])


def test_the_operator_can_allow_one_host_and_port():
    check(web_address("https://wiki.test/"), ["10.0.0.1"], "other.test:80, Wiki.test:443")
    with pytest.raises(Forbidden):
        check(web_address("https://wiki.test:8443/"), ["10.0.0.1"], "wiki.test:443")
