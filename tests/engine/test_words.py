"""Someone who does just what a reason says gets the promised result, and its numbers are right."""

import re
from collections import Counter
from itertools import product

import pytest
from follower import SENTENCES, follower_of, understood
from naive import twin
from samples import GOALS, X, middle_game, one_of_each_class

from tictac import Board, explain, positions
from tictac.engine.claims import Claim
from tictac.engine.reasons import Reason

DOUBLE_NEED = Board.parse("XOX/XXO/..O")  # two of X's lines need a3


@pytest.fixture(scope="module")
def samples():
    """A follower's arguments and some words, for each reason on a variety of boards."""
    boards = [middle_game(4, 4, 4, 7 + seed % 2, seed) for seed in range(16)]
    boards += [Board(1, 9), Board(first="O").after("b1"), Board(2, 4, wrap=True), DOUBLE_NEED]
    boards += [Board(2, 3, 2), Board.parse("XOX/.O./X.O"), Board().after("a1 a2 b1 b2 c1")]
    boards += [Board(1, 2), Board(1, 2, 2).after("a1"), Board(k=2).after("b2 a1"), Board()]
    boards += [Board().after(moves) for moves in ("a1", "b1", "b1 a2", "a1 b1", "b1 a2 c2")]
    boards += [Board(3, 4).after(moves) for moves in ("a1 d2", "b1 a2 c3", "b2 a1 d1", "a1 b1 d3")]
    found = []
    for board in boards:
        naive = twin(board)
        for goal, method in product(GOALS, [None, "search"]):
            reason = Reason(Claim(board, "O", goal, method=method))
            found.append(((reason, board, goal, naive), reason.why))
    return found


@pytest.mark.slow
@pytest.mark.xdist_group("words")
def test_the_words_on_larger_boards_and_every_kind_of_sentence(samples):
    """test_reasons.py follows the words at every position of several small boards."""
    used = set()
    for arguments, words in samples:
        follower = follower_of(*arguments)
        assert follower.follow(words), arguments
        follower.check_strategy(arguments[0].strategy, arguments[1])
        used |= {understood(sentence)[0] for sentence in words.removesuffix(".").split(". ")}
    unused = [method.__name__ for method in SENTENCES.values() if method not in used]
    assert unused == ["all_end_well"]  # which only a predicate needs


@pytest.mark.slow
@pytest.mark.xdist_group("words")
def test_the_follower_knows_no_sentence_with_a_changed_word(samples):
    sentences = {x for _, words in samples for x in words.removesuffix(".").split(". ")}
    for sentence in sentences:
        for word in re.finditer(r"[a-zA-Z]{2,}", sentence):
            changed = f"{sentence[: word.start()]}other{sentence[word.end() :]}"
            assert changed == sentence or not any(x.fullmatch(changed) for x in SENTENCES), changed
    assert len(sentences) > 100


@pytest.mark.slow
@pytest.mark.parametrize("method", ["propagate", "search"])
def test_the_words_of_a_search_and_of_a_predicate(method):
    start, bases = Board().after("a1 b1"), Counter()
    naive = twin(start)
    for board, goal in product(one_of_each_class(positions(start)), GOALS[1:-1]):
        goals = [lambda end, goal=goal: end.outcome in goal] + [goal] * (method == "search")
        for given in goals:
            reason = Reason(Claim(board, "O", given, method=method))
            assert follower_of(reason, board, goal, naive).follow(reason.why), (board, goal, reason)
            bases[reason.basis] += 1
    assert bases["search" if method == "search" else "table"] > 1000


@pytest.mark.parametrize(
    ("board", "player", "left_out"),
    [
        (Board(2, 4), "O", r"In every other case .*?\. "),
        (Board(1, 8), "O", r"When O takes .*?\. "),
        (Board(1, 9), "O", r", and takes a1"),
        (Board(1, 9), "O", r"After that, "),
        (Board().after("a1"), "O", r"O leaves a3.*?\. "),
        (Board().after("a1"), "O", r", or the spare cell"),
        (Board().after("a1"), "O", r" if it is empty"),
        (Board().after("a1"), "O", r" After c2, no draw gives.*"),
        (Board().after("b1 a2"), "O", r", or a1 if X has taken c2"),
        (DOUBLE_NEED, "X", r"Lines of one player .*?\. "),
    ],
)
def test_the_follower_fails_if_the_words_say_less(board, player, left_out):
    reason = explain(board, player, X)
    assert follower_of(reason, board, X).follow(reason.why)
    fewer, cuts = re.subn(left_out, "", reason.why)
    assert cuts == 1
    with pytest.raises((AssertionError, KeyError)):
        assert follower_of(reason, board, X).follow(fewer)


def test_the_follower_takes_here_for_the_position_that_was_asked_about():
    reason = explain(board := Board().after("b1 a2 c2"))
    words = reason.why.replace("After a3, no draw is possible", "No draw is possible from here")
    assert follower_of(reason, board, X).follow(reason.why)
    with pytest.raises(AssertionError):
        follower_of(reason, board, X).follow(words)
