"""Games are played while every part of the service is killed, frozen and emptied. Then nothing may be missing."""
