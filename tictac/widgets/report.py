"""What the explorer shows of its state and its analysis. The explorer page shares the sentences."""

from typing import Literal

from tictac.drawing.phrases import ENGLISH
from tictac.engine.counting import Census
from tictac.engine.findings import Findings
from tictac.engine.reasons import Reason
from tictac.rules.outcomes import PLAIN_GOALS, Player
from tictac.rules.words import Words, claim, describe, game_name
from tictac.support import limits
from tictac.widgets import views
from tictac.widgets.analysis import Analysis
from tictac.widgets.values import Values
from tictac.widgets.views import Control, Note, View, button, check, field, fold, menu, text
from tictac.widgets.walk import COUNTING_MODES, MODES, Walk

_TALLY = "True moves: {true} of {n}."
NODES = {
    "OR": "{mover} moves, so this is an OR node: one true move is enough. " + _TALLY,
    "AND": "{mover} moves, so this is an AND node: all moves must be true. " + _TALLY,
    "over": "The game is over: {result}.",
}
GREEN = "A green cell with a solid border is a move after which the claim holds."
_PLAIN_GOALS = [*map(describe, PLAIN_GOALS)]
_DOWNLOAD_WAITS = "Your download is waiting for the work to end, or for Stop."
_DOWNLOAD_DROPPED = (
    "Your last download was dropped, because you went on before its drawing was ready. "
    "Click again to get the drawing that you see."
)
_NO_PAIRS = "This reason has no pairs, which is why cells are blank."
_STOPPED = "The work was stopped before it reached the cells that read ?. Search longer goes on."
Download = Literal["waiting", "dropped"] | None
_UNITS = {10**6: "millions", 10**9: "billions", 10**12: "trillions", 10**15: "quadrillions"}


def report(walk: Walk, found: Analysis, pending: str, download: Download) -> View:
    """`pending` says what is being worked out, if anything is."""
    notes, key = _notes(walk, found, bool(pending))
    picture, about_drawing = _drawing(walk, found, bool(pending))
    moves, reason = walk.moves, found.values.reason
    reset = f" Reset returns to {walk.start}" if walk.start.ply else ""
    goals = [*_PLAIN_GOALS, *map(describe, walk.goals[len(PLAIN_GOALS) :])]
    claim_menus = [
        menu("player", "Can", Player, list(Player).index(walk.player)),
        menu("goal", "force", goals, walk.goals.index(walk.goal)),
        menu("mode", "Show", MODES, list(MODES).index(walk.mode)),
    ]
    buttons = [
        button("undo", "Undo", len(walk.past) > 1),
        button("redo", "Redo", bool(walk.future)),
        button("reset", "Reset"),
        button("empty", "Empty board"),
        button("stop", "Stop", bool(pending) and not walk.stopped),
        button("longer", "Search longer", not pending and can_go_on(walk, found), once=True),
    ]
    drawing_controls = [
        button("draw", "Draw subtree"),
        menu("depth", "Depth", range(1, 10), walk.depth - 1),
        check("merge", "merge symmetric boards", walk.merge),
        button("hide", "Hide", walk.drawn),
        views.downloads("subtree", ["png", "svg", "pdf"]),
    ]
    rules = fold("rules", f"Rules and position: {game_name(walk.board)}", *_rule_controls(walk))
    notices = [walk.notice, found.values.claim.meets_goal.warning]
    if download == "dropped":
        notices.append(_DOWNLOAD_DROPPED)
    words = [
        text("notice", " ".join(filter(None, notices))),
        _status(walk, found, bool(pending)),
        text("reason", "" if reason is None else reason.why),
        text("key", key),
        text("moves", f"Moves: {' '.join(moves) or 'none yet'}.{reset}"),
        text("drawing", about_drawing),
    ]
    return views.cells(walk.board, notes, moves[-1:]) | {
        "rows": [claim_menus, drawing_controls, buttons, rules, views.messages()],
        "words": words,
        "pending": f"{pending} {_DOWNLOAD_WAITS}" if pending and download == "waiting" else pending,
        "picture": picture,
    }


def _rule_controls(walk: Walk) -> list[list[Control]]:
    board = walk.board
    sizes = [("rows", "Rows", board.rows), ("cols", "Columns", board.cols), ("k", "k", board.k)]
    menus = [menu(name, label, range(1, limits.SIDE + 1), n - 1) for name, label, n in sizes]
    menus.append(menu("first", "First", Player, list(Player).index(board.first)))
    fields = [
        field("position", "Position", str(board), "set"),
        field("holes", "Holes", " ".join(sorted(walk.holes)), "set"),
    ]
    return [
        [*menus, check("wrap", "torus", board.wrap)],
        [*fields, button("set", "Set")],
        [text("syntax", "In Position, . is empty and # is a hole: a cell that nobody can play.")],
    ]


def _status(walk: Walk, found: Analysis, pending: bool) -> Control:
    board = walk.board
    question = f"whether {claim(walk.player, walk.goal)}"
    holds = found.values.at(board)
    if holds is None and pending and not walk.stopped and board not in found.values.refusals:
        return text("status", "", f"Working out {question}…")
    if holds is None:
        return text("status", _why_unsettled(walk, found.values), f"Not settled: {question}.")
    values = list(map(found.values.at, found.children.values()))
    kind = "over" if board.outcome else "OR" if board.to_move is walk.player else "AND"
    result = board.outcome and ENGLISH.result(board.outcome)
    words = NODES[kind].format(
        mover=board.to_move, true=values.count(True), n=len(values), result=result
    )
    if None in values:
        words += f" {'Still searching' if pending else 'Not settled'}: {values.count(None)}."
    return text("status", words, f"{holds}: {claim(walk.player, walk.goal, holds)}.")


def _why_unsettled(walk: Walk, values: Values) -> str:
    if refusal := values.refusals.get(walk.board):
        return f"No budget would help, since {refusal}. You can still play."
    effort = f"{values.spent_on(walk.board):,} {values.unit}"
    ending = "was stopped" if walk.stopped else "ran out of budget"
    return f"With {len(walk.board.moves)} empty cells, the search {ending} after {effort}."


def can_go_on(walk: Walk, found: Analysis) -> bool:
    """Is anything missing that more work might find?"""
    drawing = found.drawing_for(walk)
    missing = None in map(found.values.at, [walk.board, *found.children.values()])
    missing |= walk.mode == "grades" and None in map(found.grade, found.children)
    missing |= bool(drawing and drawing.unsettled)
    return walk.stopped or (missing and not found.values.refusals)


def _drawing(walk: Walk, found: Analysis, pending: bool) -> tuple[View | None, str]:
    """The picture, and the words about it. With None, the browser dims the last picture."""
    drawing = found.drawing_for(walk)
    if not walk.drawn:
        return {}, ""
    if not drawing:
        return (None, "Drawing…") if pending else ({}, "The drawing was not finished.")
    if not drawing.picture:
        return {}, drawing.refusal
    words = "Click a board in the drawing to go there."
    if drawing.unsettled:
        words += " A board with no T or F is not settled."
    return drawing.picture, words


def _notes(walk: Walk, found: Analysis, pending: bool) -> tuple[dict[str, Note], str]:
    """What each empty cell shows, and a sentence that explains it."""
    mode = walk.mode
    key = Words(MODES)(mode)
    if mode in COUNTING_MODES and not found.can_count():
        key = (
            f"No {mode}: they need {limits.TABLE_CELLS + 1} empty cells or fewer, and this "
            f"position has {len(found.children)}. The cells show the claim."
        )
        mode = "the claim"
    most = max((max(counts.games.values()) for counts in found.counts.values()), default=0)
    unit = max((unit for unit in _UNITS if unit <= most), default=1)
    if mode == "game counts" and unit > 1:
        key += f" They are in {_UNITS[unit]}."
    advice, about_advice = _advice(found.values.reason) if mode == "the pairs" else ({}, "")
    key = about_advice or key
    if mode != "the claim":
        key += f" {GREEN}"
    notes = {}
    for move, child in found.children.items():
        value = found.values.at(child)
        truth = "not settled" if value is None else str(value).lower()
        short, detail = "…" if pending else "?", truth
        if mode == "the claim" and value is not None:
            short = truth
        elif mode == "the pairs":
            short, meaning = advice.get(move, ("", "in no pair"))
            detail = f"{meaning}; the claim is {truth}"
        elif mode == "grades" and (grade := found.grade(move)) is not None:
            short = ENGLISH.grade(grade)
            detail = f"a {short} for {walk.board.to_move}; the claim is {truth}"
        elif mode in COUNTING_MODES and move in found.counts:
            brief, exact = _amounts(found.counts[move], mode, unit)
            short = "X {}\n= {}\nO {}".format(*brief)
            detail = "X wins {}, draws {}, O wins {}; the claim is {}".format(*exact, truth)
        notes[move] = Note(short, value, detail)
    if walk.stopped and any(note.note == "?" for note in notes.values()):
        key = f"{_STOPPED} {key}"
    return notes, key


def _advice(reason: Reason | None) -> tuple[dict[str, tuple[str, str]], str]:
    """What the reason says of each cell, in brief and in full; and any key to that."""
    if reason is None:
        return {}, "The cells are blank, since a claim that is not settled has no reason."
    found, prover = reason.found, reason.prover
    if isinstance(found, Findings) and found.answers:
        answers = {x: (f"→{cell}", f"answered with {cell}") for x, cell in found.answers.items()}
        blank = "ends the game" if found.is_complete else "has an answer that was not looked for"
        has_blanks = len(answers) < len(found.start.moves)
        arrows = ENGLISH("answers_key", player=prover)
        return answers, arrows + f" A move in a blank cell {blank}." * has_blanks
    advice = {}
    if reason.spare:
        advice[reason.spare] = "spare", f"the spare cell, which {prover} leaves to {prover.other}"
    for one, other in reason.pairs:
        advice[one] = other, f"paired with {other}"
        advice[other] = one, f"paired with {one}"
    if found.first_move:
        advice[found.first_move] = "take", f"{prover}'s move"
    key = [f'The cell that reads "take" is {prover}\'s move.'] if found.first_move else []
    if reason.pairs:
        key.append(f"A paired cell names its partner. The pairs stay while {prover} keeps to them.")
    if len(advice) < len(found.start.moves):
        key.append("A blank cell is in no pair." if reason.pairs else _NO_PAIRS)
    return advice, " ".join(key)


def _amounts(counts: Census, mode: str, unit: int) -> tuple[list[str], list[str]]:
    """For each outcome: in brief for the cell, and exactly for its tooltip."""
    if mode == "random-play chances":
        chances = counts.chance.values()
        return [ENGLISH.percent(float(x)) for x in chances], [str(x) for x in chances]
    exact = [f"{n:,}" for n in counts.games.values()]
    in_units = [n / unit for n in counts.games.values()]
    brief = ["<0.1" if 0 < n < 0.05 else f"{n:.1f}" for n in in_units]
    return exact if unit == 1 else brief, exact
