import msgspec
import pytest

from games.engine.actions import AnyAction
from games.engine.decide import decide
from games.engine.evolve import replay
from games.engine.move import Illegal
from games.projections.table import table
from tests.games.positions import NOW, dealt
from tests.games.recorded import RECORDED, read, without_clocks


@pytest.mark.parametrize("path", RECORDED, ids=lambda path: path.stem)
def test_a_recorded_game_replays_exactly(path):
    setup, lines = read(path)
    move = dealt(**setup)
    events = list(move.events)
    for line in lines:
        if line.get("refused"):
            with pytest.raises((Illegal, msgspec.ValidationError)):
                decide(move.state, line["seat"], msgspec.convert(line["action"], AnyAction), NOW)
        else:
            move = decide(move.state, line["seat"], msgspec.convert(line["action"], AnyAction), NOW)
            events += move.events
        if "table" in line:
            assert without_clocks(msgspec.to_builtins(table(move.state))) == line["table"]
            assert without_clocks(msgspec.to_builtins([seat.hand for seat in move.state.seats])) == line["hands"]
    assert move.state.phase == "over"
    assert replay(events) == move.state
