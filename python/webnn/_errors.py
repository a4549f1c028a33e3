"""The standard's errors, other than TypeError."""


class InvalidStateError(RuntimeError):
    """A context, graph or builder can no longer be used."""


class OperationError(RuntimeError):
    """Valid work failed, for example for lack of memory."""


class NotSupportedError(RuntimeError):
    """A device is not there, or a model needs what WebNN cannot express."""


_BY_NAME: dict[str, type[Exception]] = {
    error.__name__: error
    for error in (TypeError, InvalidStateError, OperationError, NotSupportedError)
}
for _error in (InvalidStateError, OperationError, NotSupportedError):
    _error.__module__ = "webnn"


def make_error(name: str, message: bytes, errno: int) -> Exception:
    """The exception for an error of the core."""
    text = message.decode(errors="replace")
    return OSError(errno, text) if name == "FileError" else _BY_NAME[name](text)
