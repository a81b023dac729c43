from django.urls import path

from lscd_site.modeling.training import api, views

TRAINED = "projects/<slug:slug>/models/trained/"
API = "api/projects/<slug:slug>/trained-models/"

urlpatterns = [
    path(TRAINED + "new/", views.train, name="train"),
    path(TRAINED + "<int:pk>/", views.model, name="trained-model"),
    path(TRAINED + "<int:pk>/delete/", views.delete, name="trained-model-delete"),
    path(API, api.TrainedModelsAPI.as_view(), name="api-trained-models"),
    path(API + "<int:pk>/", api.TrainedModelAPI.as_view(), name="api-trained-model"),
]
