from django.urls import path

from lscd_site.datasets.activity import api, views

JOBS = "projects/<slug:slug>/jobs/"

urlpatterns = [
    path(JOBS, views.jobs, name="jobs"),
    path(JOBS + "<int:pk>/", views.job, name="job"),
    path(JOBS + "<int:pk>/cancel/", views.cancel, name="job-cancel"),
    path(JOBS + "<int:pk>/file/", views.file, name="job-file"),
    path(f"api/{JOBS}", api.JobsAPI.as_view(), name="api-jobs"),
    path(f"api/{JOBS}<int:pk>/", api.JobAPI.as_view(), name="api-job"),
    path(f"api/{JOBS}<int:pk>/file/", api.JobFileAPI.as_view(), name="api-job-file"),
]
