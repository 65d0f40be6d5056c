"""Errors whose message is meant for the user, whichever door they came in by."""


class UserError(Exception):
    status = 422
    retry_after = 0  # seconds


class ForbiddenError(UserError):
    status = 403


class NotFoundError(UserError):
    status = 404


class ConflictError(UserError):
    status = 409


class TooLargeError(UserError):
    status = 413


class UnavailableError(UserError):
    status = 503
    retry_after = 2


class TooManyRequestsError(UserError):
    status = 429

    def __init__(self, message: str, retry_after: int) -> None:
        super().__init__(message)
        self.retry_after = retry_after
