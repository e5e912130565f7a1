"""The game tree as a networkx graph, or streamed to a file."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from typing import TYPE_CHECKING

from tictac import files, limits
from tictac.engine.solver import solve
from tictac.errors import TictacError
from tictac.method import propagate
from tictac.outcomes import Outcome, Player, as_outcomes, as_player, outcome_names
from tictac.playing import Strategy, as_strategy, choices
from tictac.progress import progress
from tictac.proofs import Proof
from tictac.rules import Board, Goal, as_board
from tictac.words import claim

if TYPE_CHECKING:
    import networkx as nx

FORMAT = 1
Node = tuple[str, ...]
Steps = Callable[[Board], dict[str, Board]]
Value = Callable[[Board], bool]


def game_tree(
    board: Board = Board(),
    depth: int | None = None,
    merge: bool = False,
    *,
    player: Player | str | None = None,
    goal: Goal | None = None,
    follow: Proof | Strategy | None = None,
    side: Player | str | None = None,
    budget: int = limits.NODES,
) -> "nx.DiGraph[Node]":
    """The tree below `board`, `depth` moves deep, marked by whether `player` can force `goal`.

    The claim is the hypothesis, or that of a proof being followed, unless another is given.
    `follow` keeps only the branches of a proof, or of a strategy played by `side` (by default
    `player`). `merge` folds each class of positions into one node.

    A node is the tuple of moves that leads to it, so the root is `()`. Nodes carry `board`,
    `value`, `gate`, `depth` and `cut` (unfinished, but at the last depth). Edges carry `move`,
    `count` (the moves they stand for) and `turned` (the child is shown rotated or reflected).
    """
    import networkx as nx

    board, allowance = as_board(board), limits.Budget(budget, "nodes", "use less depth, merge, ")
    last = len(board.moves) if depth is None else limits.whole(depth, "depth", 0)
    if isinstance(follow, Proof):
        player, goal = player or follow.player, follow.goal if goal is None else goal
        side, follow = follow.prover, follow.strategy
    player = as_player(Player.O if player is None else player)
    goal = Outcome.X_WINS if goal is None else goal
    steps = _steps(as_strategy(follow) if follow is not None else None, as_player(side or player))

    value = _value(board, player, goal, budget)
    if merge:
        symmetric = follow is None and isinstance(goal, Outcome)
        layers = _classes(board, last, steps, symmetric, allowance)
    else:
        _count_nodes(board, last, steps, allowance)
    graph: nx.DiGraph[Node] = nx.DiGraph(claim=claim(player, goal))

    def add(node: Node, position: Board) -> None:
        over = position.outcome is not None
        gate = None if over else "OR" if position.to_move is player else "AND"
        cut = not over and len(node) == last
        graph.add_node(
            node, board=position, value=value(position), gate=gate, depth=len(node), cut=cut
        )

    add((), board)
    waiting: list[tuple[Node, Board]] = [((), board)]
    names: dict[Board, Node] = {}  # of the classes met so far
    with progress("Building", None, "nodes") as advance:
        for node, position in waiting:  # which grows as we go
            advance(1)
            if merge:
                twins = layers[len(node)][position.canonical()]
                _refuse_unlike(position, twins, value, steps if len(node) < last else None)
            alike: dict[object, dict[str, Board]] = {}
            for move, child in steps(position).items() if len(node) < last else ():
                alike.setdefault(child.canonical() if merge else move, {})[move] = child
            for kind, moves in alike.items():
                move = next(iter(moves))
                name = (
                    names.setdefault(kind, (*node, move))
                    if isinstance(kind, Board)
                    else (*node, move)
                )
                if name not in graph:
                    add(name, moves[move])
                    waiting.append((name, moves[move]))
                exact = [m for m, child in moves.items() if child == graph.nodes[name]["board"]]
                graph.add_edge(
                    node, name, move=(exact or [move])[0], count=len(moves), turned=not exact
                )
    return graph


def export_tree(
    board: Board,
    path: files.PathLike,
    *,
    player: Player | str = Player.O,
    goal: Outcome = Outcome.X_WINS,
    budget: int = limits.NODES,
) -> int:
    """Stream the whole tree below `board` to a file as nested JSON. Returns the number of nodes."""
    board, player, goal = as_board(board), as_player(player), as_outcomes(goal)
    steps, allowance = _steps(None, player), limits.Budget(budget, "nodes")
    value = _value(board, player, goal, budget)
    _count_nodes(board, len(board.moves), steps, allowance)
    about = {"format": FORMAT, "k": board.k, "first": board.first, "player": player}

    @cache
    def fields(position: Board) -> str:
        return f'"board":"{position}","value":{json.dumps(value(position))},"children":{{'

    def pieces(position: Board, opening: str) -> Iterator[str]:
        yield opening + fields(position)
        for i, (move, child) in enumerate(steps(position).items()):
            yield from pieces(child, f'{"," * bool(i)}"{move}":{{')
        yield "}}"

    opening = json.dumps(about | {"goal": outcome_names(goal)}, separators=(",", ":"))[:-1] + ","
    with files.replacing(path) as file, progress("Exporting", allowance.spent, "nodes") as advance:
        for piece in pieces(board, opening):
            file.write(piece.encode())
            if piece == "}}":
                advance(1)
        file.write(b"\n")
    return allowance.spent


def _steps(strategy: Strategy | None, side: Player) -> Steps:
    @cache
    def steps(position: Board) -> dict[str, Board]:
        if strategy and position.to_move is side and position.outcome is None:
            return {move: position.after(move) for move in choices(strategy, position)}
        return dict(position._children())

    return steps


def _value(board: Board, player: Player, goal: Goal, budget: int) -> Value:
    if not isinstance(goal, Outcome):
        return propagate(board, player, goal, budget=max(budget, limits.POSITIONS)).__getitem__
    solution = solve(board)
    return cache(lambda position: solution.can_force(position, player, goal))


def _count_nodes(board: Board, depth: int, steps: Steps, allowance: limits.Budget) -> None:
    """Spend a tree's nodes without building it, so that too large a one is refused quickly."""
    layer = Counter([board])
    allowance.spend()
    for _ in range(min(depth, len(board.moves))):
        layer, parents = Counter(), layer
        for position, ways in parents.items():
            for child in steps(position).values():
                allowance.spend(ways)
                layer[child] += ways


def _classes(
    board: Board, depth: int, steps: Steps, symmetric: bool, allowance: limits.Budget
) -> list[dict[Board, list[Board]]]:
    """For each depth, each class with the members reached; one is enough if all must be alike."""
    layers = [{board.canonical(): [board]}]
    with progress("Merging", None, "positions") as advance:
        while len(layers) <= depth and layers[-1]:
            following: dict[Board, list[Board]] = {}
            for position in (member for members in layers[-1].values() for member in members):
                advance(1)
                for child in steps(position).values():
                    allowance.spend()
                    members = following.setdefault(child.canonical(), [])
                    if not members or not (symmetric or child in members):
                        members.append(child)
            layers.append(following)
    return layers


def _refuse_unlike(position: Board, twins: list[Board], value: Value, steps: Steps | None) -> None:
    """Merging is honest only where the goal and the strategy treat mirror images alike."""

    def future(member: Board) -> object:
        return value(member), steps and {child.canonical() for child in steps(member).values()}

    for twin in twins:
        if twin != position and future(twin) != future(position):
            raise TictacError(
                f"the goal or strategy treats the mirror images {position} and {twin} "
                "differently, so they cannot be one node; use merge=False"
            )
