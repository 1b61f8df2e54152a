"""The drop that all three products are in is paused, ended and run again."""

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import precondition, rule

from core.errors import Invalid
from drops import services
from tests.orders.machine.buying import Buying


class Dropping(Buying):
    @precondition(lambda self: not self.has_ended)
    @rule()
    def pause_or_resume(self):
        self.is_paused = not self.is_paused
        services.update_drop(drop_id=self.drop.pk, paused=self.is_paused)
        self.saw("pause" if self.is_paused else "resume")

    @precondition(lambda self: not self.has_ended)
    @rule()
    def end_the_drop(self):
        with pytest.raises(Invalid):
            self.start_a_drop(limit=1)
        services.end_drop(drop_id=self.drop.pk)
        self.has_ended = True
        self.saw("end_the_drop")

    @precondition(lambda self: self.has_ended)
    @rule(limit=st.integers(2, 6))
    def drop_again(self, limit):
        self.start_a_drop(limit)
        self.saw("drop_again")
