from django.urls import path

from lscd_site.annotation.exchange import api, views

urlpatterns = [
    path("projects/<slug:slug>/import/", views.import_files, name="import"),
    path("projects/<slug:slug>/export/", views.export, name="export"),
    path("api/projects/<slug:slug>/imports/", api.ImportsAPI.as_view(), name="api-imports"),
    path("api/projects/<slug:slug>/exports/", api.ExportsAPI.as_view(), name="api-exports"),
]
