"""The standard's errors, other than TypeError."""


class InvalidStateError(RuntimeError):
    """A context, graph or builder can no longer be used."""


class OperationError(RuntimeError):
    """Valid work failed, for example for lack of memory."""


class UnknownError(OperationError):
    """There is no memory for a tensor, or for the result of reading one."""


class NotSupportedError(RuntimeError):
    """A device is not there, or a model needs what WebNN cannot express."""


_BY_NAME: dict[str, type[Exception]] = {
    error.__name__: error
    for error in (InvalidStateError, OperationError, UnknownError, NotSupportedError)
}
for _error in _BY_NAME.values():
    _error.__module__ = "webnn"


def make_error(name: str, message: bytes, errno: int) -> Exception:
    """The exception for an error of the core."""
    text = message.decode(errors="replace")
    if name != "TypeError":
        return OSError(errno, text) if name == "FileError" else _BY_NAME[name](text)
    # The first line is Node's message too. What only Python can add follows as notes.
    first, *notes = text.split("\n")
    error = TypeError(first)
    for note in notes:
        error.add_note(note)
    return error
