"""The error that a request is answered with."""

from http import HTTPStatus

from fiefdom.configs.errors import InputError


class RequestError(InputError):
    """Any other `InputError` is answered as a bad request."""

    def __init__(self, status: HTTPStatus, message: str, retry_seconds: int = 0) -> None:
        super().__init__(message)
        self.status, self.retry_seconds = status, retry_seconds


def conflict(message: str) -> RequestError:
    """For a request that is well formed, but does not fit the world as it stands."""
    return RequestError(HTTPStatus.CONFLICT, message)


def not_found(message: str) -> RequestError:
    return RequestError(HTTPStatus.NOT_FOUND, message)


def forbidden(message: str) -> RequestError:
    return RequestError(HTTPStatus.FORBIDDEN, message)
