"""The method a step at a time: a picture and a sentence for each step, and the animation."""

import io
from functools import partial
from typing import Any, NamedTuple

import networkx as nx
from PIL import Image

from tictac.drawing.canvas import render
from tictac.drawing.picture import Picture
from tictac.drawing.sheet import Box
from tictac.drawing.style import Style, as_style, words_of
from tictac.drawing.tree import TreePainter
from tictac.support.progress import progress

STEP_SECONDS = 4  # long enough to read a sentence


class Frame(NamedTuple):
    picture: Picture
    sentence: str
    box: Box  # of a board that the sentence is about, as fractions of the picture


def frames(graph: "nx.DiGraph[Any]", style: Style | None, captioned: bool = False) -> list[Frame]:
    """From step 0 to the last. The board that a sentence speaks of is ringed."""
    tree = TreePainter(graph)
    found = []
    with progress("Drawing", tree.last_step + 1, "steps") as advance:
        for step in range(tree.last_step + 1):
            sentence, example = tree.explain(step, words_of(as_style(style)))
            picture = render(partial(tree.paint_step, step=step, ring=True, write=captioned), style)
            subject = (tree.marked_at(step) or tree.order)[0] if example is None else example
            found.append(Frame(picture, sentence, picture.regions[subject]))
            advance(1)
    return found


def animation(graph: "nx.DiGraph[Any]", style: Style | None) -> bytes:
    """The steps as a GIF that loops, and rests on the last."""
    images = []
    for frame in frames(graph, style, captioned=True):
        frame.picture.savefig(file := io.BytesIO(), format="png", dpi=110)
        images.append(Image.open(file).convert("RGB"))
    palette = images[-1].quantize(255, Image.Quantize.MAXCOVERAGE)  # the last has every colour
    first, *rest = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images)
    durations = [1000 * STEP_SECONDS] * len(rest) + [2000 * STEP_SECONDS]
    first.save(
        gif := io.BytesIO(), "GIF", save_all=True, append_images=rest, duration=durations, loop=0
    )
    return gif.getvalue()
