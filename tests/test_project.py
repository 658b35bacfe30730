"""The package and its manual agree with the code."""

import re
import shlex
import tomllib

import pytest

from recon import Project
from recon.cli import COMMANDS, main
from tests.results import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_every_package_is_listed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = (
        path.parent for top in ("recon", "loaders", "queries", "shapes") for path in (ROOT / top).rglob("__init__.py")
    )
    assert set(listed) == {
        "recon." * (parts[0] != "recon") + ".".join(parts)
        for folder in folders
        if (parts := folder.relative_to(ROOT).parts)
    }


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_and_option_is_documented(name):
    manual = (ROOT / "docs/commands.md").read_text()
    row = next(line for line in manual.splitlines() if line.startswith(f"| `{name}"))
    options = (option for parameter in main.get_command(None, name).params for option in parameter.opts)
    assert not [option for option in options if option.startswith("--") and option != "--json" and option not in row]


def test_every_method_is_documented():
    manual = (ROOT / "docs/python.md").read_text()
    assert not [name for name in vars(Project) if not name.startswith("_") and f"`{name}(" not in manual]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_of_a_page_lead_somewhere_and_its_examples_run(page, family, recon):
    text = page.read_text()
    assert all((page.parent / target).exists() for target in re.findall(r"\]\((?!http|#)([^)#]+)", text))
    for command in re.findall(r"^\$ recon (.*)", text, re.MULTILINE):
        recon(*shlex.split(command))
    for program in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(program, {})
