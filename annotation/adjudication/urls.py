from django.urls import path

from lscd_site.annotation.adjudication import api, views

PAGES, API = "projects/<slug:slug>/adjudication/", "api/projects/<slug:slug>/"

urlpatterns = [
    path(PAGES, views.queue, name="adjudication"),
    path(PAGES + "<slug:task>/<int:usage>/", views.case, name="case"),
    path(PAGES + "<slug:task>/<int:usage>/<int:other>/", views.case, name="case"),
    path(API + "disagreements/", api.DisagreementsAPI.as_view(), name="api-disagreements"),
    path(API + "decisions/", api.DecisionsAPI.as_view(), name="api-decisions"),
]
