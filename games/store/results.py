"""Handing a game over to the ratings."""

from games.models.ladder import Result
from games.store.records import Record


def note_result(record: Record) -> None:
    """Call it in the transaction that ends the game. A public game never has a seed of its players' choosing."""
    if record.state and record.state.phase == "over" and record.state.public:
        Result.objects.bulk_create([Result(game_id=record.id, ended_at=record.updated_at)], ignore_conflicts=True)
