import click

from recon.cli.output import emit, json_option, say
from recon.cli.session import open_project


@click.command()
@click.option("--add", "added", metavar="NAME", help="Print a new token for this reviewer.")
@click.option("--remove", "removed", metavar="NAME", help="Make this reviewer's token stop working.")
@json_option
def reviewers(added: str | None, removed: str | None, as_json: bool) -> None:
    """List, add or remove those who may review on a public server."""
    project = open_project()
    if removed is not None:
        project.remove_reviewer(removed)
    if added is not None:
        emit({"name": added, "token": project.add_reviewer(added)}, as_json, lambda new: say(new["token"]))
        click.echo("This token is shown once. Enter it under Sign in, or send it as a bearer token.", err=True)
    else:
        emit(project.reviewers(), as_json, lambda names: say(*names or ["There are no reviewers. Add one with --add."]))
