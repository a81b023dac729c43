from django.urls import path

from lscd_site.annotation.crowd import views

urlpatterns = [path("crowd/<slug:key>/", views.enter, name="crowd")]
