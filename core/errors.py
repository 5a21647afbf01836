"""Failures that a user can act on."""


class LookalikeError(Exception):
    """Its text is fit to show as it is: it names the thing and the cause."""


class Cancelled(Exception):
    """The user stopped the job."""
