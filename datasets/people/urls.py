from django.urls import path

from lscd_site.datasets.people import api, views

PROJECT = "projects/<slug:slug>/"

urlpatterns = [
    path("join/<slug:key>/", views.join, name="join"),
    path(PROJECT + "people/", views.people, name="people"),
    path(PROJECT + "people/<int:pk>/", views.member, name="member"),
    path(PROJECT + "people/<int:pk>/reset/", views.reset, name="member-reset"),
    path(f"api/{PROJECT}password-resets/", api.ResetsAPI.as_view(), name="api-resets"),
    path(PROJECT + "invitations/<int:pk>/revoke/", views.revoke, name="invitation-revoke"),
    path(f"api/{PROJECT}members/", api.MembersAPI.as_view(), name="api-members"),
    path(f"api/{PROJECT}invitations/", api.InvitationsAPI.as_view(), name="api-invitations"),
]
