import io
from typing import Any

from django.contrib import messages
from django.core import signing
from django.core.exceptions import BadRequest
from django.http import FileResponse, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from lscd_site.accounts.current import user_of
from lscd_site.annotation.exchange.actions import store_upload, stored
from lscd_site.annotation.exchange.sheets import actions, reading
from lscd_site.annotation.exchange.sheets.forms import FilledForm, ShareForm
from lscd_site.annotation.models import Enrolment, Study
from lscd_site.annotation.work import offline
from lscd_site.annotation.work.queries import enrolment_in
from lscd_site.datasets.access import project_view
from lscd_site.datasets.models import Project, Role
from lscd_site.errors import Refusal
from lscd_site.pages import refusals

_SIGNER = signing.Signer(salt="sheet-upload")


@project_view(Role.ANNOTATOR)
def own_sheet(request: HttpRequest, project: Project, pk: int) -> HttpResponseBase:
    own = enrolment_in(project, user_of(request), pk)
    return _page(request, project, own.study, own)


@project_view(Role.RESEARCHER)
def sheets(request: HttpRequest, project: Project, pk: int) -> HttpResponseBase:
    return _page(request, project, get_object_or_404(project.studies, pk=pk), None)


def _page(
    request: HttpRequest, project: Project, study: Study, own: Enrolment | None
) -> HttpResponseBase:
    step = request.POST.get("step")
    posted = request.POST if step in ("download", "release") else None
    share = ShareForm(posted, study=study, for_others=not own)
    upload = FilledForm(request.POST, request.FILES) if step == "preview" else FilledForm()
    context: dict[str, Any] = {
        "project": project,
        "study": study,
        "own": own,
        "share": share,
        "upload": upload,
    }
    try:
        if share.is_valid():
            with refusals(share):
                return _share(request, study, own, share.cleaned_data)
        elif upload.is_valid():
            file = upload.cleaned_data["file"]
            content = file.read(reading.MAX_BYTES + 1)
            filled = actions.take_back(study, file.name, content, own, preview=True)
            context |= actions.report(filled) | {"token": _SIGNER.sign(store_upload([file]))}
            return render(request, "exchange/sheet_preview.html", context)
        elif step == "save":
            return _save(request, study, own)
    except Refusal as refusal:
        context["problems"] = str(refusal)
    return render(request, "exchange/sheets.html", context)


def _share(
    request: HttpRequest, study: Study, own: Enrolment | None, data: dict
) -> HttpResponseBase:
    enrolment = actions.enrolment_named(study, data.get("annotator", ""), own)
    if request.POST["step"] == "release":
        offline.release(enrolment.pk)
        messages.success(request, _("The sheet’s unanswered items can now go to others."))
        return redirect(request.path)
    name, content = actions.hand_out(enrolment, data["count"])
    return FileResponse(io.BytesIO(content), as_attachment=True, filename=name)


def _save(request: HttpRequest, study: Study, own: Enrolment | None) -> HttpResponseBase:
    try:
        path = stored(_SIGNER.unsign(request.POST.get("token", "")))
    except signing.BadSignature as error:
        raise BadRequest from error
    filled = actions.take_back(study, path.name, path.read_bytes(), own, preview=False)
    counts = {"new": len(filled.new), "corrected": len(filled.corrected)}
    messages.success(request, _("Saved. New answers: %(new)s. Corrected: %(corrected)s.") % counts)
    return redirect(request.path)
