from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from lscd_site.annotation.crowd import actions
from lscd_site.annotation.models import Study
from lscd_site.pages import refusals


@login_not_required
def enter(request: HttpRequest, key: str) -> HttpResponse:
    """Only the button makes an account, so that a link preview takes nobody's place."""
    study = get_object_or_404(Study.objects.exclude(completion_code=""), crowd_key=key)
    given = request.POST if request.method == "POST" else request.GET
    participant = given.get(actions.PARTICIPANT, "").strip()
    submission = given.get(actions.SUBMISSION, "")
    if request.method == "POST":
        with refusals(request):
            login(request, actions.enter(study, participant, submission))
            return redirect("label", study.project.slug, study.pk)
    context = {"study": study, "participant": participant, "submission": submission}
    return render(request, "crowd/enter.html", context)
