"""An app is made of features: packages with modules of agreed names."""

from importlib import import_module
from importlib.util import find_spec
from pkgutil import iter_modules
from types import ModuleType

APPS = [f"lscd_site.{name}" for name in ("accounts", "datasets", "annotation", "modeling")]


def modules(name: str) -> list[ModuleType]:
    """Import the module of this name from every app and every feature that has one."""
    packages = []
    for app in APPS:
        found = iter_modules(import_module(app).__path__, f"{app}.")
        packages += [app, *(module.name for module in found if module.ispkg)]
    return [import_module(f"{p}.{name}") for p in packages if find_spec(f"{p}.{name}")]
