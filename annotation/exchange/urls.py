from django.urls import path

from lscd_site.annotation.exchange import api, views
from lscd_site.annotation.exchange.sheets.api import FilledSheetAPI, SheetAPI
from lscd_site.annotation.exchange.sheets.views import own_sheet, sheets

PROJECT = "projects/<slug:slug>/"
SHEET = f"{PROJECT}studies/<int:pk>/sheet/"

urlpatterns = [
    path(f"{PROJECT}import/", views.import_files, name="import"),
    path(f"{PROJECT}import/<int:pk>/", views.preview, name="import-preview"),
    path(f"{PROJECT}import/catalogue/", views.catalogue, name="catalogue"),
    path(f"{PROJECT}export/", views.export, name="export"),
    path(SHEET, own_sheet, name="sheet"),
    path(f"{PROJECT}studies/<int:pk>/sheets/", sheets, name="sheets"),
    path(f"api/{PROJECT}imports/", api.ImportsAPI.as_view(), name="api-imports"),
    path(f"api/{PROJECT}imports/<int:pk>/", api.PreviewAPI.as_view(), name="api-import"),
    path(f"api/{PROJECT}catalogue/", api.CatalogueAPI.as_view(), name="api-catalogue"),
    path(f"api/{PROJECT}exports/", api.ExportsAPI.as_view(), name="api-exports"),
    path(f"api/{SHEET}", SheetAPI.as_view(), name="api-sheet"),
    path(f"api/{SHEET}answers/", FilledSheetAPI.as_view(), name="api-sheet-answers"),
]
