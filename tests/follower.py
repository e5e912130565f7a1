"""A player who knows only what a reason says, and chooses as badly as the words allow.

It plays the naive game, and shares no code with the package. Each sentence that it knows is a
method, under a pattern that spells out every word. A sentence that it does not know is a failure,
so no claim goes unchecked. One that is left out leaves the choice open.
"""

import re
from fractions import Fraction
from functools import cache
from itertools import product

from naive import flat, other, results, twin

ENDINGS = {"a win for X": "X", "a draw": "draw", "a win for O": "O"}
BY_PAIR, BY_SPARE = "both cells of a pair", "the spare cell"
BY_PARTNERS = "cells whose partners would complete a line for {} first"
BY_FIRST = "{}, which {} takes now"
MIRRORS = {
    "the opposite cell": lambda r, c, bottom, right: (bottom - r, right - c),
    "its reflection from left to right": lambda r, c, bottom, right: (r, right - c),
    "its reflection from top to bottom": lambda r, c, bottom, right: (bottom - r, c),
    "its reflection in the falling diagonal": lambda r, c, bottom, right: (c, r),
    "its reflection in the rising diagonal": lambda r, c, bottom, right: (right - c, bottom - r),
}


def several(item, last):
    return f"{item}(?:(?:, {item})* {last} {item})?"


CELL, ENDING = r"[a-z]\d+", f"(?:{'|'.join(ENDINGS)})"
CAUSE = f"(?:{BY_PAIR}|{BY_SPARE}|{BY_PARTNERS.format('[XO]')}|{BY_FIRST.format(CELL, '[XO]')})"
EXAMPLE = f"{several(CELL, 'or')} with {CELL}"
# What each <blank> in a pattern stands for. Each becomes an argument of the sentence's method.
BLANKS = {
    "player": "[XO]",
    "players": "X|O|X or O",
    "winner": "X|O|somebody",
    "cell": CELL,
    "cells": several(CELL, "and"),
    "pairs": several(f"{CELL}–{CELL}", "and"),
    "n": r"\d+",
    "fraction": r"\d+(?:/\d+)?",
    "ending": ENDING,
    "endings": f"{ENDING}(?: or {ENDING})*",
    "mirror": "|".join(MIRRORS),
    "shift": r"\d+ rows?|\d+ columns?|\d+ rows? and \d+ columns?",
    "causes": f"{CAUSE}(?:, or {CAUSE})*",
    "exceptions": f"(?:, or {CELL} if [XO] has taken {several(CELL, 'or')}){{0,2}}",
    "examples": f"{EXAMPLE}(?:; {EXAMPLE}){{0,2}}",
}
SENTENCES = {}  # from a pattern to its method


def says(pattern):
    def register(method):
        SENTENCES[re.compile(re.sub(r"<(\w+)>", lambda x: f"({BLANKS[x[1]]})", pattern))] = method
        return method

    return register


def cells_in(text):
    return re.findall(r"\b[a-z]\d+\b", text)


def endings_in(text):
    return {ENDINGS[part] for part in text.split(" or ")}


@cache
def understood(sentence):
    found = [(say, x) for known, say in SENTENCES.items() if (x := known.fullmatch(sentence))]
    assert len(found) == 1, sentence
    return found[0]


def follower_of(reason, board, goal, naive=None):
    wanted = results(goal if reason.holds else ~goal)
    return Follower(naive or twin(board), flat(board), str(reason.prover), wanted)


class Follower:
    def __init__(self, naive, start, prover, wanted):
        self.naive, self.start, self.wanted = naive, start, wanted
        self.me, self.you = prover, other(prover)
        self.names = [f"{chr(97 + i % naive.cols)}{i // naive.cols + 1}" for i in range(len(start))]
        self.first = None  # the move that the words give
        self.answers_to = {}  # the answers that they give
        self.partner = {}
        self.spare = None
        self.base = start  # the position from which the pairs hold
        self.rules = []  # each gives the cells to choose among, or none if it does not apply
        self.explained = set()  # the results that the words have shown not to come about
        self.feared = ""
        self.signs = {"X": 1, "O": 1}
        self.merges = self.is_computed = self.knows_turn = self.has_example = False

    def follow(self, words):
        """Check every sentence, and say whether following them all always gets the result."""
        for sentence in words.removesuffix(".").split(". "):
            say, match = understood(sentence)
            say(self, *match.groups())
        if self.naive.result(self.start):
            return self.naive.result(self.start) in self.wanted
        assert self.knows_turn and bool(self.first) == (self.naive.turn(self.start) == self.me)
        if self.is_computed:  # the words give one move, and are asked again at the next turn
            assert self.first or self.has_example
            return self.works(self.begun)
        if (self.partner or self.spare) and not self.naive.result(self.begun):
            assert self.explained == {"X", "draw", "O"} - set(self.wanted)
        if self.first and self.base == self.start:  # the rule holds from the first move on
            assert self.first in self.allowed(self.start, None)
        self.succeeds = cache(self.succeeds)
        return self.succeeds(self.begun, None)

    def check_strategy(self, strategy, board):
        """After `follow`: it plays each move that the words name, and obeys their rule."""
        assert not self.first or strategy(board) == [self.first]
        for move, answer in self.answers_to.items():
            assert strategy(board.after(move)) == [answer], move

        @cache
        def obeys(board):
            for move, child in board.children():
                for answer in strategy(child):
                    assert answer in self.allowed(flat(child), move), child
                    obeys(child.after(answer))

        if self.rules:
            obeys(board.after(self.first) if self.first else board)

    def succeeds(self, s, last):
        if self.naive.result(s):
            return self.naive.result(s) in self.wanted
        children = self.naive.children(s)
        if self.naive.turn(s) == self.you:
            return all(self.succeeds(child, move) for move, child in children.items())
        allowed = self.allowed(s, last)
        return bool(allowed) and all(self.succeeds(children[move], None) for move in allowed)

    def allowed(self, s, last):
        by_rules = next(filter(None, (rule(s, last) for rule in self.rules)), self.empty(s))
        return set(by_rules) - {self.spare}

    @property
    def begun(self):
        return self.naive.children(self.start)[self.first] if self.first else self.start

    def works(self, s):
        return self.naive.force(s, self.me, self.wanted)

    def empty(self, s):
        return [name for name, mark in zip(self.names, s, strict=True) if mark == "."]

    def needs(self, s, player):
        lines = {frozenset(x) for x in self.naive.lines if all(s[i] in (player, ".") for i in x)}
        found = [frozenset(self.names[i] for i in line if s[i] == ".") for line in lines]
        return list(set(found)) if self.merges else found

    def holds_pair(self, need):
        return any(self.partner.get(cell) in need for cell in need)

    def crowding(self, s, doubled=""):
        lines = [(p, need) for p in self.feared for need in self.needs(s, p)]
        return sum(Fraction(2 if p == doubled else 1, 2 ** len(need)) for p, need in lines)

    def weights(self, s):
        lines = [(self.signs[p], need) for p in self.feared for need in self.needs(s, p)]
        return {
            cell: sum(Fraction(sign, 2 ** len(need)) for sign, need in lines if cell in need)
            for cell in self.empty(s)
        }

    def answer(self, s, last):
        return {self.partner.get(last)} & set(self.empty(s))

    def untouched(self, s, last):
        return [cell for cell in self.empty(s) if self.answer(s, cell)]

    def after(self, *moves):
        s = self.start
        for move in moves:
            s = self.naive.children(s)[move]
        return s

    def is_draw(self, s, mine):
        """Is the board full with no line, if I get these empty cells and the opponent the rest?"""
        cells = zip(self.names, s, strict=True)
        full = (x if x != "." else self.me if name in mine else self.you for name, x in cells)
        return self.naive.result("".join(full)) == "draw"

    def check_winner(self, winner):
        wanted = [player for player in "XO" if player in self.wanted]
        assert wanted == (["X", "O"] if winner == "somebody" else [winner])

    # Any reason

    @says("The game has ended in <ending>")
    def over(self, ending):
        assert ENDINGS[ending] == self.naive.result(self.start)

    @says("<player> moves next(?:, and takes <cell>)?")
    def turn(self, player, move):
        assert player == self.naive.turn(self.start)
        self.knows_turn, self.first = True, move

    # Immediate

    @says("That ends the game in <ending>")
    def that_ends(self, ending):
        assert self.naive.result(self.begun) == ENDINGS[ending]

    @says("Every move ends the game in <ending>")
    def all_end(self, ending):
        children = self.naive.children(self.start).values()
        assert {self.naive.result(child) for child in children} == {ENDINGS[ending]}

    @says("It makes no difference how the game ends")
    def anything_goes(self):
        assert len(self.wanted) == 3

    @says("There is no line that <players> can still complete, so every game ends in <endings>")
    def no_line(self, players, endings):
        assert not any(self.needs(self.start, player) for player in players.split(" or "))
        assert {result for _, result in self.naive.games(self.start)} <= endings_in(endings)

    # What to play by a mirror or a pairing

    @says(
        "(After that, )?<player> answers each move with "
        "(?:<mirror>|the cell halfway round the torus, by a shift of <shift>), "
        "which pairs off the empty cells"
    )
    def mirror(self, then, player, name, shift):
        assert player == self.me and bool(then) == bool(self.first)
        self.base = self.begun
        rows, cols = self.naive.rows, self.naive.cols
        steps = {unit: int(n) for n, unit in re.findall(r"(\d+) (row|column)", shift or "")}
        down, right = steps.get("row", 0), steps.get("column", 0)
        for r, c in product(range(rows), range(cols)):
            shifted = (r + down) % rows, (c + right) % cols
            y, x = MIRRORS[name](r, c, rows - 1, cols - 1) if name else shifted
            if self.base[r * cols + c] == ".":
                assert self.base[y * cols + x] == "." and (y, x) != (r, c)
                self.partner[self.names[r * cols + c]] = self.names[y * cols + x]
        assert all(self.partner[partner] == cell for cell, partner in self.partner.items())
        self.rules.append(self.answer)

    @says("(After that, )?<player> pairs <pairs>")
    def pairs(self, then, player, listed):
        assert player == self.me and (self.first or not then)
        self.base = self.begun if then else self.start
        pairs = re.findall(r"(\w+)–(\w+)", listed)
        self.partner = dict(pairs) | {two: one for one, two in pairs}
        assert len(self.partner) == 2 * len(pairs)
        assert set(self.partner) <= set(self.empty(self.base))

    @says("<player> leaves <cell>, the spare cell, to <player>, who has the last turn")
    def leaves(self, me, cell, you):
        assert (me, you) == (self.me, self.you)
        self.base, self.spare = self.begun, cell
        assert cell in set(self.empty(self.base)) - set(self.partner)
        assert self.naive.turn(self.base) == you and self.base.count(".") % 2 == 1

    @says("When <player> takes a cell of a pair, <player> takes the other( if it is empty)?")
    def answers(self, you, me, may_be_taken):
        assert (me, you) == (self.me, self.you)

        def always_answers(s, last):
            assert self.answer(s, last)
            return self.answer(s, last)

        self.rules.append(self.answer if may_be_taken else always_answers)

    @says(
        "In every other case <player> takes any cell outside the pairs"
        "( or, if those are all taken, a cell of an untouched pair)?"
    )
    def otherwise_outside(self, player, last_resort):
        assert player == self.me
        self.rules.append(lambda s, _: set(self.empty(s)) - set(self.partner))
        if last_resort:
            self.rules.append(self.untouched)

    @says(
        "In every other case <player> takes a cell of an untouched pair, "
        "whose other cell then becomes the spare"
    )
    def otherwise_untouched(self, player):
        assert player == self.me and {*self.partner, self.spare} >= set(self.empty(self.base))
        assert self.base.count(".") % 2 == (self.naive.turn(self.base) == self.you)
        self.rules.append(self.untouched)

    @says("So neither player gets both cells of a pair")
    def split(self):
        play_on = self.succeeds

        def and_splits(s, last):
            marks = dict(zip(self.names, s, strict=True))
            is_whole = any(marks[a] == marks[b] != "." for a, b in self.partner.items())
            return not is_whole and play_on(s, last)

        self.succeeds = and_splits

    # Why a mirror or a pairing works

    @says("There is no line that <player> can still complete")
    def has_no_line(self, player):
        assert not self.needs(self.start, player)
        self.explained.add(player)

    @says("<player> never completes a line, since each one needs <causes>")
    def never_completes(self, player, causes):
        theirs = self.needs(self.base, self.you)

        def by_partners(need):
            partners = {self.partner.get(cell) for cell in need}
            always_answers = set(self.partner) == set(self.empty(self.base))
            return always_answers and any(line <= partners for line in theirs)

        tests = {BY_PAIR: self.holds_pair}
        if player == self.me:
            tests |= {BY_SPARE: lambda need: self.spare in need}
            tests |= {BY_PARTNERS.format(self.you): by_partners}
        else:
            tests |= {BY_FIRST.format(self.first, self.me): lambda need: self.first in need}
        given = [tests[cause] for cause in causes.split(", or ")]
        needs = self.needs(self.start, player)
        assert all(any(test(need) for test in given) for need in needs)
        assert all(any(map(test, needs)) for test in given), "a cause that no line has"
        self.explained.add(player)

    @says(
        "(?:No draw is possible from here|After <cell>, no draw is possible), "
        "so <winner> must complete a line"
    )
    def no_draw(self, move, winner):
        self.check_winner(winner)
        assert move in (None, self.first)
        games = self.naive.games(self.begun if move else self.start)
        assert "draw" not in {result for _, result in games}
        self.explained.add("draw")

    @says(
        "(?:No|After <cell>, no) draw gives (each player one cell of every pair)?(?: and )?"
        "(?:<player> the spare cell)?, so <winner> must complete a line"
    )
    def no_draw_is_split(self, move, of_pairs, player, winner):
        self.check_winner(winner)
        assert move in (None, self.first)
        s = self.begun if move else self.start
        assert bool(of_pairs) == bool(self.partner) and player == (self.spare and self.you)
        assert {*self.partner, self.spare} >= set(self.empty(s))
        pairs = {frozenset(pair) for pair in self.partner.items()}
        assert not any(self.is_draw(s, mine) for mine in product(*pairs))
        self.explained.add("draw")

    # Crowding

    @says(
        "Let each line that <players> can still complete weigh 1, "
        "halved for every cell that it needs"
    )
    def line_weights(self, players):
        self.feared = players.split(" or ")

    @says("Lines of one player that need the same cells count as one")
    def merge(self):
        self.merges = True

    @says(
        "Their sum, the crowding,(?: with <player>'s lines doubled, as <player> moves next,)? "
        "is <fraction>, which is under the bound of <fraction>"
        "(?: for a player who moves last, as <player> does)?"
    )
    def total(self, doubled, mover, total, bound, last):
        assert doubled == mover and mover in (None, self.naive.turn(self.start))
        assert self.crowding(self.start, doubled) == Fraction(total) < Fraction(bound)
        assert Fraction(bound) == (Fraction(1, 2) if last else 1)
        if last:
            assert last == self.me
            assert self.start.count(".") % 2 == (self.naive.turn(self.start) == self.me)

    @says(
        "A cell's weight is the sum over the lines that need it"
        "(?:, adding <player>'s and subtracting <player>'s)?"
    )
    def cell_weights(self, added, subtracted):
        if subtracted:
            assert added == other(subtracted)
            self.signs[subtracted] = -1

    @says("At each turn <player> weighs the cells afresh, and takes a (lightest|heaviest) one")
    def choice(self, player, kind):
        assert player == self.me

        @cache
        def best(s):
            weights = self.weights(s)
            top = (min if kind == "lightest" else max)(weights.values())
            return [cell for cell in weights if weights[cell] == top]

        self.rules.append(lambda s, last: best(s))

    @says(
        "That move and the reply never raise the sum, so none of these lines reaches 1, "
        "the weight of a complete line"
    )
    def never_raised(self):
        turns = [self.start] if self.first else self.naive.children(self.start).values()
        for s in (s for s in turns if not self.naive.result(s)):
            for move in self.rules[-1](s, None) if self.rules else ():
                for after in self.naive.children(self.naive.children(s)[move]).values():
                    assert self.crowding(after) <= self.crowding(s)

    # No argument

    def working(self):
        return [move for move in self.empty(self.start) if self.works(self.after(move))]

    @says("Any move works")
    def any_move(self):
        assert self.working() == self.empty(self.start)

    @says("Only that cell works")
    def only_that(self):
        assert self.working() == [self.first] != self.empty(self.start)

    @says("It is one of <n> cells that work, and the others fail")
    def so_many(self, count):
        assert 6 < int(count) == len(self.working()) < self.start.count(".")

    @says("The cells that work are <cells>, and the others fail")
    def these_cells(self, listed):
        assert self.working() == cells_in(listed) != self.empty(self.start)

    @says("That cell works, and others may too")
    def one_cell(self):
        assert self.works(self.begun)

    @says("Every move has an answer that works, or already ends the game as <player> wants")
    def all_answered(self, player):
        assert player == self.me and self.working() == self.empty(self.start)

    @says("Every move ends the game as <player> wants")
    def all_end_well(self, player):
        assert player == self.me
        children = self.naive.children(self.start).values()
        assert all(self.naive.result(child) in self.wanted for child in children)
        self.has_example = True

    @says("<player> answers with <cell><exceptions>")
    def all_answers(self, player, usual, exceptions):
        assert player == self.me
        children = self.naive.children(self.start)
        answers = {move: usual for move in children if not self.naive.result(children[move])}
        for answer, mover, moves in re.findall(
            r"(\w+) if (.) has taken (.*?)(?=, or |$)", exceptions
        ):
            assert mover == self.you
            answers |= dict.fromkeys(cells_in(moves), answer)
        self.check_answers(answers)

    @says("For example, <player> answers <examples>")
    def some_answers(self, player, examples):
        assert player == self.me
        cases = [cells_in(case) for case in examples.split("; ")]
        self.check_answers({move: answer for *moves, answer in cases for move in moves})

    def check_answers(self, answers):
        self.answers_to = answers
        self.answered = {move: self.after(move, answer) for move, answer in answers.items()}
        self.has_example = all(map(self.works, self.answered.values()))

    @says("If <player> then hurries, the game ends within <n> moves from now")
    def length(self, player, n):
        assert player == self.me and int(n) < self.start.count(".")
        lengths = [2 + self.naive.soonest(s, player, self.wanted) for s in self.answered.values()]
        assert int(n) >= max(*lengths, self.naive.soonest(self.start, player, self.wanted))
        children = self.naive.children(self.start).values()
        if len(lengths) == sum(not self.naive.result(child) for child in children):
            assert int(n) == max(lengths)

    @says(
        "No short argument was found: this was computed, "
        "by (?:a search|solving every position from here on)"
    )
    def computed(self):
        self.is_computed = True
