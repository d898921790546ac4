import os

import pytest


def missing(part):
    """A bare machine may lack a part. CI installs them all, so there it is a failure."""
    if os.environ.get("CI"):
        pytest.fail(f"{part} is missing")
    pytest.skip(f"{part} is not installed")
