"""`lookalike catalogue`: the old catalogues that an upgrade or a repair left."""

import typer

from desktop_app.cli.invocation import AsJson, open_engine
from desktop_app.cli.output import say, write_json, write_lines
from desktop_app.state.wording import bytes_text

commands = typer.Typer(name="catalogue", help="List or delete the files left by an upgrade or a repair.")


@commands.command("list")
def list_old(context: typer.Context, as_json: AsJson = False) -> None:
    """List the damaged catalogues, and the copies made before an upgrade."""
    sizes = {path: path.stat().st_size for path in open_engine(context).catalogue.old_catalogues()}
    if as_json:
        write_json({"old": [{"path": str(path), "bytes": size} for path, size in sizes.items()]})
    elif sizes:
        write_lines(f"{path}  {bytes_text(size)}" for path, size in sizes.items())
    else:
        say("No old catalogue is kept.")


@commands.command()
def discard(context: typer.Context, as_json: AsJson = False) -> None:
    """Delete them. The library in use stays as it is."""
    catalogue = open_engine(context, note_repairs=False).catalogue
    paths = [str(path) for path in catalogue.old_catalogues()]
    catalogue.discard_old_catalogues()
    if as_json:
        write_json({"deleted": paths})
    else:
        write_lines(f"Deleted {path}" for path in paths)
