from django.urls import path

from lscd_site.annotation.gold import api, views, word_views

PROJECT = "projects/<slug:slug>/"
WORD = PROJECT + "words/<int:pk>/"

urlpatterns = [
    path(PROJECT, views.overview, name="project"),
    path(PROJECT + "gold/", views.recompute, name="gold"),
    path(PROJECT + "agreement/", views.agreement, name="agreement"),
    path(PROJECT + "agreement/<int:pk>/", views.agreement, name="word-agreement"),
    path(WORD, word_views.word, name="word"),
    path(WORD + "graph/", word_views.graph, name="word-graph"),
    path(WORD + "graph/<int:usage>/", word_views.usage, name="word-usage"),
    path(WORD + "clusters/", word_views.rule, name="word-rule"),
    path(f"api/{PROJECT}gold/", api.GoldAPI.as_view(), name="api-gold"),
    path(f"api/{PROJECT}gold/ranking.svg", api.RankingFigureAPI.as_view(), name="api-ranking"),
    path(f"api/{PROJECT}agreement/", api.AgreementAPI.as_view(), name="api-agreement"),
    path(f"api/{PROJECT}words/", api.WordsAPI.as_view(), name="api-words"),
    path(f"api/{WORD}", api.WordAPI.as_view(), name="api-word"),
    path(f"api/{WORD}agreement/", api.WordAgreementAPI.as_view(), name="api-word-agreement"),
    path(f"api/{WORD}clusters/", api.ClustersAPI.as_view(), name="api-clusters"),
    path(f"api/{WORD}clusters/senses/", api.ClusterSensesAPI.as_view(), name="api-cluster-senses"),
    path(f"api/{WORD}pins/", api.PinsAPI.as_view(), name="api-pins"),
    path(f"api/{WORD}graph/<int:usage>/", api.UsagePairsAPI.as_view(), name="api-usage-pairs"),
    path(f"api/{WORD}figures/<slug:figure>.svg", api.WordFigureAPI.as_view(), name="api-figure"),
]
