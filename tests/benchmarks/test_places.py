"""The opening's check of places must find what it looks for, and nothing else."""

import pytest

from benchmarks.opening.places import Place, behind_a_later_press, left_out_for_a_later_press


@pytest.mark.parametrize(("pressed_at", "is_unfair"), [(0, False), (2.9, False), (3.1, True)])
def test_someone_ahead_may_have_pressed_up_to_two_seconds_later(pressed_at, is_unfair):
    last = Place(pressed_at=1, position=3)
    line = [last, Place(pressed_at=pressed_at, position=1), Place(pressed_at=2, position=2)]
    assert behind_a_later_press(line) == [last] * is_unfair


def test_a_later_press_that_was_let_in_first_stood_ahead():
    early = Place(pressed_at=1, joined_by=6, waiting_at=20, admitted_by=22)
    late = Place(pressed_at=4, joined_by=5, waiting_at=8, admitted_by=10)
    assert behind_a_later_press([early, late]) == [early]


def test_a_slow_poll_is_not_taken_for_a_worse_place():
    early = Place(pressed_at=1, joined_by=2, waiting_at=9, admitted_by=22)
    late = Place(pressed_at=4, joined_by=5, waiting_at=8, admitted_by=10)
    assert behind_a_later_press([early, late]) == []


def test_someone_passed_while_signing_in_is_counted_apart():
    slow = Place(pressed_at=1, joined_by=30, waiting_at=60, position=1)
    line = [slow, Place(pressed_at=4, joined_by=5, waiting_at=8, admitted_by=10), Place()]
    assert (behind_a_later_press(line), left_out_for_a_later_press(line)) == ([], [slow])
