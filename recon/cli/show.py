import click

from recon.cli.output import emit, json_option, say, table
from recon.cli.session import open_project
from recon.years import life_years
lazy from recon.reports import Life


@click.command()
@click.argument("iri")
@json_option
def show(iri: str, as_json: bool) -> None:
    """Show the life of a person, or of an observation's person."""
    emit(open_project().show(iri), as_json, print_life)


def print_life(life: Life) -> None:
    person = life.person
    if life.replaces:
        say(f"{life.replaces} is retired, and replaced by:")
    say(f"{person['name']} ({', '.join(filter(None, (person['sex'], life_years(person)))) or 'undated'})", life.iri)
    for label, event in (("born", "birth"), ("baptised", "baptism"), ("died", "death"), ("buried", "burial")):
        if facts := " in ".join(filter(None, (person[event], person.get(f"{event}_place")))):
            say(f"  {label} {'' if person[event] else 'in '}{facts}")
    if life.occupations:
        say(f"  worked as {', '.join(life.occupations)}")
    for row in life.values:
        if row["disagrees"]:
            field = row["field"].replace("_", " ")
            say(f"  but {len(row['members'])} of {len(life.members)} give {field} {row['value']}")
    if person["is_verified"]:
        say("  a reviewer has confirmed a link in this life")
    if life.relatives:
        say("")
        rows = (
            (
                row["relation"].partition(":")[2] + " (disputed)" * row["is_disputed"],
                row["name"],
                life_years(row),
                row["support"],
                row["iri"],
            )
            for row in life.relatives
        )
        table(("relation", "name", "life", "support", "IRI"), rows)
    say("")
    columns = ("date", "name", "part", "age", "source", "confidence", "iri")
    table((*columns[:-1], "observation"), ([row[name] for name in columns] for row in life.members))
