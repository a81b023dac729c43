"""Each feature's `urls` module holds its pages and its API routes, with their full paths."""

from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView

from lscd_site import features
from lscd_site.health import healthz

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("api/schema/", SpectacularAPIView.as_view(), name="api-schema"),
    *(path("", include(module)) for module in features.modules("urls")),
]
