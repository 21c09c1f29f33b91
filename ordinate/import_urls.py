from django.urls import path

from ordinate.views import importing

urlpatterns = [
    path("studies/<slug:slug>/import/", importing.send_files, name="import"),
    path("studies/<slug:slug>/import/<int:number>/", importing.preview, name="import-preview"),
    path(
        "studies/<slug:slug>/import/templates/<slug:table>.<slug:kind>",
        importing.download_template,
        name="import-template",
    ),
]
