#!/usr/bin/env python
"""Django's own commands, for development. Users run `lscd`."""

import os
import sys

if __name__ == "__main__":
    del sys.path[0]  # This folder would offer `datasets` as a top-level package.
    os.environ["DJANGO_SETTINGS_MODULE"] = "lscd_site.settings"
    from django.core.management import execute_from_command_line

    execute_from_command_line()
