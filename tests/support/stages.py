"""Marks the tests that `scripts/test` leaves to `--all`, where the mark follows from what a test takes."""

import pytest


@pytest.hookimpl(tryfirst=True)  # before `-m` chooses
def pytest_collection_modifyitems(items):
    names = {item.nodeid for item in items}
    for item in items:
        test, _, case = item.nodeid.partition("[")
        has_twin = "postgres" in case and f"{test}[{case.replace('postgres', 'sqlite', 1)}" in names
        if has_twin and "cluster" not in item.fixturenames:  # one that takes it works across the two
            item.add_marker("again")
        if "browser" in item.fixturenames:
            item.add_marker("browser")
