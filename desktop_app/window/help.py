"""The tips on what can be typed."""

from desktop_app.state.wording import tr
from desktop_app.window.shell.messages import Messages


def search_examples() -> dict[str, str]:
    return {
        tr("dog in the snow"): tr("what is in the photo, in any language"),
        tr('"happy birthday"'): tr("these exact words in a caption or name"),
        tr("beach -people"): tr("leave a thing out"),
        tr("lisbon"): tr("where it was taken"),
        "may 2019": tr("when it was taken"),
        "2019-05..2019-08": tr("a stretch of time"),
        tr("folder:holiday"): tr("in a folder of that name"),
        "camera:canon": tr("taken with that camera"),
        "type:raw": tr("a kind of file"),
        "rating:4+": tr("four stars or more"),
        tr("tag:family"): tr("with that keyword"),
        "size:large": tr("by its pixels"),
    }


def show_search_tips(messages: Messages) -> None:
    lines = [f"{example}\t{meaning}" for example, meaning in search_examples().items()]
    messages.tell(tr("What you can type"), tr("These all combine, with each other and with pictures."), lines)
