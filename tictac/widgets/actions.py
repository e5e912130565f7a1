"""What each of the explorer's controls does to its state. Nothing here solves or draws."""

from dataclasses import replace
from typing import Any

from tictac.rules.board import empty_board
from tictac.rules.outcomes import Player
from tictac.support.errors import BoardError, TictacError
from tictac.widgets.shell import Event, cured_by
from tictac.widgets.walk import COUNTING_MODES, MODES, Walk


def after(walk: Walk, event: Event) -> Walk:
    """The state after an event. A control that moves to a position drops one that was typed."""
    following = _after(replace(walk, notice=""), event)
    if following.board != walk.board:
        event.fields.pop("position", None)
    return following


def _after(walk: Walk, event: Event) -> Walk:
    """A menu's value is the index of its choice."""
    match event.id:
        case "cell" if event.value in walk.board.moves:
            return walk.go(walk.board.after(event.value))
        case "node":
            return walk.follow(event.value["top"], event.value["path"])
        case "undo":
            return walk.undo()
        case "redo":
            return walk.redo()
        case "reset" | "empty":
            event.fields.clear()
            return walk.go(walk.start if event.id == "reset" else empty_board(walk.board))
        case "rows":
            return _resize(walk, event.value + 1, walk.board.cols)
        case "cols":
            return _resize(walk, walk.board.rows, event.value + 1)
        case "k":
            return _use_typed(walk, event, k=event.value + 1)
        case "first":
            return _use_typed(walk, event, first=list(Player)[event.value])
        case "wrap":
            return _use_typed(walk, event, wrap=event.value)
        case "set":
            return _use_typed(walk, event)
        case "player":
            return replace(walk, player=list(Player)[event.value])
        case "goal":
            return replace(walk, goal=walk.goals[event.value])
        case "mode":
            mode = list(MODES)[event.value]
            asks_for_more = mode in ("grades", *COUNTING_MODES)
            return replace(walk, mode=mode, stopped=walk.stopped and not asks_for_more)
        case "depth":
            return replace(walk, depth=event.value + 1)
        case "merge":
            return replace(walk, merge=event.value)
        case "draw":
            return replace(_use_typed(walk, event), drawn=True)
        case "hide":
            return replace(walk, drawn=False)
        case "download":
            return replace(walk, drawn=True)
        case "longer":  # after Stop the budget has not run out, so it just goes on
            return replace(walk, longer=walk.longer + (not walk.stopped), stopped=False)
    return walk


def _resize(walk: Walk, rows: int, cols: int) -> Walk:
    with cured_by("keep a size that has all the cells of your lines"):
        return walk.resize(rows, cols)


def _use_typed(walk: Walk, event: Event, **rule: Any) -> Walk:
    """Apply the text in Position and Holes, together with any change of a rule."""
    was_typed = event.fields.keys() & {"position", "holes"}
    typed = event.fields.pop("position", "")
    position = typed if typed.strip() else str(walk.board)
    holes = event.fields.pop("holes", None)
    names = None if holes is None else holes.lower().replace(",", " ").split()
    try:
        walk = walk.read(position, names, **rule)
    except TictacError as error:
        cure = "correct Position, as in O../.X./..., or Holes, as in b2 c3, or clear them"
        if not was_typed:
            cure = "keep this setting" + (", or press Empty board first" if walk.board.ply else "")
        elif isinstance(error, BoardError) and error.first:
            cure = str(error.cure).replace(
                f'say first="{error.first}"', f"set First to {error.first}"
            )
        raise TictacError(error.cause, cure) from None
    if names is None and position.count("#") < len(walk.board.holes):
        notice = f"{walk.notice} The holes stay. To remove one, edit Holes."
        return replace(walk, notice=notice.strip())
    return walk
