from django.urls import path

from lscd_site.annotation.concordance import api, views

STUDY = "projects/<slug:slug>/studies/<int:pk>/concordance/"

urlpatterns = [
    path(STUDY, views.concordance, name="concordance"),
    path(f"api/{STUDY}<int:word_id>/", api.ConcordanceAPI.as_view(), name="api-concordance"),
    path(f"api/{STUDY}<int:word_id>/undo/", api.UndoAPI.as_view(), name="api-concordance-undo"),
]
