"""`burble child`."""

import json
from datetime import date
from typing import Annotated

import typer

from burble.cli.arguments import Name, parse_date
from burble.cli.enroll import enrolled_names
from burble.errors import BurbleError

app = typer.Typer()
group = typer.Typer(no_args_is_help=True)
app.add_typer(group, name="child", help="Add children, and see or change what is set for them.")


@group.command()
def add(name: Name, born: Annotated[str, typer.Option(metavar="YYYY-MM-DD")]) -> None:
    """Register a child."""
    from burble import store

    with store.connect() as db:
        child = store.add_child(db, name, parse_date(born))
    print(f"Added {child.name}, {child.age_months(date.today())} months old.")


@group.command()
def correct(
    name: Name,
    new_name: Annotated[str | None, typer.Option("--name", metavar="NAME")] = None,
    born: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD")] = None,
) -> None:
    """Change a child's name or date of birth."""
    from burble import store

    if new_name is None and born is None:
        raise BurbleError("give --name or --born")
    with store.connect() as db:
        child = store.find_child(db, name)
        birthday = child.born if born is None else parse_date(born)
        child = store.correct_child(db, child, new_name or child.name, birthday)
    print(f"{child.name} was born on {child.born}. Past days stay as they are.")


@group.command("list")
def list_children() -> None:
    """Show the children, and how much is recorded of each."""
    from burble import store

    with store.connect() as db:
        for child in store.list_children(db):
            undated = [each.recording_id for each in store.list_undated(db, child)]
            enrolled = enrolled_names(store.child_segmenter(db, child))
            print(
                f"{child.name}: born {child.born}, days recorded: {len(store.list_days(db, child))}"
                + (f", recordings with no known start: {undated}" if undated else "")
                + (f", enrolled voices: {enrolled}" if enrolled else "")
                + (", screening on" if child.screening else "")
            )


@group.command("set")
def set_options(
    name: Name,
    screening: Annotated[
        bool | None, typer.Option(help="Whether the family wants a screening model's result.")
    ] = None,
    clips: Annotated[
        bool | None, typer.Option(help="Whether recorders keep audio of the child's own sounds.")
    ] = None,
) -> None:
    """Opt in to, or out of, screening and clip mode."""
    from burble import store

    if screening is None and clips is None:
        raise BurbleError("give --screening, --no-screening, --clips or --no-clips")
    with store.connect() as db:
        child = store.find_child(db, name)
        if clips is not None:
            recorders = [each for each in store.list_recorders(db) if each.child_id == child.id]
            if not recorders:
                raise BurbleError(f"{child.name} has no recorder; pair one first")
            for recorder in recorders:
                store.set_clips(db, recorder.id, clips)
            print(f"Clip mode will be {'on' if clips else 'off'} from the next sync.")
        if screening is not None:
            store.set_screening(db, child, screening)
            print(f"Screening is {'on' if screening else 'off'} for {child.name}.")


@group.command()
def scores(name: Name) -> None:
    """Print every model's scores as JSON, by day and over all days. For a study's staff."""
    from burble import store

    with store.connect() as db:
        child = store.find_child(db, name)
        days = {day.date.isoformat(): day.scores for day in store.list_days(db, child)}
        print(json.dumps({"days": days, "child": store.child_scores(db, child)}, indent=1))
