"""Everyone who acts without a request: house bots, standing orders and the clock."""
