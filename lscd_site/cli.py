"""The `lscd` script. It lists the commands without starting Django, so help comes at once."""

import argparse
import ast
import os
import sys
from importlib.metadata import version
from pathlib import Path

COMMANDS = Path(__file__).parent / "management" / "commands"


def summaries() -> dict[str, str]:
    """Every command, with the first line of its module's docstring."""
    return {
        path.stem: (ast.get_docstring(ast.parse(path.read_bytes())) or "").partition("\n")[0]
        for path in sorted(COMMANDS.glob("[!_]*.py"))
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="lscd",
        description="Build gold datasets of lexical semantic change and evaluate models on them.",
        epilog="Data is kept in the folder LSCD_HOME. `lscd COMMAND --help` explains a command.",
    )
    parser.add_argument("--version", action="version", version=version("lscd-workbench"))
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in summaries().items():
        commands.add_parser(name, help=summary, add_help=False)
    name = parser.parse_args(sys.argv[1:2]).command

    os.environ["DJANGO_SETTINGS_MODULE"] = "lscd_site.settings"
    import django
    from django.core.management import load_command_class

    try:
        django.setup()
        load_command_class("lscd_site", name).run_from_argv(["lscd", name, *sys.argv[2:]])
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        sys.exit(f"Error: {error}")
