from django.urls import path

from lscd_site.annotation.work import api, views

STUDY = "projects/<slug:slug>/studies/<int:pk>/"

urlpatterns = [
    path("", views.home, name="home"),
    path(STUDY + "label/", views.label, name="label"),
    path("api/my/studies/", api.MyStudiesAPI.as_view(), name="api-my-studies"),
    path(f"api/{STUDY}turn/", api.TurnAPI.as_view(), name="api-turn"),
    path(f"api/{STUDY}history/", api.HistoryAPI.as_view(), name="api-history"),
]
