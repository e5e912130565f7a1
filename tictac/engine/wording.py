"""A reason in plain sentences: who moves next, what the prover does, and why that works.

Someone who does just what they say, and chooses as badly as they allow, gets the promised result.
"""

from collections.abc import Sequence
from itertools import product

from tictac.engine.filling import fillings, needs_of
from tictac.engine.findings import Findings
from tictac.engine.plans import Plan
from tictac.engine.search.arguments import harmful_needs
from tictac.rules.board import Board, geometry_of, open_cells
from tictac.rules.outcomes import Outcome, Player
from tictac.rules.words import Words
from tictac.support.errors import LimitError
from tictac.support.limits import Budget

MOST_CELLS = 6  # that are named as working; any more are only counted
MOST_PAIRS = 6  # that are named under a picture of them
MOST_ANSWERS = 3  # that are named, of a table's
_LOOK_FOR_DRAW = 20_000  # steps: a hundredth of a second


def sentences(found: Plan | Findings, say: Words, is_drawn: bool) -> str:
    board = found.start
    if board.outcome is not None:
        return f"The game has ended in {say.describe(board.outcome)}."
    move = f", and takes {found.first_move}" if found.first_move else ""
    if isinstance(found, Findings):
        rest = _computed(found, say)
    elif found.argument.kind == "mirror":
        rest = _mirror(found, say) + _why_pairs_work(found, say)
    elif found.argument.kind == "pairing":
        rest = _pairing(found, say, is_drawn) + _why_pairs_work(found, say)
    elif found.argument.kind == "crowding":
        rest = _crowding(found, say)
    else:
        rest = _immediate(found, say)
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
    answer = _name_of_mirror(plan.start, list(plan.argument.image))
    then = "After that, " if plan.first_move else ""
    me = say.names[plan.prover]
    return [f"{then}{me} answers each move with {answer}, which pairs off the empty cells."]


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
    """What to play. Only the cases that can arise are told."""
    me, other = say.names[plan.prover], say.names[plan.prover.other]
    named = geometry_of(plan.start).named
    begins_pair = plan.first_move in named(sum(plan.pairs))
    board = plan.start if begins_pair else plan.start.after(*plan.example)
    outside = open_cells(board) & ~sum(plan.pairs) & ~plan.spare
    then = "After that, " if board != plan.start else ""
    pairs = ["–".join(named(pair)) for pair in plan.pairs]
    said = []
    if is_drawn and len(pairs) > MOST_PAIRS:
        said.append(f"{then}{me} uses the {len(pairs)} pairs shown.")
    elif pairs:
        said.append(f"{then}{me} pairs {_listed(pairs)}.")
    for spare in named(plan.spare):
        said.append(f"{me} leaves {spare}, the spare cell, to {other}, who has the last turn.")
    if not pairs:
        return said
    answer = f"When {other} takes a cell of a pair, {me} takes the other"
    if outside:
        said.append(f"{answer} if it is empty.")
        said.append(
            f"In every other case {me} takes any cell outside the pairs or, if those are all "
            "taken, a cell of an untouched pair."
        )
    elif plan.spare or begins_pair:
        said.append(f"{answer} if it is empty.")
        said.append(
            f"In every other case {me} takes a cell of an untouched pair, whose other cell then "
            "becomes the spare."
        )
    else:
        said.append(f"{answer}.")
    return [*said, "So neither player gets both cells of a pair."]


def _why_pairs_work(plan: Plan, say: Words) -> list[str]:
    """For a mirror or a pairing: a sentence on each outcome that the prover must rule out."""
    if ending := plan.start.after(*plan.example).outcome:
        return [f"That ends the game in {say.describe(ending)}."]
    said = [_why_no_line(plan, side, say) for side in plan.causes]
    if Outcome.DRAW not in plan.target:
        said.append(_why_no_draw(plan, say))
    return said


def _why_no_line(plan: Plan, side: Player, say: Words) -> str:
    name, other = say.names[side], say.names[side.other]
    wording = {
        "pair": "both cells of a pair",
        "spare": "the spare cell",
        "partners": f"cells whose partners would complete a line for {other} first",
        "first": f"{plan.first_move}, which {other} takes now",
    }
    found = set(plan.causes[side].values())
    if causes := [words for cause, words in wording.items() if cause in found]:
        return f"{name} never completes a line, since each one needs {', or '.join(causes)}."
    return f"There is no line that {name} can still complete."


def _why_no_draw(plan: Plan, say: Words) -> str:
    """By "here" we mean the start. What is true only after the prover's move says so."""
    winners = [say.names[player] for player in Player if player.wins in plan.target]
    result = f"{winners[0] if len(winners) == 1 else 'somebody'} must complete a line"
    if not _may_have_draw(plan.start):
        return f"No draw is possible from here, so {result}."
    no_draw = f"After {plan.first_move}, no draw" if plan.first else "No draw"
    if plan.first and not _may_have_draw(plan.start.after(*plan.example)):
        return f"{no_draw} is possible, so {result}."
    gifts = ["each player one cell of every pair"] if plan.pairs else []
    if plan.spare:
        gifts.append(f"{say.names[plan.prover.other]} the spare cell")
    return f"{no_draw} gives {' and '.join(gifts)}, so {result}."


def _may_have_draw(board: Board) -> bool:
    """False only if a short look shows that the board cannot be filled without a line."""
    try:
        draws = fillings(board, open_cells(board), needs_of(board), Budget(_LOOK_FOR_DRAW))
        return next(draws, None) is not None
    except LimitError:
        return True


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
    if found.first_move:
        said = [_cells_that_work(found)]
    elif found.answers:
        said = [f"Every move has an answer that works, or already ends the game as {me} wants."]
        said += _answers(found, say)
    else:
        said = [f"Every move ends the game as {me} wants."]
    how = "solving every position from here on" if found.is_complete else "a search"
    return [*said, f"No short argument was found: this was computed, by {how}."]


def _cells_that_work(found: Findings) -> str:
    cells = found.cells
    if not found.is_complete:
        return "That cell works, and others may too."
    if len(cells) == len(found.start.moves):
        return "Any move works."
    if len(cells) == 1:
        return "Only that cell works."
    if len(cells) > MOST_CELLS:
        return f"It is one of {len(cells)} cells that work, and the others fail."
    return f"The cells that work are {_listed(cells)}, and the others fail."


def _answers(found: Findings, say: Words) -> list[str]:
    me, other = say.names[found.prover], say.names[found.prover.other]
    answered = list(found.answered.items())
    if found.is_complete and len(answered) <= MOST_ANSWERS:
        (usual, _), *exceptions = answered
        cases = [f", or {x} if {other} has taken {_listed(moves, 'or')}" for x, moves in exceptions]
        said = [f"{me} answers with {usual}{''.join(cases)}."]
    else:
        cases = [f"{_listed(moves, 'or')} with {x}" for x, moves in answered[:MOST_ANSWERS]]
        said = [f"For example, {me} answers {'; '.join(cases)}."]
    if found.is_complete and found.length < len(found.start.moves):
        said.append(f"If {me} then hurries, the game ends within {found.length} moves from now.")
    return said


def _listed(names: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(names[:-1])} {last} {names[-1]}" if len(names) > 1 else names[0]
