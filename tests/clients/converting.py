from webnn.cli._commands import app


def convert(*arguments):
    """Runs `webnn convert` in this process."""
    app(["convert", *map(str, arguments)], standalone_mode=False)
