from django.urls import path

from lscd_site.annotation.quality import api, views

STUDIES = "projects/<slug:slug>/studies/"
STUDY, PEOPLE = STUDIES + "<int:pk>/", STUDIES + "annotators/"

urlpatterns = [
    path(STUDY + "quality/", views.quality, name="quality"),
    path(STUDY + "checks/", views.checks, name="checks"),
    path(PEOPLE, views.annotators, name="annotators"),
    path(PEOPLE + "<int:pk>/", views.manage, name="annotator"),
    path(f"api/{STUDY}quality/", api.QualityAPI.as_view(), name="api-quality"),
    path(f"api/{STUDY}checks/", api.ChecksAPI.as_view(), name="api-checks"),
    path(f"api/{STUDY}checks/<int:check>/", api.CheckAPI.as_view(), name="api-check"),
    path(f"api/{PEOPLE}", api.AnnotatorsAPI.as_view(), name="api-annotators"),
    path(f"api/{PEOPLE}<int:pk>/", api.AnnotatorAPI.as_view(), name="api-annotator"),
]
