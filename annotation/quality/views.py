import random
from functools import cache, partial

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from lscd_site.annotation.kinds import KINDS
from lscd_site.annotation.models import Item, Study
from lscd_site.annotation.quality import actions, queries
from lscd_site.annotation.studies.queries import enrolments
from lscd_site.datasets.access import project_view
from lscd_site.datasets.models import Project, Role
from lscd_site.pages import bind, paginate, refusals


class StandingForm(forms.Form):
    paused = forms.NullBooleanField()
    left_out = forms.NullBooleanField()
    new_tries = forms.BooleanField(required=False)
    study = forms.IntegerField(required=False, min_value=0)


class CheckForm(forms.Form):
    item = forms.IntegerField(required=False)
    label = forms.IntegerField(required=False)
    remove = forms.IntegerField(required=False)


@project_view(Role.RESEARCHER)
def quality(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    study = get_object_or_404(project.studies, pk=pk)
    latest, headings = queries.latest(study), queries.headings(study)
    context = {"project": project, "study": study, "latest": latest, "kind": KINDS[study.task]}
    if found := latest.report:
        page = paginate(request, enrolments(study))
        people = queries.people(study, found, page)
        for person in people:
            total = sum(person["labels"].values())
            person["shares"] = [total and person["labels"].get(key, 0) / total for key in headings]
        hardest = queries.hardest(study, found)
        context |= {"page": page, "people": people, "headings": headings, "hardest": hardest}
    return render(request, "quality/study.html", context)


@project_view(Role.RESEARCHER)
def annotators(request: HttpRequest, project: Project) -> HttpResponse:
    context = {"project": project, "page": paginate(request, queries.annotators(project))}
    return render(request, "quality/annotators.html", context)


@require_POST
@project_view(Role.RESEARCHER)
def manage(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    annotator = get_object_or_404(queries.annotators(project), pk=pk)
    if (form := bind(StandingForm, request)).is_valid():
        study = form.cleaned_data.pop("study")
        actions.manage(annotator, **form.cleaned_data)
        if study:
            return redirect("quality", project.slug, study)
    return redirect("annotators", project.slug)


@project_view(Role.RESEARCHER)
def checks(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    study, form = get_object_or_404(project.studies, pk=pk), bind(CheckForm, request)
    if form.is_valid():
        given = form.cleaned_data
        study.checks.filter(pk=given["remove"]).delete()
        if given["label"] is not None:
            item = get_object_or_404(study.items, pk=given["item"])
            with refusals(request):
                actions.add_check(study, item.about, given["label"])
        return redirect(request.path)
    answers = cache(partial(actions.answers, study))
    known = study.checks.select_related("word", "usage", "other", "sense").order_by("-id")
    page, offered = paginate(request, known, 25), _any_item(study)
    context = {
        "project": project,
        "study": study,
        "question": KINDS[study.task].question,
        "item": offered,
        "options": offered and answers(offered.word_id),
        "page": page,
        "rows": [(c, [o for o in answers(c.word_id) if o.label == c.label]) for c in page],
    }
    return render(request, "quality/checks.html", context)


def _any_item(study: Study) -> Item | None:
    items = study.items.filter(owner=None, withdrawn=False).order_by("id")
    if not (first := items.first()):
        return None
    return items.filter(pk__gte=first.pk + random.randrange(study.item_count or 1)).first() or first
