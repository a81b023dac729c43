from django.urls import path

from lscd_site.annotation.inventory import api, views

PAGES = "projects/<slug:slug>/senses/"
API = "api/projects/<slug:slug>/"
WORD = API + "words/<int:pk>/inventory/"

urlpatterns = [
    path(PAGES, views.overview, name="senses"),
    path(PAGES + "wordnet/", views.wordnet, name="wordnet"),
    path(PAGES + "<int:pk>/", views.inventory, name="inventory"),
    path(PAGES + "<int:pk>/change/", views.change, name="inventory-change"),
    path(PAGES + "<int:pk>/<int:sense_id>/", views.edit, name="inventory-edit"),
    path(PAGES + "<int:pk>/<int:sense_id>/labels/", views.given, name="inventory-given"),
    path(API + "inventories/", api.InventoriesAPI.as_view(), name="api-inventories"),
    path(API + "proposals/", api.ProposalsAPI.as_view(), name="api-proposals"),
    path(API + "wordnet/", api.WordnetAPI.as_view(), name="api-wordnet"),
    path(WORD, api.WordInventoryAPI.as_view(), name="api-inventory"),
    path(WORD + "edits/", api.EditsAPI.as_view(), name="api-inventory-edits"),
    path(WORD + "<int:sense_id>/", api.SenseAPI.as_view(), name="api-inventory-sense"),
    path(WORD + "<int:sense_id>/labels/", api.GivenAPI.as_view(), name="api-inventory-given"),
]
