"""`explain` finds a pairing wherever a slow, obvious search does, and takes the easiest."""

from collections import Counter
from contextlib import nullcontext
from itertools import product
from random import Random

import pytest
from follower import follower_of
from naive import flat, other, results, twin
from samples import DRAW, GOALS, OTHER, O, X, one_of_each_class

from tictac import Board, Player, can_force, explain, positions, tables
from tictac.engine import plans
from tictac.engine.causes import Pairing, causes
from tictac.engine.claims import Claim
from tictac.engine.pairings import easiest_pairing
from tictac.engine.reasons import Reason
from tictac.engine.search.arguments import Argument
from tictac.rules.geometry import members


def ways_to_pair(cells):
    if not cells:
        yield []
    for partner in cells[1:]:
        rest = [cell for cell in cells[1:] if cell != partner]
        yield from ([(cells[0], partner), *more] for more in ways_to_pair(rest))


def difficulty(naive, s, me, wanted, pairs, spare):
    """Whether it relies on partners, and its pairs that are far apart; None if it fails."""
    you, partner = other(me), dict(pairs) | {two: one for one, two in pairs}
    needs = {
        p: [{i for i in x if s[i] == "."} for x in naive.lines if all(s[i] in (p, ".") for i in x)]
        for p in "XO"
    }

    def has_pair(need):
        return any(partner.get(cell) in need for cell in need)

    def filled(mine):
        return "".join(x if x != "." else me if i in mine else you for i, x in enumerate(s))

    if you not in wanted and not all(map(has_pair, needs[you])):
        return None
    left = [x for x in needs[me] if me not in wanted and not has_pair(x) and spare not in x]
    if left and (spare is not None or you not in wanted):
        return None
    if not all(any(line <= {partner[i] for i in need} for line in needs[you]) for need in left):
        return None
    if "draw" not in wanted and any(naive.result(filled(x)) == "draw" for x in product(*pairs)):
        return None
    places = [(divmod(one, naive.cols), divmod(two, naive.cols)) for one, two in pairs]
    return bool(left), sum(max(abs(r - y), abs(c - x)) > 1 for (r, c), (y, x) in places)


def every_pairing(naive, s, me, wanted):
    """The difficulty of each that works, by its pairs and its spare cell."""
    found = {}
    for start in naive.children(s).values() if naive.turn(s) == me else [s]:
        empty = [i for i, mark in enumerate(start) if mark == "."]
        for spare in [] if naive.result(start) else empty if len(empty) % 2 else [None]:
            for pairs in ways_to_pair([i for i in empty if i != spare]):
                if hard := difficulty(naive, start, me, wanted, pairs, spare):
                    found[tuple(pairs), spare] = hard
    return found


@pytest.mark.slow
@pytest.mark.parametrize(
    "start",
    [Board(), Board(2, 4, first="O"), Board(wrap=True, holes="a1 c3"), *OTHER[1:5]],
    ids=repr,
)
def test_the_finder_equals_the_obvious_one_at_every_position(start):
    naive, seen = twin(start), Counter()
    for board, me, goal in product(one_of_each_class(positions(start)), Player, GOALS[1:-1]):
        found = easiest_pairing(board, me, goal)
        if not naive.force(flat(board), str(me), results(goal)):
            assert found is None, (board, me, goal)
            continue
        working = every_pairing(naive, flat(board), str(me), results(goal))
        assert bool(found) == bool(working), (board, me, goal)
        if found:
            pairs = tuple(tuple(members(pair)) for pair in found.pairs)
            assert working[pairs, next(members(found.spare), None)] == min(working.values())
        seen[bool(found)] += 1
    assert seen[True] and seen[False]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("goal", "count"),
    [(X, 4464), (DRAW, 4488), (O, 3926), (~O, 4520), (~DRAW, 4512), (~X, 3620)],
)
def test_nearly_every_position_of_tic_tac_toe_has_an_argument(goal, count):
    unfinished = [board for board in positions(Board()) if board.moves]
    assert sum(explain(board, "O", goal).basis == "argument" for board in unfinished) == count


@pytest.mark.parametrize("start", [Board(), Board(2, 4, first="O"), OTHER[1]], ids=repr)
def test_the_one_test_of_a_pairing_passes_just_those_that_the_obvious_one_does(start):
    naive, seen = twin(start), Counter()
    unfinished = [board for board in one_of_each_class(positions(start)) if board.moves]
    for board, goal in product(unfinished[2::12], GOALS[1:-1]):
        s, me = flat(board), board.to_move.other
        empty = [i for i, mark in enumerate(s) if mark == "."]
        for spare in empty if len(empty) % 2 else [None]:
            for pairs in ways_to_pair([i for i in empty if i != spare]):
                bits = [1 << one | 1 << two for one, two in pairs]
                pairing = Pairing(bits, spare=0 if spare is None else 1 << spare)
                works = bool(difficulty(naive, s, str(me), results(goal), pairs, spare))
                with nullcontext() if works else pytest.raises(RuntimeError):
                    causes(board, me, goal, pairing)
                seen[works] += 1
    assert seen[True] and seen[False]


@pytest.mark.parametrize(
    ("pairing", "fault"),
    [
        (Pairing([0b110, 0b11000, 0b11000000], 0b100000000, 0b100000), "lets O complete a line"),
        (Pairing([0b110, 0b1100]), "uses a cell twice"),
        (Pairing([0b11]), "one that is taken"),
        (Pairing([0b110], spare=0b1000), "out of turn"),
    ],
)
def test_a_faulty_pairing_is_never_explained(pairing, fault, monkeypatch):
    faulty = Argument("pairing", Player.O, pairing)
    monkeypatch.setattr(plans, "plan_for", lambda board, *_: plans.Plan(board, ~O, faulty))
    with pytest.raises(RuntimeError, match=f"a bug in tictac.*{fault}"):
        explain(Board().after("a1"), "O", ~O)


def test_ten_empty_cells_are_the_most():
    assert explain(Board(3, 4).after("a1")).argument == "pairing"
    assert explain(Board(3, 4)).basis == "table"


def test_only_explain_tries_every_pairing(monkeypatch):
    assert explain(Board(1, 3, 2)).argument == "pairing"
    monkeypatch.setattr(plans, "easiest_pairing", None)
    assert can_force(Board().after("a1"), "O", X)
    assert tables.atlas(2, also=(1, 3, 2), basis=True).basis[1, 3, 2] == "table"


@pytest.mark.slow
@pytest.mark.parametrize(
    "start",
    [Board(), Board(2, 4), Board(1, 9, first="O"), Board(3, 4).after("a1"), *OTHER[1:5]],
    ids=repr,
)
def test_what_is_left_of_the_pairs_is_a_true_reason_to_the_end_of_the_game(start):
    naive, chance, followed = twin(start), Random(0), 0
    early = [board for board in positions(start) if board.ply <= start.ply + 2]
    for board, goal in product(chance.sample(early, min(12, len(early))), GOALS[1:-1]):
        plan = plans.plan_to_explain(board, Player.O, goal)
        while plan and plan.is_by_pairs:
            reason = Reason(Claim(plan.start, "O", goal), kept=plan)
            follower = follower_of(reason, plan.start, goal, naive)
            assert follower.follow(reason.why), (plan.start, goal, reason)
            following = {move: plan.after(move) for move in plan.start.moves}
            going_on = [move for move, child in plan.start.children() if child.moves]
            is_free = plan.start.to_move is not plan.prover
            for move in going_on:
                assert following[move] or not (is_free or move == plan.first_move)
            kept = [later for later in following.values() if later]
            assert all(set(later.pairs) <= set(plan.pairs) for later in kept)
            plan = chance.choice(kept or [None])
            followed += 1
    assert followed > 10
