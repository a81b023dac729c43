from django.urls import path

from lscd_site.annotation.studies import api, views

PAGES = "projects/<slug:slug>/studies/"

urlpatterns = [
    path(PAGES, views.studies, name="studies"),
    path(PAGES + "new/", views.create, name="study-create"),
    path(PAGES + "estimate/", views.estimate, name="study-estimate"),
    path(PAGES + "<int:pk>/settings/", views.settings, name="study-settings"),
    path(PAGES + "<int:pk>/", views.study, name="study"),
    path(PAGES + "<int:pk>/state/", views.set_state, name="study-state"),
    path(f"api/{PAGES}", api.StudiesAPI.as_view(), name="api-studies"),
    path(f"api/{PAGES}estimate/", api.EstimateAPI.as_view(), name="api-study-estimate"),
    path(f"api/{PAGES}<int:pk>/", api.StudyAPI.as_view(), name="api-study"),
]
