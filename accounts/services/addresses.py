from accounts.models.account import Account
from accounts.profile import clean_email


def set_address(account: Account, written: str | None) -> None:
    address = clean_email(written) if written else ""
    if address != account.email:
        account.email, account.email_confirmed = address, False
        account.save(update_fields=["email", "email_confirmed"])
