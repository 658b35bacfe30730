import pytest
from click.testing import CliRunner

from recon.cli import main
from recon.cli.output import counted


@pytest.mark.parametrize(
    ("things", "one"),
    [
        ("disputed parents", "disputed parent"),
        ("persons of family trees", "person of family trees"),
        ("nameless", "nameless"),
        ("sdo:knows", "sdo:knows"),
    ],
)
def test_one_thing_is_no_plural(things, one):
    assert (counted({things: 1}), counted({things: 1000})) == (f"1 {one}", f"1,000 {things}")


def test_the_help_cuts_no_command_short():
    commands = CliRunner().invoke(main, ["--help"], terminal_width=78).output.partition("Commands:")[2]
    assert "withdraw" in commands and "..." not in commands
