"""The ways in which the product says no. Each carries a stable code and a sentence that names the cause."""


class Refusal(Exception):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class Invalid(Refusal):
    """The input is wrong in itself."""


class NotFound(Refusal):
    """Nothing has that name."""


class Unauthenticated(Refusal):
    """The caller is not known."""


class Forbidden(Refusal):
    """The caller is known, and may not do this."""


class Rejected(Refusal):
    """The input is sound, but the present state does not allow it."""


class TooMany(Refusal):
    """The same request can succeed later."""

    def __init__(self, code: str, message: str, retry_after: int) -> None:
        super().__init__(code, message)
        self.retry_after = retry_after


class TooLarge(Refusal):
    """The input is past a stated limit."""
