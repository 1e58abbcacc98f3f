from accounts.models.account import Account
from bohnanza_lib.periodic import every, lease, whenever, work_through
from games.models.game import Member
from games.services.account.delete import finish_erasing
from games.services.account.pending_games import LEASE_SECONDS, update_game


@every(10, "deliveries")
def finish_erasures() -> None:
    """Make the last pass over the games of recently erased accounts."""
    for account_id in lease(Account.objects.all(), seconds=600, limit=20, column="erasing_due_at"):
        finish_erasing(account_id)


@whenever("games_member WHERE due_at <= %(now)s")
def update_games() -> None:
    """Bring new names, hours, holidays, erasures and desertions to the games that their request left."""
    work_through(Member.objects.all(), update_game, lease_seconds=LEASE_SECONDS)
