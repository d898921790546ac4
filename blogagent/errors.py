"""What can go wrong with a request. Each message names the cause and says what to do next."""

from collections.abc import Sequence


class BlogError(Exception):
    """A refusal that a person can act on. Each entry point maps these once; anything else is a bug."""


class Invalid(BlogError):
    pass


class TooLarge(Invalid):
    pass


class Unauthenticated(BlogError):
    pass


class Forbidden(BlogError):
    pass


class NotFound(BlogError):
    pass


class Ambiguous(BlogError):
    """The request can be read in more than one way, so the message is a question."""

    def __init__(self, message: str, candidates: Sequence[int] = ()) -> None:
        super().__init__(message)
        self.candidates = list(candidates)  # the ids of the rows that it could mean


class Conflict(BlogError):
    def __init__(self, message: str, conflicts: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.conflicts = list(conflicts)


class TryLater(BlogError):
    def __init__(self, message: str, retry_after: int = 5) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class RateLimited(TryLater):
    pass


class Unavailable(TryLater):
    """The database or the model cannot serve just now."""


class InDoubt(Unavailable):
    """The connection broke during a commit, which may or may not have gone through."""
