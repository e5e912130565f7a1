"""Finding a proof of a claim, or of its opposite: the smallest, or one that is quick to find."""

from collections.abc import Callable
from itertools import count
from random import Random

from tictac.checking.proofs import Proof
from tictac.engine.claims import Claim, fits_table
from tictac.engine.plans import plan_for
from tictac.engine.sweeps import Lookup, lookup, quickest
from tictac.method import propagate
from tictac.rules.board import Board, as_board, opposite_cells
from tictac.rules.goals import Goal
from tictac.rules.outcomes import Outcome, Player, as_player
from tictac.support import limits
from tictac.support.errors import LimitError
from tictac.support.progress import progress

# The prover's move and where it leads, given the positions that the next level already has.
Chooser = Callable[[Board, dict[Board, None]], tuple[str, Board]]
_SAMPLE_GAMES = 20
_LISTABLE = 16  # empty cells; with more, every position will not fit in memory


def prove(
    board: Board,
    player: Player | str,
    goal: Goal,
    *,
    budget: int | None = None,
    smallest: bool = True,
) -> Proof:
    """A tree in which `player` forces `goal`, or the other prevents it.

    It has the fewest nodes that it can, which takes a visit to every position. With
    `smallest=False` the engine guides it instead, and `budget` counts only the proof's own moves.
    """
    player = as_player(player)
    usual = limits.POSITIONS if limits.flag(smallest, "smallest") else limits.PROOF_MOVES
    allowance = limits.Budget(usual if budget is None else budget)
    find = _smallest if smallest else _guided
    holds, choose = find(as_board(board), player, goal, allowance.size)
    prover = player if holds else player.other

    moves = {}
    layer = {board: None}  # a set that keeps its order
    turns = 0  # of the opponent, so far
    with progress("Proving", None, "positions") as advance:
        while layer:
            following: dict[Board, None] = {}
            replies = 0
            for position in layer:
                if position.outcome is None and position.to_move is prover:
                    moves[str(position)], child = choose(position, following)
                    following[child] = None
                else:
                    for child in _unfinished_children(position):
                        replies += 1
                        if child not in following:
                            allowance.spend()
                            following[child] = None
                advance(1)
            layer = following
            turns += bool(replies)
            if replies and len(layer) > 300 and not smallest and not fits_table(board):
                _refuse_if_hopeless(list(layer), turns, replies / len(layer), choose, allowance)
    return Proof(board, player, goal, holds, moves)


def _unfinished_children(position: Board) -> list[Board]:
    return [child for _, child in position.children() if child.outcome is None]


def _refuse_if_hopeless(
    layer: list[Board], turns: int, parents: float, choose: Chooser, allowance: limits.Budget
) -> None:
    """Estimate the proof's size from random games below a layer, after Knuth (1975).

    Along one game, a layer is wider than the last by the opponent's number of replies, divided by
    how many parents share a position. After n turns that is n at most, which would give a lower
    bound. So far it has been `parents`, after `turns` turns. The estimate lies between the two,
    nearer the bound, and is still too low on the boards that finish.
    """
    sharing = (parents / turns) ** (1 / 3)  # the parents of a position, for each turn played
    chance = Random(0)
    size = float(allowance.spent)
    for position in chance.choices(layer, k=_SAMPLE_GAMES):
        width = len(layer) / _SAMPLE_GAMES  # of the part of a layer that this game stands for
        for n in count(turns + 1):
            _, answered = choose(position, {})
            replies = _unfinished_children(answered)
            if not replies:
                break
            width *= len(replies) / max(1, n * sharing)
            size += width
            position = chance.choice(replies)
            if size > max(allowance.size, limits.PROOF_MOVES):
                raise LimitError(
                    f"this proof would need more than {limits.PROOF_MOVES:,} positions, "
                    "which is about all that a proof file can hold",
                    "no budget will make it fit, so ask explain() for the reason and a strategy, "
                    "or start from a later position",
                )


def _smallest(board: Board, player: Player, goal: Goal, budget: int) -> tuple[bool, Chooser]:
    try:
        value = propagate(board, player, goal, budget=budget)
    except LimitError as error:
        cure = error.cure if len(board.moves) <= _LISTABLE else "start from a later position"
        raise LimitError(error.cause, f"say smallest=False, or {cure}") from None
    holds = value[board]
    prover = player if holds else player.other

    size: dict[Board, int] = {}  # of the smallest tree below each position that the prover wins
    with progress("Sizing", len(value), "positions") as advance:
        for position in value:  # children come before their parents
            if value[position] == holds:
                below = [size[child] for _, child in position.children() if child in size]
                needed = min(below, default=0) if position.to_move is prover else sum(below)
                size[position] = 1 + needed
            advance(1)

    def choose(position: Board, following: dict[Board, None]) -> tuple[str, Board]:
        # Ties go by class, so that symmetric positions are answered alike and can be merged.
        options = [(move, child) for move, child in position.children() if child in size]
        return min(options, key=lambda option: (size[option[1]], str(option[1].canonical())))

    return holds, choose


def _guided(board: Board, player: Player, goal: Goal, budget: int) -> tuple[bool, Chooser]:
    """A file lists positions, so it is short if games meet again, and if they end soon."""
    claim = Claim(board, player, goal, None if isinstance(goal, Outcome) else budget)
    holds = claim.holds_at(board)
    prover = player if holds else player.other
    urgency: Lookup | None = None  # higher where the prover can end the game sooner
    if isinstance(goal, Outcome) and claim.method == "table":
        target = goal if holds else ~goal
        if Outcome.DRAW not in target:  # else the games may all run to a full board
            urgency = lookup(quickest(prover, target), board)

    plan = plan_for(board, player, goal) if claim.method == "search" else None

    def choose(position: Board, following: dict[Board, None]) -> tuple[str, Board]:
        if plan and (planned := plan.with_all_cells_paired.move(position)):
            return planned, position.after(planned)
        children = dict(position.children())
        for move, child in children.items():
            if child in following:  # the proof has this position already
                return move, child
        if urgency:
            return max(children.items(), key=lambda option: urgency(option[1]))
        # A cell opposite one of the opponent's comes first, as more games then meet again.
        facing = opposite_cells(position, prover.other)
        children = dict(sorted(children.items(), key=lambda option: option[0] not in facing))
        # The claim's own search has found a right first move. Glance for that, to skip the others.
        move = str(claim.move_to(holds, children, glance=position.ply < board.ply + 2))
        return move, children[move]

    return holds, choose
