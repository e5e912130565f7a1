"""A reason as a picture: what its prover plays, on the board, with its words below."""

from collections.abc import Sequence
from math import lcm

from matplotlib.axes import Axes

from tictac.drawing.boards import Panel, light
from tictac.drawing.canvas import render
from tictac.drawing.picture import Picture
from tictac.drawing.sheet import Sample, Sheet
from tictac.drawing.strips import paint_strip
from tictac.drawing.style import Style
from tictac.engine.findings import Findings
from tictac.engine.reasons import Reason
from tictac.support import limits
from tictac.support.errors import TictacError, quote


def draw_reason(
    reason: Reason, ax: Axes | None = None, *, text: bool = True, style: Style | None = None
) -> Picture:
    """The prover's move, with the pairs, the weights or the answers, and the reason's words.

    With `text=False` it draws only the board and its key.
    """
    if not isinstance(reason, Reason):
        raise TictacError(f"{quote(reason)} is not a Reason", "make one with explain(board)")
    text = limits.flag(text, "text")

    def paint(sheet: Sheet) -> None:
        paint_strip(sheet, [panel_of(sheet, reason)], 30)
        if text:
            words = reason.in_words(list(sheet.say.names.values()), is_drawn=True)
            _, _, _, bottom = sheet.bounds()
            sheet.paragraph(0, bottom + 3, sheet.width, words, align="left")

    return render(paint, style, ax, usual=4.5 if text else 3.4)


def panel_of(sheet: Sheet, reason: Reason) -> Panel:
    """A reason's board, with all that it says to play."""
    found = reason.found
    if isinstance(found, Findings):
        return _answers(sheet, found) if found.answers else _cells_that_work(sheet, found)
    say = sheet.say
    lit = found.example
    key = _lit_key(sheet, lit, say("move_key", player=reason.prover))
    if reason.argument == "crowding":
        weights = found.weights()
        unit = lcm(*(weight.denominator for weight in weights.values()))
        notes = {cell: say.number(int(weight * unit)) for cell, weight in weights.items()}
        key.append((None, say("weights_key", n=say.number(unit))))
        return Panel(found.start, lit=lit, notes=notes, key=key)
    notes = {reason.spare: say("spare_note")} if reason.spare else {}
    return Panel(found.start.after(*lit), lit=lit, notes=notes, pairs=reason.pairs, key=key)


def _cells_that_work(sheet: Sheet, found: Findings) -> Panel:
    key = _lit_key(sheet, found.cells, sheet.say("works_key", player=found.prover))
    named = found.example if len(found.cells) > 1 else ()  # the one that the words say to take
    notes = dict.fromkeys(named, sheet.say("take_note"))
    return Panel(found.start, lit=found.cells, notes=notes, key=key)


def _answers(sheet: Sheet, found: Findings) -> Panel:
    """A table's usual answer is lit, and only the moves that get another have an arrow."""
    say, prover = sheet.say, found.prover
    usual = list(found.answered)[:1] if found.is_complete else []
    arrows = {move: f"→{cell}" for move, cell in found.answers.items() if cell not in usual}
    ends = {move: say("ends_note") for move, child in found.start.children() if child.outcome}
    key = _lit_key(sheet, usual, say("usual_answer_key", player=prover))
    if arrows:
        key.append((None, say("answers_key", player=prover)))
    return Panel(found.start, lit=usual, notes=ends | arrows, key=key)


def _lit_key(sheet: Sheet, lit: Sequence[str], meaning: str) -> list[tuple[Sample | None, str]]:
    return [(lambda x, y: light(sheet, x + 3, y, sheet.small), meaning)] if lit else []
