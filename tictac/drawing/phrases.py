"""Every phrase that a figure or a printed table can show. A `Style` may replace any of them."""

import re

from tictac.rules import words
from tictac.rules.words import COLUMNS, Words

PHRASES = words.PHRASES | {
    # Marks, and a figure's rules
    "true": "true",
    "false": "false",
    "true_letter": "T",
    "false_letter": "F",
    "open_letter": "?",
    "draw_letter": "=",
    "rules": "{game}",
    "o_first": "{O} moves first",
    "rules_from": "{game}; from {board}, {player} to move",
    # Numbers
    "thousands": ",",
    "decimal": ".",
    "percent": "{n}%",
    "one_move": "1 move",
    "n_moves": "{n} moves",
    # Trees
    "and": "AND",
    "or": "OR",
    "to_move": "{player} to move",
    "game_over": "game over",
    "gate_key": "{gate}: {player} to move",
    "claim": "The claim: {claim}.",
    "true_key": "true here",
    "false_key": "false here",
    "last_key": "the move just made",
    "ring_key": "the board explained",
    "decides_key": "a move that decides",
    "stubs_key": "the game goes on",
    "count_key": "equivalent moves",
    "turned_key": "board shown turned",
    "refutation_key": "Each step down is {O}'s move and {X}'s answer.\n{X} never completes a line.",
    "highlight_key": "the line of play",
    # Reasons, and the proofs by hand
    "bar_key": "a pair",
    "number_key": "Cells with the same number are a pair.",
    "move_key": "{player}'s move",
    "works_key": "a move that works for {player}",
    "answers_key": "An arrow gives {player}'s answer to a move in its cell.",
    "usual_answer_key": "{player}'s answer to a move in any unmarked cell",
    "take_note": "take",
    "spare_note": "spare",
    "ends_note": "ends",
    "weights_key": "A cell weighs its number divided by {n}.",
    "mirror_title": "{X} takes the centre, and answers each move with the opposite cell.",
    "mirror_centre": "A line through the centre holds a pair, and {O} gets one cell of it.",
    "mirror_side": "Before {X} can fill a side, {O} fills the opposite one and ends the game.",
    "pairings_title": "{O} answers each move with its partner, and leaves the spare to {X}.",
    "pairings_corner": "After a corner,\n{X} must win.",
    "pairings_edge": "After an edge, if {O}\ngets c2, {X} must win.",
    "pairings_facing": "If {X} takes c2 first,\n{X} must still win.",
    "pairings_pinwheel": "With the pinwheel,\n{O} never wins.",
    "torus_title": "{O} answers each move halfway round the torus, and so never completes a line.",
    "torus_shift": "So each player gets one cell of every pair.",
    "torus_draw": "But a full board with no line, such as this, has both cells of every pair "
    "alike. So there is no draw, and {X} must complete a line.",
    # The method, a step at a time
    "step_blank": "Nothing is marked yet: the method starts at the bottom.",
    "step_endings": "Each ending is true if it is {goal}, and false if not.",
    "step_leaves": "The leaves are marked: an ending by its result, others by the play below.",
    "step_one": "{player} chooses at the ringed board. "
    "The move {cell} is {value}, so the board is {value}.",
    "step_every": "{player} chooses at the ringed board. "
    "Every move is {value}, so the board is {value}.",
    "step_undrawn": "{player} chooses at the ringed board. "
    "A move that is not drawn is {value}, so the board is {value}.",
    "step_others": "{sentence} Other boards marked in this step: {n}.",
    "step_nothing": "The boards of this step have no marks.",
    "still": "A still picture. Run its cell for the live one.\n"
    "If tictac was just installed, reload the page first.",
    "back_button": "Back",
    "forward_button": "Forward",
    "play_button": "Play",
    "pause_button": "Pause",
    # Games
    "numbered_move": "{n}. {player} {cell}",
    "after_move": "After {player} {cell},",
    "from_here": "From here,",
    "takes": "{player} takes {cell}",
    # Charts, the atlas and the poster
    "share_title": "Share of games",
    "chance_title": "Chance in random play",
    "lengths_title": "Number of games",
    "corner": "corner",
    "edge": "edge",
    "centre": "centre",
    "inner": "inner",
    "k_is": "k = {n}",
    "k_at_least": "k ≥ {n}",
    "atlas_true": "{O} can force {X} to win",
    "atlas_false": "{O} cannot",
    "atlas_reversed": "{X} can force {O} to win",
    "atlas_neither": "neither can",
    "atlas_open": "not solved",
    "atlas_argument": "by an argument",
    "atlas_table": "by a table",
    "atlas_search": "by a search",
    "atlas_shapes": "A shape says only what settled whether {O} can.",
    "atlas_axes": "Rows down, columns across; k in a row win.",
    "atlas_tori": "Each board is a torus.\nRows down, columns across; k in a row win.",
    "atlas_rest": "The other boards of this table have {ks}, and on those neither can.",
    "atlas_home": "tic-tac-toe",
    "draws_title": "The {n} ways to fill a large board with no three in a row",
    "draws_upright": "One pattern,\nstarted in any of {n} places",
    "draws_turned": "Its quarter turn,\nstarted in any of {n} places",
    "poster_title": "Can {O} force {X} to win?",
    "poster_summary": "All {n} positions of tic-tac-toe, up to rotation and reflection. "
    "{O} can from {true} of them.",
    "poster_band": "{true} of {n} true",
    # Tables. A heading's key is its column's name, and "_heading".
    "yes": "yes",
    "no": "no",
    "win": "win",
    "loss": "loss",
    "share_of": "{outcome}, share",
    "chance_of": "{outcome}, chance",
    "x_wins_heading": "{X} wins",
    "draws_heading": "Draws",
    "o_wins_heading": "{O} wins",
    "cell_heading": "Move",
    "moves_heading": "Cells of this kind (counts are for one)",
    "opening_heading": "Opening",
    "choices_heading": "Cells",
    "forced_heading": "{O} can force {X} to win",
    "basis_heading": "Settled by",
    "all": "all",
    "cells_heading": "Cells",
    "games_heading": "Games",
    "grade_heading": "Result if both play to win",
    "hypothesis_heading": "Hypothesis",
    "length_heading": "Moves",
    "chance_heading": "Chance",
    "share_heading": "Share",
    "ply_heading": "Moves made",
    "nodes_heading": "Nodes",
    "positions_heading": "Positions",
    "classes_heading": "Classes",
    "goal_heading": "Goal",
    "X_heading": "{X} can",
    "O_heading": "{O} can",
    "x_heading": "{X} plays",
    "o_heading": "{O} plays",
    "rows_heading": "Rows",
    "cols_heading": "Columns",
    "k_heading": "k",
    "wrap_heading": "Torus",
    "x_can_lose_heading": "{X} can lose",
    "board_heading": "Position",
    "to_move_heading": "To move",
    "outcome_heading": "Outcome",
    "canonical_heading": "Class",
    "soonest_heading": "Moves needed",
    "value_heading": "Value for {X}",
    "boards_heading": "Boards",
    "answer_heading": "Can {O} force {X} to win?",
    "rests_on_heading": "Rests on",
    "where_heading": "Where",
}
# A Style pickled before version 0.4 holds every phrase. These are not the user's own wording.
REWORDED = {
    "moves_heading": "Such moves",
    "grade_heading": "Best play",
    "count_key": "mirror-image moves",
    "atlas_open": "open",
    "atlas_rest": "With {ks}, neither can on any of these boards.",
    "step_endings": "Each ending is true if it meets the claim's goal, and false if not.",
    "step_one": "{player} chooses here, and {cell} is {value}, so this is {value}.",
    "step_every": "{player} chooses here, and every move is {value}, so this is {value}.",
    "step_undrawn": "{player} chooses here, and a move not drawn is {value}, so this is {value}.",
    "step_others": "{sentence} (And {n} more, by the same rule.)",
}


class Phrasebook(Words):
    """The phrases of figures and tables in one language, and its way to write numbers."""

    def number(self, value: float, form: str = ",") -> str:
        signs = {ord(","): self("thousands"), ord("."): self("decimal")}
        return format(value, form).translate(signs)

    def percent(self, part: float) -> str:
        """To a tenth, but never rounded to a certainty that it is not."""
        if 0 < part < 0.0005 or 0.9995 <= part < 1:
            bound = "<" + self.number(0.1) if part < 0.5 else ">" + self.number(99.9)
            return self("percent", n=bound)
        return self("percent", n=self.number(100 * float(part), ".1f"))

    def moves(self, n: int) -> str:
        return self("one_move") if n == 1 else self("n_moves", n=self.number(n))

    def grade(self, grade: int) -> str:
        return self(("loss", "draws", "win")[grade + 1])

    def heading(self, column: str) -> str:
        """Of one of our columns; any other stays as it is."""
        outcome, _, kind = column.rpartition("_")
        if outcome in COLUMNS.values() and kind in ("share", "chance"):
            return self(f"{kind}_of", outcome=self.heading(outcome))
        return self(f"{column}_heading") if f"{column}_heading" in PHRASES else column

    def place(self, name: str) -> str:
        """A kind of cell, such as "corner". The name of one cell stays as it is."""
        return self(name) if name in ("corner", "edge", "centre", "inner", "all") else name


ENGLISH = Phrasebook(PHRASES)
_LATEX = {sign: f"\\{sign}" for sign in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after \\ or a rule, a bare one would start an optional argument
    "*": "{*}",
    '"': r"\texttt{\char34}",  # the one straight quote that every font encoding has
    "'": r"\textquotesingle{}",
    "`": r"\textasciigrave{}",
    "−": "$-$",
    "–": "--",
}
TO_LATEX = str.maketrans(_LATEX)


def printable(text: str) -> str:
    """With a space for each line end or control character, which would spoil a row or an SVG."""
    return re.sub("[\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]", " ", text)
