"""What the add-on raises."""


class BilletError(Exception):
    """A failure, in words that can be shown to the user as they are. The document is as it was."""


class Cancelled(BilletError):
    """The caller stopped the job."""


class Unreadable(BilletError):
    """A feature is no plain extrusion. The message is a clause that says why, such as "it is tapered"."""
