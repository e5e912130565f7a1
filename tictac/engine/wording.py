"""A reason in plain sentences: who moves next, what the prover does, and why that works.

Someone who does just what they say, and chooses as badly as they allow, gets the promised result.
"""

from collections.abc import Sequence
from itertools import product

from tictac.engine.filling import needs_of
from tictac.engine.findings import Findings
from tictac.engine.plans import Plan
from tictac.engine.search.arguments import harmful_needs
from tictac.rules.board import Board, geometry_of
from tictac.rules.geometry import transformed
from tictac.rules.outcomes import Outcome, Player
from tictac.rules.words import Words

MOST_CELLS = 6  # that are named as working; any more are only counted
MOST_PAIRS = 6  # that are named under a picture of them


def sentences(found: Plan | Findings, say: Words, is_drawn: bool) -> str:
    board = found.start
    if board.outcome is not None:
        return f"The game has ended in {say.describe(board.outcome)}."
    move = f", and takes {found.first_move}" if found.first_move else ""
    if isinstance(found, Findings):
        rest = _computed(found, say)
    elif found.argument.kind == "pairing":
        rest = _pairing(found, say, is_drawn)
    else:
        kinds = {"immediate": _immediate, "mirror": _mirror, "crowding": _crowding}
        rest = kinds[found.argument.kind](found, say)
    return " ".join([f"{say.names[board.to_move]} moves next{move}.", *rest])


def _immediate(plan: Plan, say: Words) -> list[str]:
    board = plan.start
    if plan.first_move and (ending := board.after(plan.first_move).outcome):
        return [f"That ends the game in {say.describe(ending)}."]
    endings = {child.outcome for _, child in board.children()}
    if len(endings) == 1 and (ending := endings.pop()):
        return [f"Every move ends the game in {say.describe(ending)}."]
    if len(plan.target) == 3:
        return ["It makes no difference how the game ends."]
    blocked = " or ".join(say.names[p] for p in Player if p.wins not in plan.target)
    result = say.describe(plan.target)
    return [f"There is no line that {blocked} can still complete, so every game ends in {result}."]


def _mirror(plan: Plan, say: Words) -> list[str]:
    board, prover = plan.start, plan.prover
    me, other = say.names[prover], say.names[prover.other]
    assert plan.argument.mirror
    image = plan.argument.mirror.image
    answer = _name_of_mirror(board, image)
    then = "After that, " if plan.first_move else ""
    said = [f"{then}{me} answers each move with {answer}, which pairs off the empty cells."]
    own, _ = harmful_needs(board, prover, plan.target)
    rests = [need & ~plan.spare for need in own]
    holds_a_pair = [bool(transformed(rest, image) & rest) for rest in rests]
    causes = ["both cells of a pair"] if any(holds_a_pair) else []
    if not all(holds_a_pair):
        causes.append(f"cells whose partners would complete a line for {other} first")
    if causes:
        said.append(f"{me} never completes a line, since each one needs {', or '.join(causes)}.")
    if Outcome.DRAW not in plan.target:
        winner = "somebody" if prover.wins in plan.target else other
        no_draw = "No draw gives each player one cell of every pair"
        said.append(f"{no_draw}, so {winner} must complete a line.")
    return said


def _name_of_mirror(board: Board, image: list[int]) -> str:
    grid = list(product(range(board.rows), range(board.cols)))
    places = [grid[cell.bit_length() - 1] for cell in image]
    if image in geometry_of(board).half_shifts:
        steps = zip(places[0], ("row", "column"), strict=True)
        by = " and ".join(f"{n} {unit}{'s' * (n > 1)}" for n, unit in steps if n)
        return f"the cell halfway round the torus, by a shift of {by}"
    bottom, right = grid[-1]
    known = {
        "the opposite cell": grid[::-1],
        "its reflection from left to right": [(r, right - c) for r, c in grid],
        "its reflection from top to bottom": [(bottom - r, c) for r, c in grid],
        "its reflection in the falling diagonal": [(c, r) for r, c in grid],
        "its reflection in the rising diagonal": [(right - c, bottom - r) for r, c in grid],
    }
    return next(name for name in known if known[name] == places)


def _pairing(plan: Plan, say: Words, is_drawn: bool) -> list[str]:
    prover = plan.prover
    me, other = say.names[prover], say.names[prover.other]
    named = ["–".join(geometry_of(plan.start).named(pair)) for pair in plan.pairs]
    pairs = f"the {len(named)} pairs shown" if is_drawn and named[MOST_PAIRS:] else _listed(named)
    return [
        f"Every line that {_feared(plan, say)} can still complete needs both cells of a pair: "
        f"{pairs}.",
        f"When {other} takes a cell of a pair, {me} takes the other if it is empty.",
        f"Otherwise {me} takes any cell outside the pairs or, if those are all taken, a cell of "
        "an untouched pair.",
        "So neither player gets both cells of a pair.",
    ]


def _crowding(plan: Plan, say: Words) -> list[str]:
    prover, crowding, bound = plan.prover, plan.argument.crowding, plan.argument.bound
    me, other = say.names[prover], say.names[prover.other]
    own, theirs = harmful_needs(plan.start, prover, plan.target)
    is_doubled = theirs and plan.start.to_move is not prover
    doubled = f" with {other}'s lines doubled, as {other} moves next," if is_doubled else ""
    last = f" for a player who moves last, as {me} does" if bound < 1 else ""
    less = f", adding {other}'s and subtracting {me}'s" if own and theirs else ""
    return [
        f"Let each line that {_feared(plan, say)} can still complete weigh 1, halved for every "
        "cell that it needs.",
        "Lines of one player that need the same cells count as one.",
        f"Their sum, the crowding,{doubled} is {crowding}, which is under the bound of "
        f"{bound}{last}.",
        f"A cell's weight is the sum over the lines that need it{less}.",
        f"At each turn {me} weighs the cells afresh, and takes a "
        f"{'heaviest' if theirs else 'lightest'} one.",
        "That move and the reply never raise the sum, so none of these lines reaches 1, the weight "
        "of a complete line.",
    ]


def _feared(plan: Plan, say: Words) -> str:
    """Whose lines would spoil the prover's goal."""
    feared = (p for p in Player if p.wins not in plan.target and needs_of(plan.start)[p])
    return " or ".join(say.names[player] for player in feared)


def _computed(found: Findings, say: Words) -> list[str]:
    me = say.names[found.prover]
    said = []
    if found.first_move and found.is_complete:
        cells = found.cells
        others = "the others fail" if found.start.moves[len(cells) :] else "no other is empty"
        if cells[MOST_CELLS:]:
            said.append(f"It is one of {len(cells)} cells that work, and {others}.")
        elif cells[1:]:
            said.append(f"The cells that work are {_listed(cells)}, and {others}.")
        else:
            said.append(f"Only that cell works, and {others}.")
    elif found.first_move:
        said.append("That cell works, and others may too.")
    elif found.answers:
        move, answer = found.example
        said.append(f"Every move has an answer that works, or already ends the game as {me} wants.")
        said.append(f"For example, {me} answers {move} with {answer}.")
        if found.is_complete:
            said.append(f"If {me} hurries, the game ends within {found.length} more moves.")
    else:
        said.append(f"Every move ends the game as {me} wants.")
    how = "solving every position from here on" if found.is_complete else "a search"
    return [*said, f"No short argument was found: this was computed, by {how}."]


def _listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if names[1:] else names[0]
