from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from lscd_site.accounts.current import user_of
from lscd_site.annotation.kinds import KINDS
from lscd_site.annotation.models import Enrolment, Task
from lscd_site.annotation.training import actions, examples, guidelines, tutorial
from lscd_site.annotation.training.forms import ConsentForm, ExampleForm, PracticeForm
from lscd_site.annotation.work import gates
from lscd_site.annotation.work.queries import enrolment_in
from lscd_site.datasets.access import project_view
from lscd_site.datasets.models import Project, Role
from lscd_site.pages import bind, refusals


@project_view(Role.ANNOTATOR)
def consent(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    enrolment, form = enrolment_in(project, user_of(request), pk), bind(ConsentForm, request)
    study = enrolment.study
    if form.is_valid():
        with refusals(request):
            actions.agree(enrolment.pk, form.cleaned_data["version"])
            return redirect("label", project.slug, pk)
    if not (study.consent or study.warning):
        return redirect("label", project.slug, pk)
    context = {"project": project, "study": study, "enrolment": enrolment}
    return render(
        request, "training/consent.html", context | {"text": guidelines.html(study.consent)}
    )


@project_view(Role.ANNOTATOR)
def practise(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    enrolment, form = enrolment_in(project, user_of(request), pk), bind(PracticeForm, request)
    study = enrolment.study
    if form.is_valid():
        given = form.cleaned_data
        example = get_object_or_404(tutorial.examples_of(study), pk=given["example"])
        with refusals(request):
            actions.practise(enrolment.pk, given["attempt"], example, given["label"])
            return redirect(f"{request.path}?after={example.pk}#feedback")
    now, total = tutorial.standing(enrolment), tutorial.examples_of(study).count()
    if not (step := _feedback(enrolment, now, request.GET.get("after", ""))):
        if gates.barrier(enrolment) != "tutorial":
            return redirect("label", project.slug, pk)
        left = tutorial.upcoming(enrolment, now)
        step = {"example": left[0], "number": total - len(left) + 1}
    context = {
        "project": project,
        "study": study,
        "standing": now,
        "total": total,
        "options": tutorial.options(step["example"]),
        "question": KINDS[study.task].question,
        "guidelines": guidelines.html(guidelines.of(study)),
    }
    return render(request, "training/tutorial.html", context | step)


def _feedback(enrolment: Enrolment, now: tutorial.Standing, after: str) -> dict[str, Any]:
    trial = now.current or (now.finished[-1] if now.finished else None)
    if not trial or after not in trial.answers:
        return {}
    example = get_object_or_404(tutorial.examples_of(enrolment.study), pk=after)
    feedback = tutorial.feedback(trial, example)
    return {"example": example, "feedback": feedback, "number": len(trial.answers)}


@project_view(Role.RESEARCHER)
def edit_examples(request: HttpRequest, project: Project, task: str) -> HttpResponse:
    if task not in Task.values:
        raise Http404
    form = bind(ExampleForm, request, task=task)
    if form.is_valid():
        with refusals(form):
            examples.add(project, task, **form.example())
            return redirect(request.path)
    rows = [
        (example, next(o for o in tutorial.options(example) if o.label == example.label))
        for example in project.examples.filter(task=task)
    ]
    context = {"project": project, "task": task, "tasks": Task.choices, "form": form, "rows": rows}
    return render(request, "training/examples.html", context)


@require_POST
@project_view(Role.RESEARCHER)
def remove_example(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    example = get_object_or_404(project.examples, pk=pk)
    with refusals(request):
        tutorial.remove(example)
    return redirect("examples", project.slug, example.task)
