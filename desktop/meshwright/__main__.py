"""The entry point: the window, or one of the commands."""

import gc
import sys

from meshwright.cli.arguments import parse_arguments
from meshwright.core.prompts import use_prompts

_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def main() -> int:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)  # Imports make so many that collecting slows the start.
    options = parse_arguments(sys.argv[1:])
    use_prompts(options.prompt_version)
    if options.command:
        from meshwright.cli.commands import run_command

        return run_command(options)
    from meshwright.ui.app import open_window  # Late: the commands must work where Qt's libraries are missing.

    return open_window(options.engine, options.instance, options.file)


if __name__ == "__main__":
    sys.exit(main())
