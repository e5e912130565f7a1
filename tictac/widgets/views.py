"""What the scripts are given to show: plain data, with no widget in it."""

from base64 import b64encode
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from tictac.drawing.picture import Picture
from tictac.drawing.steps import STEP_SECONDS, Frame
from tictac.drawing.style import Style, as_style, coloured, words_of
from tictac.rules.board import Board

Control = dict[str, Any]
View = dict[str, Any]


class Note(NamedTuple):
    """What an empty cell shows."""

    note: str = ""
    value: bool | None = None
    detail: str = ""  # for the tooltip and for screen readers


def source(*names: str, beside: str = __file__) -> str:
    """Scripts, a style sheet or a template, from the folder of a module."""
    return coloured("".join(Path(beside).with_name(n).read_text(encoding="utf-8") for n in names))


def image(picture: Picture) -> dict[str, Any]:
    """As SVG, since a PNG of hundreds of boards takes seconds to make, and is blurred."""
    src = f"data:image/svg+xml;base64,{b64encode(picture.as_bytes('svg')).decode()}"
    return {"src": src, "width": picture.screen_width}


def steps(frames: list[Frame], style: Style | None) -> dict[str, Any]:
    """What steps.js is given."""
    say = words_of(as_style(style))
    return {
        "frames": [image(x.picture) | {"sentence": x.sentence, "box": x.box} for x in frames],
        "labels": {name: say(f"{name}_button") for name in ("back", "forward", "play", "pause")},
        "dark": as_style(style).theme == "dark",
        "seconds": STEP_SECONDS,
    }


def cells(board: Board, notes: Mapping[str, Note], lit: Collection[str]) -> View:
    won = {cell for line in board.completed for cell in line}
    moves = set(board.moves)
    shown = [
        {
            "name": name,
            "mark": mark.strip("."),
            "lit": name in lit,
            "won": name in won,
            "open": name in moves,
        }
        | notes.get(name, Note())._asdict()
        for name, mark in zip(board.cells, str(board).replace("/", ""), strict=True)
    ]
    return {"cols": board.cols, "cells": shown}


def text(name: str, value: str = "", lead: str = "") -> Control:
    return {"id": name, "kind": "text", "label": lead, "value": value}


def button(name: str, label: str, enabled: bool = True, once: bool = False) -> Control:
    """A disabled one still sends its clicks, since the screen may be out of date.

    With `once`, a double click counts as one.
    """
    return {"id": name, "kind": "button", "label": label, "value": enabled, "once": once}


def menu(name: str, label: str, options: Iterable[object], index: int) -> Control:
    return {
        "id": name,
        "kind": "menu",
        "label": label,
        "value": index,
        "options": [*map(str, options)],
    }


def check(name: str, label: str, value: bool) -> Control:
    return {"id": name, "kind": "check", "label": label, "value": value}


def field(name: str, label: str, value: str, enter: str) -> Control:
    """Enter in the field is the event `enter`."""
    return {"id": name, "kind": "field", "label": label, "value": value, "enter": enter}


def downloads(name: str, kinds: list[str]) -> Control:
    """A link for each kind of file. The browser saves the answer to a click as `name.kind`."""
    return {"id": "download", "kind": "links", "label": name, "options": kinds}


def fold(name: str, label: str, *rows: list[Control]) -> list[Control]:
    """A row that opens into more rows."""
    return [{"id": name, "kind": "fold", "label": label, "rows": list(rows)}]


def messages() -> list[Control]:
    """The row for refusals and progress. It is by the controls, so that it is seen."""
    return [text("error"), text("waiting"), text("working")]


def controls(view: View) -> dict[str, Control]:
    found = [control for row in [*view["rows"], view["words"]] for control in row]
    found += [inner for control in found for row in control.get("rows", ()) for inner in row]
    return {control["id"]: control for control in found}
