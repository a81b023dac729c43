from django.urls import path

from lscd_site.annotation.training import api, views

STUDIES = "projects/<slug:slug>/studies/"
STUDY = STUDIES + "<int:pk>/"

urlpatterns = [
    path(STUDY + "consent/", views.consent, name="consent"),
    path(STUDY + "tutorial/", views.practise, name="tutorial"),
    path(STUDIES + "tutorials/<slug:task>/", views.edit_examples, name="examples"),
    path(STUDIES + "examples/<int:pk>/remove/", views.remove_example, name="example-remove"),
    path(f"api/{STUDY}consent/", api.ConsentAPI.as_view(), name="api-consent"),
    path(f"api/{STUDY}tutorial/", api.TutorialAPI.as_view(), name="api-tutorial"),
    path(f"api/{STUDIES}examples/", api.ExamplesAPI.as_view(), name="api-examples"),
    path(f"api/{STUDIES}examples/<int:pk>/", api.ExampleAPI.as_view(), name="api-example"),
]
