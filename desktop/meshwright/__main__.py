"""The entry point: the window, or one of the commands."""

import gc
import sys

from meshwright.cli import commands
from meshwright.cli.arguments import parse_arguments
from meshwright.core.prompts import use_prompts

_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def main() -> int:
    options = parse_arguments(sys.argv[1:])
    use_prompts(options.prompt_version)
    if options.command:
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)  # The SDKs make so many at import that collecting slows it.
        return commands.run_command(options)
    from meshwright.ui.app import open_window  # Late: the commands must work where Qt's libraries are missing.

    return open_window(options.engine, options.instance, options.file)


if __name__ == "__main__":
    sys.exit(main())
