import ipywidgets
import pytest
from samples import DRAW, O, X

from tictac import Board, LimitError, TictacError, explore, play
from tictac.engine import sweeps
from tictac.strategies import anywhere, loser
from tictac.widgets.state import Match, Walk


def parts(widget):
    yield widget
    for child in getattr(widget, "children", ()):
        yield from parts(child)


def control(widget, label):
    return next(p for p in parts(widget) if getattr(p, "description", "").split("\n")[0] == label)


def click(widget, *labels):
    for label in labels:
        control(widget, label).click()


def words(widget):
    return " ".join(part.value for part in parts(widget) if isinstance(part, ipywidgets.HTML))


def test_walk():
    walk = Walk(Board(), "O", X)
    for cell in "b2", "b2", "a1":
        walk.play(cell)
    assert walk.game == ("b2", "a1")
    walk.undo()
    assert walk.game == ("b2",)
    walk.redo()
    walk.reset()
    assert walk.board == Board()
    walk.undo()
    walk.play("c3")
    walk.redo()
    assert walk.game == ("b2", "a1", "c3")


def test_the_explorer_shows_each_kind_of_note():
    widget = explore()
    assert "AND node" in words(widget) and "O cannot force a win for X" in words(widget)
    for mode, text in [
        ("the claim", "false"),
        ("grades", "draw"),
        ("game counts", "X 15,648\n= 4,608\nO 5,616"),
        ("random-play chances", "X 69.3%\n= 11.4%\nO 19.3%"),
    ]:
        control(widget, "Show").value = mode
        assert control(widget, "b2").description == f"b2\n{text}"
    control(widget, "Can").value = "X"
    assert "OR node" in words(widget) and "X cannot force a win for X" in words(widget)


def test_positions_and_sizes():
    widget, other = explore(), explore()
    widget.board = "o../.x./..."
    assert widget.board == Board().after("b2", "a1") and other.board == Board()
    control(widget, "Position").value = "<b>/.../..."
    assert "unknown symbol &#x27;&lt;&#x27;" in words(widget) and widget.board == Board().after(
        "b2", "a1"
    )
    control(widget, "Columns").value = 4
    assert widget.board == Board(3, 4) and "O can force" in words(widget)
    control(widget, "Rows").value = 9
    assert widget.board == Board(3, 4) and control(widget, "Rows").value == 3
    assert "limit is 20" in words(widget)
    with pytest.raises(LimitError):
        widget.board = Board(5, 5)
    click(widget, "Undo")
    assert control(widget, "Columns").value == 3 and widget.board == Board().after("b2", "a1")


def test_exploring_a_predicate():
    def full(board):
        return "." not in str(board)

    widget = explore(Board.parse("XOX/.O./X.O"), goal=full)
    assert "O cannot force an ending that meets full" in words(widget)
    click(widget, "c2")
    assert "O can force an ending that meets full" in words(widget)


def test_saving_a_subtree_never_overwrites(tmp_path):
    widget, path = explore(), tmp_path / "tree.svg"
    control(widget, "File").value = str(path)
    click(widget, "Draw subtree", "Save figure")
    first = path.read_text()
    click(widget, "a1", "Draw subtree", "Save figure")
    assert "<svg" in first and path.read_text() == first and "exists already" in words(widget)


def finish(match):
    while match.board.moves:
        match.play(match.board.moves[0])
    return match.game


def test_a_match_keeps_score_and_undo_takes_a_result_back():
    match = Match(Board(), "X", loser, 1)
    game = finish(match)
    assert match.score == (1, 0, 0) and match.sealed() == 0
    match.undo()
    assert match.score == (0, 0, 0) and finish(match) == game
    match.new_game(match.side, loser, 1)
    finish(match)
    assert match.score == (2, 0, 0)


def test_seeds():
    games = [finish(Match(Board(), "O", anywhere, seed)) for seed in (1, 1, 2)]
    assert games[0] == games[1] != games[2]


def test_hints_escape_and_fate_names_the_slip():
    widget = play(seed=0)
    while widget.board.moves:
        click(widget, "Hint")
        click(
            widget, next(c for c in widget.board.moves if "hint" in control(widget, c).description)
        )
    assert widget.board.outcome == DRAW
    click(widget, "New game", "b2")
    slip = next(m for m in widget.board.moves if m not in loser(widget.board))
    click(widget, slip)
    while widget.board.moves:
        click(widget, widget.board.moves[0])
    click(widget, "Where was my fate sealed?")
    assert f"At move 3, when you played {slip}" in words(widget)
    assert "won 1, drawn 1 and lost 0" in words(widget)


@pytest.mark.parametrize("side", "XO")
@pytest.mark.parametrize(
    ("opponent", "never"), [("loser", {"X": O, "O": X}), ("winner", {"X": X, "O": O})]
)
def test_no_click_solves_again(side, opponent, never, monkeypatch):
    sweeps.forget()
    widget = play(Board(4, 4, 4), side=side, opponent=opponent, seed=0)
    monkeypatch.delattr(sweeps, "Table")
    for _ in range(2):
        click(widget, "New game")
        for _ in range(8):
            click(widget, "Hint", *widget.board.moves[:1])
        assert widget.board.outcome not in (None, never[side]) and "Error" not in words(widget)


def test_a_failing_opponent_is_reported_and_the_move_taken_back():
    widget = play(opponent=lambda board: "<i>")
    click(widget, "a1")
    assert widget.board == Board() and "&lt;i&gt;" in words(widget) and "<i>" not in words(widget)
    with pytest.raises(TictacError, match="not a strategy"):
        play(opponent="nobody")


@pytest.mark.parametrize("make", [explore, play])
def test_a_still_picture(make):
    bundle, _ = make()._repr_mimebundle_()
    assert bundle["image/png"].startswith(b"\x89PNG") and "model_id" not in bundle["text/plain"]
