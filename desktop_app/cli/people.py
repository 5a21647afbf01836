"""`lookalike people`. Each subcommand ends by listing the people."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core import LookalikeError
from desktop_app.cli.invocation import AsJson, Name, find_photo, open_engine
from desktop_app.cli.output import say, write_json, write_lines

if TYPE_CHECKING:
    from core import Engine, Face, Person

commands = typer.Typer(name="people", help="List the people in the photos, name them and correct them.")

Who = Annotated[str, typer.Argument(metavar="PERSON", help="A name, or an id from `lookalike people`.")]
Files = Annotated[list[Path], typer.Argument(metavar="FILE")]
NO_MODELS = (
    "Finding people needs two small models: `lookalike model fetch`, or `lookalike model adopt FOLDER`."
)


@commands.command("list")
def list_people(
    context: typer.Context,
    hidden: Annotated[bool, typer.Option("--hidden", help="List the hidden people instead.")] = False,
    as_json: AsJson = False,
) -> None:
    """Print each person, the most photographed first."""
    engine = open_engine(context)
    if not engine.people.is_on():
        say("People are switched off. `lookalike people on` switches them on.")
    elif not engine.people.has_models:
        say(NO_MODELS)
    _write_people(engine, as_json, hidden)


@commands.command()
def name(
    context: typer.Context,
    name: Name,
    files: Files,
    face: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Counted from the left. Default: the most prominent."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Name the face in a photo, and with it the person's other photos. The same name merges."""
    engine = open_engine(context)
    for chosen in [_chosen_face(engine, file, face) for file in files]:
        engine.people.name_face(chosen.id, name)
    _write_people(engine, as_json)


@commands.command()
def rename(context: typer.Context, person: Who, name: Name, as_json: AsJson = False) -> None:
    """Give a person a name, or another one."""
    engine = open_engine(context)
    engine.people.name(_person(engine, person).id, name)
    _write_people(engine, as_json)


@commands.command()
def merge(context: typer.Context, person: Who, other: Who, as_json: AsJson = False) -> None:
    """Make two people one. If both have a name, the first one's stays."""
    engine = open_engine(context)
    engine.people.merge(_person(engine, other).id, _person(engine, person).id)
    _write_people(engine, as_json)


@commands.command()
def reject(context: typer.Context, person: Who, files: Files, as_json: AsJson = False) -> None:
    """Say that these photos do not show the person."""
    engine = open_engine(context)
    faces = [face.id for file in files for face in _faces_in(engine, file)]
    engine.people.reject(faces, _person(engine, person).id)
    _write_people(engine, as_json)


@commands.command()
def split(context: typer.Context, person: Who, files: Files, as_json: AsJson = False) -> None:
    """Make the person's faces in these photos into someone else, as yet unnamed."""
    engine = open_engine(context)
    found = _person(engine, person)
    faces = [face.id for file in files for face in _faces_in(engine, file) if face.person == found.id]
    if not faces:
        raise LookalikeError(f"None of these photos shows {person}.")
    engine.people.move(faces)
    _write_people(engine, as_json)


@commands.command()
def hide(context: typer.Context, person: Who, as_json: AsJson = False) -> None:
    """Leave a person out of the list and off the People page."""
    engine = open_engine(context)
    engine.people.hide([_person(engine, person).id])
    _write_people(engine, as_json)


@commands.command()
def unhide(context: typer.Context, person: Who, as_json: AsJson = False) -> None:
    """List a hidden person again."""
    engine = open_engine(context)
    engine.people.hide([_person(engine, person).id], hidden=False)
    _write_people(engine, as_json)


@commands.command()
def suggest(context: typer.Context, person: Who, as_json: AsJson = False) -> None:
    """Print the groups and single faces that may be this person too, the likeliest first."""
    engine = open_engine(context)
    found = [
        {
            "id": one.group,
            "photos": [str(path) for path in engine.photos.paths(face.photo for face in one.faces)],
        }
        for one in engine.people.questions(_person(engine, person).id)
    ]
    if as_json:
        write_json({"suggestions": found})
    else:
        write_lines(
            line
            for one in found
            for line in (f"{one['id'] or 'One face'}:", *(f"  {path}" for path in one["photos"]))
        )


@commands.command()
def off(context: typer.Context, as_json: AsJson = False) -> None:
    """Stop finding faces, and wipe every face, name and correction."""
    engine = open_engine(context)
    engine.people.switch(False)
    _write_people(engine, as_json)


@commands.command()
def on(context: typer.Context, as_json: AsJson = False) -> None:
    """Find faces again at the next `index`."""
    engine = open_engine(context)
    engine.people.switch(True)
    _write_people(engine, as_json)


def _person(engine: "Engine", who: str) -> "Person":
    if found := engine.people.named(who) or next((p for p in engine.people.all() if str(p.id) == who), None):
        return found
    raise LookalikeError(f"There is no person “{who}”. `lookalike people` lists them.")


def _faces_in(engine: "Engine", file: Path) -> list["Face"]:
    if faces := engine.people.faces_in(find_photo(engine, file).id):
        return faces
    raise LookalikeError(
        f"No face is known in {file}. {'' if engine.people.has_models else NO_MODELS}".strip()
    )


def _chosen_face(engine: "Engine", file: Path, number: int | None) -> "Face":
    faces, photo = _faces_in(engine, file), find_photo(engine, file)
    if number and number > len(faces):
        raise LookalikeError(f"{file} has no face {number}: it has {len(faces)}.")
    if number or len(faces) == 1:
        return faces[(number or 1) - 1]

    def prominence(face: "Face") -> float:
        x, y, width, height = face.box
        off_centre = abs(complex((x + width / 2) / photo.width, (y + height / 2) / photo.height) - 0.5 - 0.5j)
        return height * (1 - off_centre) ** 2

    chosen = max(faces, key=prominence)
    number = faces.index(chosen) + 1
    say(f"{file} has {len(faces)} faces. Took number {number} from the left; --face picks another.")
    return chosen


def _write_people(engine: "Engine", as_json: bool, hidden: bool = False) -> None:
    people = [person for person in engine.people.all() if person.hidden == hidden]
    if not as_json:
        write_lines(f"{one.id:>7}  {one.name or '(no name)'}: {one.photos}" for one in people)
        return
    ids = engine.people.photo_ids()
    paths = engine.photos.paths_by_id({photo for photos in ids.values() for photo in photos})
    write_json(
        {
            "people": [
                {
                    "id": one.id,
                    "name": one.name or None,
                    "photos": sorted(map(paths.__getitem__, ids.get(one.id, ()))),
                }
                for one in people
            ]
        }
    )
