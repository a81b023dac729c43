from django.urls import path

from lscd_site.modeling.runs import api, views

MODELS = "projects/<slug:slug>/models/"
RUN = MODELS + "runs/<int:pk>/"
API = "api/projects/<slug:slug>/"

urlpatterns = [
    path(MODELS + "run/", views.launch, name="run-launch"),
    path(MODELS + "compose/", views.compose, name="run-compose"),
    path(MODELS + "sweep/", views.sweep, name="run-sweep"),
    path(MODELS + "upload/", views.upload, name="run-upload"),
    path(MODELS + "rescore/", views.rescore, name="run-rescore"),
    path(MODELS + "transport/<int:pk>/", views.transport, name="transport"),
    path(RUN, views.run, name="run"),
    path(RUN + "cancel/", views.cancel, name="run-cancel"),
    path(RUN + "resume/", views.resume, name="run-resume"),
    path(RUN + "delete/", views.delete, name="run-delete"),
    path(RUN + "repeat/", views.repeat, name="run-repeat"),
    path(RUN + "files/<str:name>", views.file, name="run-file"),
    path("api/recipes/", api.RecipesAPI.as_view(), name="api-recipes"),
    path(API + "runs/", api.RunsAPI.as_view(), name="api-runs"),
    path(API + "runs/rescore/", api.RescoreAPI.as_view(), name="api-rescore"),
    path(API + "runs/<int:pk>/", api.RunAPI.as_view(), name="api-run"),
    path(API + "runs/<int:pk>/resume/", api.ResumeAPI.as_view(), name="api-run-resume"),
    path(API + "runs/<int:pk>/versions/", api.VersionsAPI.as_view(), name="api-run-versions"),
    path(API + "runs/<int:pk>/files/<str:name>", api.RunFileAPI.as_view(), name="api-run-file"),
    path(API + "predictions/", api.PredictionsAPI.as_view(), name="api-predictions"),
    path(API + "words/<int:pk>/transport/", api.TransportAPI.as_view(), name="api-transport"),
]
