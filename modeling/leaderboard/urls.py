from django.urls import path

from lscd_site.modeling.leaderboard import api, views

MODELS = "projects/<slug:slug>/models/"
API = "api/projects/<slug:slug>/leaderboard/<slug:task>/"

urlpatterns = [
    path(MODELS, views.models, name="models"),
    path(MODELS + "leaderboard/<slug:task>.<slug:suffix>", views.table, name="leaderboard-table"),
    path(API, api.LeaderboardAPI.as_view(), name="api-leaderboard"),
    path(
        API + "table.<slug:suffix>", api.LeaderboardTableAPI.as_view(), name="api-leaderboard-table"
    ),
]
