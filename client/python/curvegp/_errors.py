"""What the client raises."""


class Error(Exception):
    """The base of every error here."""


class InvalidArgument(Error, ValueError):
    """The data or an option is wrong, so trying again will not help."""


class SampleError(InvalidArgument):
    """Some samples have no answer. `failures` maps each one's position to the reason."""

    def __init__(self, failures: dict[int, str]) -> None:
        super().__init__(failures)
        self.failures = failures

    def __str__(self) -> str:
        position, reason = next(iter(self.failures.items()))
        others = f" ({len(self.failures) - 1} more failed)" if len(self.failures) > 1 else ""
        return f"sample {position}: {reason}{others}"


class AnswerTooLarge(InvalidArgument):
    """The predicted curves would not fit one reply."""


class NotFound(Error, LookupError):
    """The server has no such model, version or target."""


class AccessDenied(Error):
    """The token is missing or wrong, or does not allow this."""


class Unavailable(Error, ConnectionError):
    """The server stayed unreachable through every retry."""


class DeadlineExceeded(Error, TimeoutError):
    """No answer came within the client's timeout."""
