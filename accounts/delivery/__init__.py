"""The outbox, and a transport each for mail, push and webhooks."""
