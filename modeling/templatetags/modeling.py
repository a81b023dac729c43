from django import template

from lscd_site.modeling import library

register = template.Library()


@register.simple_tag
def missing_install() -> str:
    """The command that installs the models extra, or nothing if it is there."""
    return "" if library.networks_installed() else library.INSTALL
