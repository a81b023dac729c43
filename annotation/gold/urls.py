from django.urls import path

from lscd_site.annotation.gold import api, views

urlpatterns = [
    path("projects/<slug:slug>/", views.overview, name="project"),
    path("projects/<slug:slug>/words/<int:pk>/", views.word, name="word"),
    path("projects/<slug:slug>/gold/", views.recompute, name="gold"),
    path("api/projects/<slug:slug>/gold/", api.GoldAPI.as_view(), name="api-gold"),
    path("api/projects/<slug:slug>/words/", api.WordsAPI.as_view(), name="api-words"),
    path("api/projects/<slug:slug>/words/<int:pk>/", api.WordAPI.as_view(), name="api-word"),
]
