from django.urls import path

from lscd_site.annotation.adjudication import api, views

PAGES, API = "projects/<slug:slug>/adjudication/", "api/projects/<slug:slug>/"
OURS = API + "adjudication/"

urlpatterns = [
    path(PAGES, views.queue, name="adjudication"),
    path(PAGES + "decided/", views.decided, name="decided"),
    path(PAGES + "majorities/", views.accept, name="accept-majorities"),
    path(PAGES + "flags/", views.flags, name="flags"),
    path(PAGES + "left-out/", views.flags, {"left_out": True}, name="left-out"),
    path(PAGES + "usages/<int:pk>/", views.usage, name="flagged-usage"),
    path(PAGES + "trail/", views.trail, name="trail"),
    path(PAGES + "trail/<int:pk>/undo/", views.undo, name="undo-act"),
    path(PAGES + "rules/", views.rules, name="adjudication-rules"),
    path(PAGES + "<slug:task>/<int:usage>/", views.case, name="case"),
    path(PAGES + "<slug:task>/<int:usage>/<int:other>/", views.case, name="case"),
    path(API + "disagreements/", api.DisagreementsAPI.as_view(), name="api-disagreements"),
    path(API + "decisions/", api.DecisionsAPI.as_view(), name="api-decisions"),
    path(OURS + "majorities/", api.MajoritiesAPI.as_view(), name="api-majorities"),
    path(OURS + "flags/", api.FlagsAPI.as_view(), name="api-flags"),
    path(OURS + "left-out/", api.LeftOutAPI.as_view(), name="api-left-out"),
    path(OURS + "usages/<int:pk>/", api.SettleAPI.as_view(), name="api-settle"),
    path(OURS + "trail/", api.TrailAPI.as_view(), name="api-trail"),
    path(OURS + "trail/<int:pk>/undo/", api.UndoAPI.as_view(), name="api-undo-act"),
    path(OURS + "rules/", api.RulesAPI.as_view(), name="api-adjudication-rules"),
    path(API + "studies/<int:pk>/flags/", api.ReportAPI.as_view(), name="api-report"),
]
