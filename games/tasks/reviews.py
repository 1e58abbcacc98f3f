"""Making the reviews that were asked for, one at a time."""

from bohnanza_lib.periodic import whenever, work_through
from games.services.play.reviews import make_review, reviews_to_make


@whenever("games_review WHERE due_at <= %(now)s")
def make_reviews() -> None:
    work_through(reviews_to_make(), make_review, lease_seconds=120)
