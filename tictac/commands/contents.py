"""The figures and files of the gallery, each with its caption, and the index that shows them."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from tictac import figures

FORMATS = ("png", "svg", "pdf")


class Entry(NamedTuple):
    draw: Callable[..., Any]  # takes style=, and returns a Picture
    caption: str
    alt: str


FIGURES = {
    "method": Entry(
        figures.method,
        "The method. An ending is true if X won. A position is true if any move leads to a true "
        "one where O chooses (OR), and if every move does where X chooses (AND).",
        "A tree of small boards below a late position, with levels labelled AND and OR and each "
        "board marked true or false.",
    ),
    "verdict": Entry(
        figures.verdict,
        "The verdict. O can force X to win after every opening but the centre, and one exception "
        "is enough to make the empty board false.",
        "The empty board, marked false, above the nine openings. Only the centre is marked false.",
    ),
    "mirror": Entry(
        figures.mirror,
        "The proof by hand. X takes the centre, and answers each move with the opposite cell. "
        "A line through the centre holds two opposite cells, one of them O's. X could fill a side "
        "only after O had filled the opposite side. So X never wins.",
        "Two boards. In one, X is in the centre and opposite cells share a number. In the other, "
        "O has completed the top row while X has two cells of the bottom row.",
    ),
    "pairings": Entry(
        figures.pairings,
        "Only the centre escapes. O answers each move with the other cell of its pair. If X takes "
        "the spare, O begins a pair, whose other cell becomes the spare. On the first three boards "
        "O then completes no line and no draw is possible, so X wins. The second stands for every "
        "reply to a2 but c2: if X took a corner or the centre, b3 takes that cell's place. "
        "On the last board every line holds a pair or the spare, so O need never win.",
        "Four boards, each with its empty cells in pairs and one marked spare: after a corner, "
        "after an edge in two cases, and the empty board with four pairs round its centre.",
    ),
    "refutation": Entry(
        figures.refutation,
        "The refutation. X opens in the centre and answers each move with the opposite cell. "
        "Each step is a move by O together with that answer. Whatever O does, X never completes a "
        "line. Moves that lead to symmetric positions are drawn as one.",
        "A graph of boards from X's opening down. Every path ends in a line of O's or a draw.",
    ),
    "openings": Entry(
        figures.openings,
        "Outcomes by opening. A share of games is not a probability: short games are likelier in "
        "random play, and that favours X.",
        "Stacked bars of X's wins, draws and O's wins for the corner, edge and centre openings. "
        "X's part is largest for the centre, and larger as a chance than as a share.",
    ),
    "lengths": Entry(
        figures.lengths,
        "Games by length. X wins on odd moves and O on even ones, and only a full board is a draw.",
        "Horizontal bars for games of five to nine moves, growing with the length.",
    ),
    "lightest": Entry(
        figures.lightest,
        "The lightest-cell rule. Each empty cell shows the weight of its lines, and O takes the "
        "lightest, or one of those that tie. After a corner opening X can hold out only until "
        "every cell that is left completes a line.",
        "A strip of boards with a number in each empty cell and the smallest highlighted, ending "
        "in a line of X's.",
    ),
    "atlas": Entry(
        figures.atlas,
        "Tic-tac-toe is the exception. With three in a row, O can force X to win on every other "
        "board solved whose sides are both at least 3. With four, neither player can force the "
        "other to win on any board that is settled. Each tile's shape says what settled it.",
        "Two grids of tiles, by rows and columns. For k = 3 every settled tile holds an X but the "
        "one for 3×3. For k = 4 none does.",
    ),
    "draws": Entry(
        figures.draws,
        "The eight draws. With three in a row and both sides at least 5, a full board has no line "
        "only if it shows this pattern or its quarter turn. Each can start in four places.",
        "Two full 6×6 boards. In one, pairs of X's and of O's lie like bricks. The other is its "
        "quarter turn.",
    ),
    "torus": Entry(
        figures.torus,
        "The theorem on tori, on 4×8, where lines run over the edges. O answers each move four "
        "columns along, so O never completes a line, and each pair gets one X and one O. But every "
        "draw is this pattern, moved or turned, and that shift joins like to like. "
        "So X must complete a line.",
        "Two 4×8 boards on which cells four columns apart share a number. The second is full, and "
        "cells with the same number hold the same letter.",
    ),
    "poster": Entry(
        figures.poster,
        "Every position up to symmetry, by the number of moves made. O can force X to win from "
        "the shaded ones. Made for A3 paper.",
        "Hundreds of small boards in ten bands, the shaded ones first in each band.",
    ),
}

# Each sentence goes on from the file's name.
_OTHER_FILES = {
    "refutation.proof.json": (
        "proves that O cannot force X to win. Test it with `tictac check`. It is the smallest "
        "such tree, and not the strategy in the picture: X does not always mirror."
    ),
    "o-never-wins.proof.json": "proves that O need never win. Test it with `tictac check`.",
    "method.gif": "is the method a step at a time, as an animation.",
    "play.html": "is the game as one web page. Open it, or put it in an iframe.",
    "explore.html": "is the explorer as one web page. Its address holds the position.",
}
_INTRODUCTION = (
    "`tictac figures` renders each of these as PNG, SVG and PDF. "
    "For a column of a paper add `--width 3.4`, and for a dark page `--theme dark`."
)
_TABLE_NOTE = (
    "The LaTeX tables need `booktabs`. The printed table of openings counts the games after every "
    "cell of a kind, so that they add up; its CSV file counts those after one such cell."
)


def index(holds: Callable[[str], bool], tables: Iterable[str]) -> str:
    """The gallery's README. It shows only the files that the folder `holds`."""
    parts = ["# Figures", _INTRODUCTION]
    for name, entry in FIGURES.items():
        if held := [f"{name}.{kind}" for kind in FORMATS if holds(f"{name}.{kind}")]:
            link = f"[{entry.alt}]({held[0]})"
            picture = link if held[0].endswith("pdf") else f"!{link}"
            parts += [f"## {name}", picture, entry.caption]
    if rows := [_table_links(title) for title in tables if holds(f"tables/{title}.csv")]:
        parts += ["## Tables", _TABLE_NOTE, "\n".join(rows)]
    for file, words in _OTHER_FILES.items():
        if holds(file):
            parts += [f"## {file}", f"[{file}]({file}) {words}"]
    return "\n\n".join(parts) + "\n"


def _table_links(title: str) -> str:
    links = (f"[{kind}](tables/{title}.{kind})" for kind in ("csv", "md", "tex"))
    return f"- {title}: {', '.join(links)}"
