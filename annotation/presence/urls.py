from django.urls import path

from lscd_site.annotation.presence import api, views

PAGES = "projects/<slug:slug>/presence/"
API = "api/" + PAGES
SHEET, CASE = "sheets/<int:pk>/", "words/<int:word>/<int:period>/"
EVIDENCE = "evidence/<int:sense>/<int:period>/"

urlpatterns = [
    path(PAGES, views.overview, name="presence"),
    path(PAGES + "task/", views.task, name="presence-task"),
    path(PAGES + "sheets/", views.work, name="presence-sheets"),
    path(PAGES + SHEET, views.sheet, name="presence-sheet"),
    path(PAGES + CASE, views.case, name="presence-case"),
    path(PAGES + "next/", views.next_case, name="presence-next"),
    path(PAGES + EVIDENCE, views.evidence, name="presence-evidence"),
    path(API, api.PresenceAPI.as_view(), name="api-presence"),
    path(API + "sheets/", api.SheetsAPI.as_view(), name="api-presence-sheets"),
    path(API + SHEET, api.SheetAPI.as_view(), name="api-presence-sheet"),
    path(API + SHEET + "usages/", api.SheetUsagesAPI.as_view(), name="api-presence-sheet-usages"),
    path(API + CASE, api.CaseAPI.as_view(), name="api-presence-case"),
    path(API + CASE + "usages/", api.CaseUsagesAPI.as_view(), name="api-presence-case-usages"),
    path(API + "disagreements/", api.DisagreementsAPI.as_view(), name="api-presence-disagreements"),
    path(API + "conflicts/", api.ConflictsAPI.as_view(), name="api-presence-conflicts"),
    path(API + EVIDENCE, api.EvidenceAPI.as_view(), name="api-presence-evidence"),
]
