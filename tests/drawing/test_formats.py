"""In a notebook a drawing goes through IPython's formatters, as a plain figure does."""

import logging

import matplotlib as mpl
import nbclient
import pytest
from matplotlib.figure import Figure
from nbformat.v4 import new_code_cell, new_notebook
from samples import saved

from tictac import Board, draw_board

DRAWINGS = "display(draw_board(Board()), Board(), Game(Board(), 'b2'), explain(Board()))"
PYPLOT = "import matplotlib.pyplot as plt; plt.close(plt.figure())"


def outputs_of(*cells):
    cells = [new_code_cell(code) for code in ("from tictac import *", *cells)]
    return [cell.outputs for cell in nbclient.execute(new_notebook(cells=cells)).cells[1:]]


def kinds(outputs):
    return [set(output.data) - {"text/plain"} for output in outputs]


@pytest.mark.slow
def test_a_drawing_follows_the_setting_both_before_pyplot_is_used_and_after():
    def setting(*formats):
        return f"%config InlineBackend.figure_formats = {[*formats]}\n{DRAWINGS}"

    usual, svg, _, still_svg, several, png, widget, plain = outputs_of(
        *(DRAWINGS, setting("svg"), PYPLOT, DRAWINGS, setting("retina", "pdf"), setting("png")),
        '%config InlineBackend.figure_formats = ["svg"]\nexplore()',
        "plt.plot([1]);",
    )
    assert kinds(usual) == [{"image/png"}] * 4 and png == usual
    assert usual[0].metadata["image/png"]["width"] == draw_board(Board()).screen_width
    assert kinds(svg) == [{"image/svg+xml"}] * 4 and still_svg == svg
    assert kinds(several) == [{"image/png", "application/pdf"}] * 4
    assert "image/png" in widget[0].data and kinds(plain) == [{"image/svg+xml"}]


@pytest.mark.slow
def test_a_drawing_that_is_appended_to_an_output_widget_lands_in_it():
    code = """import ipywidgets
out = ipywidgets.Output()
for drawing in draw_board(Board()), Board():
    out.append_display_data(drawing)
assert [x["data"]["image/png"][:5] for x in out.outputs] == ["iVBOR"] * 2"""
    assert outputs_of(code, PYPLOT, code) == [[], [], []]


def test_the_fonts_that_are_built_into_pdf_bring_no_complaint(caplog):
    with mpl.rc_context({"pdf.use14corefonts": True}), caplog.at_level(logging.WARNING):
        draw_board(Board(), {"a1": "note"}, ax=(figure := Figure()).add_subplot())
        assert b"Helvetica" in saved(figure, "pdf")
    assert not [line for line in caplog.messages if "not found" in line]
