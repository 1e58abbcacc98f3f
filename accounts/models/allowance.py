from django.db import models


class Allowance(models.Model):
    """What has been claimed of a rate limit in its current window, by all the server's processes."""

    key = models.CharField(max_length=32, primary_key=True)  # a keyed hash: no address is stored
    ends = models.BigIntegerField()  # the window's end, in Unix time
    claimed = models.IntegerField()
