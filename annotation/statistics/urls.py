from django.urls import path

from lscd_site.annotation.statistics import api, views

PAGE = "projects/<slug:slug>/statistics/"

urlpatterns = [
    path(PAGE, views.statistics, name="statistics"),
    path(PAGE + "<slug:name>.<slug:ending>", views.download, name="statistics-file"),
    path("api/" + PAGE, api.StatisticsAPI.as_view(), name="api-statistics"),
]
