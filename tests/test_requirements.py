import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from blogagent.providers.embedded.missing import EMBEDDED_LIBRARIES

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
BOTH = {*EMBEDDED_LIBRARIES, "onnxruntime"}


def mac(darwin, machine):
    version = f"Darwin Kernel Version {darwin}.6.0: Mon Jun 24 00:56:10 PDT 2024"
    return {"sys_platform": "darwin", "platform_machine": machine, "platform_version": version}


LINUX = {"sys_platform": "linux", "platform_machine": "x86_64", "platform_version": "#1 SMP Debian 6.1.99-1"}


@pytest.mark.parametrize(
    ("python", "system", "wanted"),
    [
        ("3.14", LINUX, BOTH),
        ("3.15", LINUX, {"xllamacpp"}),
        ("3.14", mac(23, "arm64"), BOTH),
        ("3.14", mac(22, "arm64"), {"xllamacpp"}),
        ("3.14", mac(24, "x86_64"), {"xllamacpp"}),
        ("3.13", mac(22, "x86_64"), BOTH),
        ("3.12", mac(21, "x86_64"), set()),
        ("3.12", mac(20, "arm64"), set()),
    ],
)
def test_the_embedded_models_libraries_are_required_only_where_they_have_wheels(python, system, wanted):
    environment = {**system, "python_version": python}
    required = map(Requirement, PROJECT["dependencies"])
    assert {r.name for r in required if r.name in BOTH and r.marker.evaluate(environment)} == wanted
