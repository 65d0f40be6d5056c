"""Staff pages for uploading, undoing and exporting."""

from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path

from jester.core.errors import UserError
from jester.core.jobs import PENDING, REQUEUED, State
from jester.core.staff import ButtonResult, PageAdmin, admin_url, button
from jester.jokes.models import Source
from jester.transfer.downloads import download
from jester.transfer.models import Import
from jester.transfer.options_form import OptionsForm, in_plain_words
from jester.transfer.reading.options import Options

IMPORT = "transfer.add_import"


class UploadForm(forms.Form):
    file = forms.FileField(help_text="CSV, Excel, JSON, Parquet or text, packed or not; 100 MB.")
    holds = forms.ChoiceField(
        label="It holds",
        choices=Import.Holds.choices,
        help_text="Import jokes before their ratings.",
    )


@admin.register(Import)
class ImportAdmin(PageAdmin[Import]):
    page_template = "staff/import.html"
    change_list_template = "staff/import_list.html"
    list_display = ["__str__", "holds", "state", "requested_at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Import]:
        return Import.objects.defer("upload")

    def has_delete_permission(self, request: HttpRequest, obj: Import | None = None) -> bool:
        return False

    def get_urls(self) -> list[URLPattern]:
        export = self.admin_site.admin_view(download)
        return [path("export/<name>", export, name="export"), *super().get_urls()]

    def add_view(self, request: HttpRequest, *_: Any, **__: Any) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = UploadForm(request.POST or None, request.FILES or None)
        if not form.is_valid():
            return self.show(request, "staff/upload.html", "Upload a file", form=form)
        file = form.cleaned_data["file"]
        job = Import.objects.create(
            name=file.name[-200:],
            holds=form.cleaned_data["holds"],
            action=Import.Action.PREVIEW,
            upload=file.read(),
        )
        self.log_addition(request, job, "Uploaded.")
        return redirect(admin_url(job))

    def shown_state(self, job: Import) -> object:
        return job.action, job.holds, job.options

    def page_context(self, request: HttpRequest, item: Import) -> dict[str, Any]:
        item.message = in_plain_words(item.message)
        return {
            "has_file": Import.objects.filter(pk=item.pk, upload__isnull=False).exists(),
            "form": OptionsForm(item),
            "columns": list(
                zip(item.preview.get("headings", []), item.preview.get("roles", []), strict=False)
            ),
        }

    @button(IMPORT)
    def preview(self, request: HttpRequest, job: Import) -> ButtonResult:
        _requeue(job, action=Import.Action.PREVIEW, **OptionsForm(job, request.POST).changes())
        return "Reading the file again."

    @button(IMPORT)
    def store(self, request: HttpRequest, job: Import) -> ButtonResult:
        asked = OptionsForm(job, request.POST).changes() if "holds" in request.POST else {}
        options = Options(**asked.get("options", job.options))
        if "holds" in asked or options != Options(**job.options):
            return self.preview(request, job)  # what is stored must be what was shown
        _requeue(job, action=Import.Action.STORE)
        return "Started the import."


def _requeue(job: Import, **changes: Any) -> None:
    idle = Import.objects.filter(
        pk=job.pk, upload__isnull=False, state__in=[State.DONE, State.FAILED]
    )
    if not idle.update(sample=[], preview={}, **REQUEUED, **changes):
        raise UserError("This file is being worked on, or is no longer kept. Upload it again.")


@admin.register(Source)
class SourceAdmin(PageAdmin[Source]):
    page_template = "staff/source.html"
    list_display = ["name", "id", "kind", "n_jokes", "n_raters", "n_ratings", "created_at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Source]:
        return Source.objects.filter(ready=True).defer("joke_ids")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Source | None = None) -> bool:
        return False

    @button("jokes.delete_source")
    def undo(self, request: HttpRequest, source: Source) -> ButtonResult:
        holds = Import.Holds.JOKES if source.kind == Source.Kind.JOKES else Import.Holds.RATINGS
        if Import.objects.filter(undoes=source, state__in=PENDING).exists():
            raise UserError("This import is being undone already.")
        job = Import.objects.create(
            name=source.name, holds=holds, action=Import.Action.UNDO, undoes=source
        )
        return "Undoing the import.", job
