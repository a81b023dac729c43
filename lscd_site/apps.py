from django.apps import AppConfig

from lscd_site import features


class SiteConfig(AppConfig):
    name = "lscd_site"

    def ready(self) -> None:
        features.modules("models")
        features.modules("receivers")
