from django.urls import path

from lscd_site.annotation.releases import api, views

PAGE, API = "projects/<slug:slug>/releases/", "api/projects/<slug:slug>/releases/"

urlpatterns = [
    path(PAGE, views.releases, name="releases"),
    path(f"{PAGE}new/", views.create, name="release-create"),
    path(f"{PAGE}compare/", views.compare, name="release-compare"),
    path(f"{PAGE}<int:pk>/", views.release, name="release"),
    path(f"{PAGE}<int:pk>/datasheet/", views.datasheet, name="release-datasheet"),
    path(f"{PAGE}<int:pk>/file/", views.download, name="release-file"),
    path(API, api.ReleasesAPI.as_view(), name="api-releases"),
    path(f"{API}compare/", api.ReleaseComparisonAPI.as_view(), name="api-release-compare"),
    path(f"{API}<int:pk>/", api.ReleaseAPI.as_view(), name="api-release"),
    path(f"{API}<int:pk>/file/", api.ReleaseFileAPI.as_view(), name="api-release-file"),
]
