"""`step_through`, and the still picture of every widget."""

import re

import networkx as nx
import pytest
from ipywidgets import Widget

from tictac import Board, Style, TictacError, explore, game_tree, play, step_through


def test_stepping_through_a_tree():
    widget = step_through(game_tree(Board.parse("XOX/.O./X.O")), style=Style(names=("X", "P2")))
    widget.step = 3
    assert "P2 chooses at the ringed board. The move c2 is true, so the board is true." in repr(
        widget
    )
    widget.step = 99
    assert re.fullmatch(
        "<Step 4 of 4: X chooses .* c2 is false, so the board is false.>", repr(widget)
    )
    widget.step = 1
    assert "true if it is a win for X, and false if not" in repr(widget)
    widget.step = None
    assert widget.step == 4
    with pytest.raises(TictacError, match="step must be"):
        widget.step = -1
    graph = game_tree(depth=1)
    for wrong, cause in (nx.MultiDiGraph(graph), "multigraph"), (graph.reverse(), "reversing"):
        with pytest.raises(TictacError, match=cause):
            step_through(wrong)
    assert len({frame["src"] for frame in widget._steps["frames"]}) == 5


def test_every_step_has_the_same_key_which_explains_the_ring():
    frames = step_through(game_tree(Board.parse("XOX/.O./X.O")))._frames
    keys = [
        [(x.get_text(), x.get_position()) for x in f.picture.axes[0].texts[-6:]] for f in frames
    ]
    assert all(key == keys[0] for key in keys)
    assert "the board explained" in dict(keys[0])


def open_widgets():
    return set(Widget.get_manager_state()["state"])


@pytest.mark.parametrize("make", [explore, play, lambda: step_through(game_tree(depth=0))])
def test_a_still_picture_and_closing(make):
    before = open_widgets()
    bundle, metadata = (widget := make())._repr_mimebundle_()
    assert bundle["image/png"].startswith("iVBOR") and "model_id" not in bundle["text/plain"]
    assert "A still picture." in [x.get_text()[:16] for x in widget._still().axes[0].texts]
    assert open_widgets() > before and metadata["tictac"] == "widget"
    widget.close()
    assert open_widgets() == before
