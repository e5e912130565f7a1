"""The game tree as a networkx graph, or streamed to a file."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING

from tictac.checking.choices import CheckedStrategy, Choices, Strategy
from tictac.checking.proofs import Proof
from tictac.engine.claims import Claim, usual_budget
from tictac.rules.board import Board, as_board, stored_rules
from tictac.rules.goals import Goal
from tictac.rules.outcomes import Outcome, Player, as_outcomes, as_player, outcome_names
from tictac.rules.words import claim, name_of
from tictac.support import files, limits
from tictac.support.errors import TictacError
from tictac.support.progress import progress

if TYPE_CHECKING:
    import networkx as nx

Node = tuple[str, ...]


def game_tree(
    board: Board = Board(),
    depth: int | None = None,
    merge: bool = False,
    *,
    player: Player | str | None = None,
    goal: Goal | None = None,
    follow: Proof | Strategy | None = None,
    side: Player | str | None = None,
    budget: int = limits.TREE_NODES,
) -> "nx.DiGraph[Node]":
    """The tree below `board`, `depth` moves deep, marked by whether `player` can force `goal`.

    The claim is the hypothesis, or that of a proof being followed, unless another is given.
    `follow` keeps only the branches of a proof, or of a strategy played by `side` (by default
    `player`). `merge` folds each class of positions into one node.

    A node is the tuple of moves that leads to it, so the root is `()`. Nodes carry `board`,
    `value`, `gate`, `depth` and `cut` (unfinished, but at the last depth). Edges carry `move`,
    `count` (the moves they stand for) and `turned` (the child is shown rotated or reflected).
    If the strategy gives unequal weights, they also carry their exact `chance`, as in an audit.
    """
    if isinstance(follow, Proof):
        player = player or follow.player
        goal = follow.goal if goal is None else goal
        side = follow.prover
        follow = follow.strategy
    player = as_player(Player.O if player is None else player)
    goal = Outcome.X_WINS if goal is None else goal
    last = len(as_board(board).moves) if depth is None else limits.whole(depth, "depth", 0)
    merge = limits.flag(merge, "merge")
    value = _values(board, player, goal, limits.whole(budget, "budget", 1))
    side = as_player(side or player)
    return tree_marked_by(value, board, last, merge, player, goal, budget, follow, side)


def tree_marked_by(
    value: Callable[[Board], bool | None],
    board: Board,
    last: int,
    merge: bool,
    player: Player,
    goal: Goal,
    budget: int,
    follow: Strategy | None = None,
    side: Player = Player.O,
) -> "nx.DiGraph[Node]":
    """`game_tree`, down to the depth `last`. It solves nothing, but asks `value` for each mark."""
    import networkx as nx

    allowance = limits.Budget(budget, "nodes", "use less depth, merge, ")
    strategy = None if follow is None else CheckedStrategy(follow, allowance)
    moves = _Moves(strategy, side, merge)
    if not merge:
        _count_nodes(board, last, moves, allowance)

    # The claim's parts are plain text and numbers, which other programs' formats can hold.
    stored_goal = goal.value if isinstance(goal, Outcome) else name_of(goal)
    graph: nx.DiGraph[Node] = nx.DiGraph(
        claim=claim(player, goal), player=player.value, goal=stored_goal
    )
    # A strategy or a predicate may treat the members of a class differently.
    may_differ = strategy is not None or not isinstance(goal, Outcome)
    images = _grow(graph, board, last, moves, allowance, may_differ)
    if strategy:
        strategy.confirm()
    weighted = strategy is not None and strategy.weighted

    def future(position: Board, cut: bool) -> object:
        below = {} if cut else moves.chances(position)
        return value(position), below if weighted else set(below)

    for node, data in graph.nodes.items():
        position = data["board"]
        over = position.outcome is not None
        gate = None if over else "OR" if position.to_move is player else "AND"
        cut = not over and len(node) == last
        data.update(value=value(position), gate=gate, depth=len(node), cut=cut)
        for image in images.get(node, ()):
            are_settled = None not in (value(image), value(position))
            if are_settled and future(image, cut) != future(position, cut):
                raise TictacError(
                    f"the goal or strategy treats the symmetric positions {position} and {image} "
                    "differently, so they cannot be one node",
                    "use merge=False",
                )
        if weighted and not cut:
            chances = moves.chances(position).values()
            for edge, chance in zip(graph[node].values(), chances, strict=True):
                edge["chance"] = chance
    return graph


class _Moves:
    """The moves that a tree follows: a strategy's on its side's turn, and otherwise all."""

    def __init__(self, strategy: CheckedStrategy | None, side: Player, merge: bool) -> None:
        self.strategy = strategy
        self.side = side
        self.merge = merge
        self.weights = cache(self._weights)
        self.children = cache(self._children)
        self.branches = cache(self._branches)

    def _weights(self, position: Board) -> Choices:
        if self.strategy and position.to_move is self.side and position.outcome is None:
            return self.strategy(position)
        return dict.fromkeys(position.moves, 1)

    def _children(self, position: Board) -> dict[str, Board]:
        return {move: position.after(move) for move in self.weights(position)}

    def _branches(self, position: Board) -> dict[Board, list[str]]:
        """The moves, grouped by the position or, if merging, the class that they lead to."""
        found = defaultdict(list)
        for move, child in self.children(position).items():
            found[child.canonical() if self.merge else child].append(move)
        return found

    def chances(self, position: Board) -> dict[Board, Fraction]:
        weights = self.weights(position)
        return {
            key: Fraction(sum(weights[move] for move in group), sum(weights.values()))
            for key, group in self.branches(position).items()
        }


def _grow(
    graph: "nx.DiGraph[Node]",
    board: Board,
    depth: int,
    moves: _Moves,
    allowance: limits.Budget,
    all_images: bool,
) -> dict[Node, list[Board]]:
    """Add the nodes and edges, level by level. A class is named and shown as it is first met.

    With `all_images`, returns each merged node's other members that play reaches.
    """
    graph.add_node((), board=board)
    waiting: list[tuple[Node, Board]] = [((), board)]
    classes: dict[Board, tuple[Node, Board]] = {}
    images: dict[Node, list[Board]] = defaultdict(list)
    with progress("Building", None, "positions") as advance:
        for parent, position in waiting:  # the list grows as we go
            if len(parent) == depth:
                break
            children = moves.children(position)
            for key, group in moves.branches(position).items():
                node, shown = (*parent, group[0]), children[group[0]]
                if moves.merge:
                    node, shown = classes.setdefault(key, (node, shown))
                if node not in graph:
                    graph.add_node(node, board=shown)
                    waiting.append((node, shown))
                exact = [move for move in group if children[move] == shown]
                graph.add_edge(
                    parent, node, move=(exact or group)[0], count=len(group), turned=not exact
                )
            for member in [position, *images[parent]] if moves.merge else ():
                for child in moves.children(member).values():
                    size = len(child.cells)  # finding a class takes longer on a larger board
                    allowance.spend(max(size // 8, limits.cost(size, child.ply)))
                    if all_images and child.canonical() in classes:
                        node, shown = classes[child.canonical()]
                        if child != shown and child not in images[node]:
                            images[node].append(child)
            advance(1)
    return images


def export_tree(
    board: Board,
    path: files.PathLike,
    *,
    player: Player | str = Player.O,
    goal: Outcome = Outcome.X_WINS,
    budget: int = limits.TREE_NODES,
) -> int:
    """Stream the whole tree below `board` to a file as nested JSON. Returns the number of nodes."""
    board = as_board(board)
    player = as_player(player)
    goal = as_outcomes(goal)
    moves = _Moves(None, player, merge=False)
    allowance = limits.Budget(budget, "nodes")
    value = _values(board, player, goal, budget)
    _count_nodes(board, len(board.moves), moves, allowance)
    about = stored_rules(board) | {"player": player}

    @cache
    def fields(position: Board) -> str:
        return f'"board":"{position}","value":{json.dumps(value(position))},"children":{{'

    def pieces(position: Board, opening: str) -> Iterator[str]:
        yield opening + fields(position)
        for i, (move, child) in enumerate(moves.children(position).items()):
            yield from pieces(child, f',"{move}":{{' if i else f'"{move}":{{')
        yield "}}"

    opening = json.dumps(about | {"goal": outcome_names(goal)}, separators=(",", ":"))[:-1] + ","
    with files.replacing(path) as file, progress("Exporting", allowance.spent, "nodes") as advance:
        for piece in pieces(board, opening):
            file.write(piece.encode())
            if piece == "}}":
                advance(1)
        file.write(b"\n")
    return allowance.spent


def _values(board: Board, player: Player, goal: Goal, budget: int) -> Callable[[Board], bool]:
    """Whether the claim holds at each position. A tree's budget can only raise the claim's own."""
    value = cache(Claim(board, player, goal, max(budget, usual_budget(goal))).holds_at)
    value(board)  # so that a board that is out of reach is refused before its tree is counted
    return value


def _count_nodes(board: Board, depth: int, moves: _Moves, allowance: limits.Budget) -> None:
    """Spend a tree's nodes without building it, so that too large a one is refused quickly."""
    layer = Counter([board])
    allowance.spend()
    for _ in range(min(depth, len(board.moves))):
        parents = layer
        layer = Counter()
        for position, ways in parents.items():
            for child in moves.children(position).values():
                allowance.spend(ways)
                layer[child] += ways
