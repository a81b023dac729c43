from django.urls import path

from lscd_site.datasets.projects import api, views

urlpatterns = [
    path("new-project/", views.create, name="project-create"),
    path("projects/<slug:slug>/settings/", views.settings, name="settings"),
    path("api/projects/", api.ProjectsAPI.as_view(), name="api-projects"),
    path("api/projects/<slug:slug>/", api.SettingsAPI.as_view(), name="api-project"),
    path(
        "api/projects/<slug:slug>/words/<int:pk>/usages/",
        api.UsagesAPI.as_view(),
        name="api-usages",
    ),
]
