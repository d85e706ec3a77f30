"""The `koref` command. spaCy is imported only after the arguments are read and checked."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module

from .arguments import UsageError, parse


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        args = parse(sys.argv[1:] if arguments is None else list(arguments))
        status = import_module(f"{__name__}.{args.command}").run(args)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (ValueError, OSError) as error:
        print(f"koref: {error}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    return status
