from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from lscd_site.accounts.current import user_of
from lscd_site.annotation.presence import actions, queries, sheets
from lscd_site.annotation.presence.desk import Desk
from lscd_site.annotation.presence.forms import SearchForm, StepForm, TaskForm
from lscd_site.datasets.access import project_view
from lscd_site.datasets.models import Project, Role, Sense
from lscd_site.errors import Refusal
from lscd_site.pages import bind, paginate, refusals


@project_view(Role.ADJUDICATOR)
def overview(request: HttpRequest, project: Project) -> HttpResponse:
    task, marks = queries.task_of(project), queries.Overview(project)
    lists = {"waiting": marks.waiting(), "conflicts": marks.conflicts()}
    shown = request.GET.get("show", "waiting")
    board = sheets.Board(task) if task else None
    lists["sheets"] = board.sheets if board else []
    context = {
        "project": project,
        "task": task,
        "progress": board and board.progress(),
        "marked": bool(marks.cells),
        "agreement": marks.agreement(),
        "lists": lists,
        "shown": shown if shown in lists else "waiting",
        "page": paginate(request, lists.get(shown, lists["waiting"]), 50),
    }
    return render(request, "presence/overview.html", context)


@project_view(Role.RESEARCHER)
def task(request: HttpRequest, project: Project) -> HttpResponse:
    form = bind(TaskForm, request, project=project, instance=queries.task_of(project))
    if form.is_valid():
        with refusals(form):
            actions.configure(project, **form.cleaned_data)
            return redirect("presence", project.slug)
    return render(request, "presence/task.html", {"project": project, "form": form})


@project_view(Role.ANNOTATOR)
def work(request: HttpRequest, project: Project) -> HttpResponse:
    user = user_of(request)
    task = sheets.task_for(project, user)
    if request.method == "POST":
        try:
            return redirect("presence-sheet", project.slug, sheets.take(task, user).pk)
        except Refusal:  # The list of sheets says what is left.
            return redirect("presence-sheets", project.slug)
    context = {"project": project, "work": sheets.Board(task).work(user)}
    return render(request, "presence/work.html", context)


@project_view(Role.ANNOTATOR)
def sheet(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    return _desk(request, Desk.annotating(project, user_of(request), pk))


@project_view(Role.ADJUDICATOR)
def case(request: HttpRequest, project: Project, word: int, period: int) -> HttpResponse:
    return _desk(request, Desk.adjudicating(project, user_of(request), word, period))


@project_view(Role.ADJUDICATOR)
def next_case(request: HttpRequest, project: Project) -> HttpResponse:
    for row in queries.Overview(project).waiting():
        path = reverse("presence-case", args=[project.slug, row["word_id"], row["period_id"]])
        return redirect(f"{path}?found={row['sense_id']}")
    return redirect("presence", project.slug)


@project_view(Role.ADJUDICATOR)
def evidence(request: HttpRequest, project: Project, sense: int, period: int) -> HttpResponse:
    which = get_object_or_404(Sense.objects.filter(word__project=project), pk=sense)
    when = get_object_or_404(project.periods, pk=period)
    found = queries.evidence(project, which, when)
    page = paginate(request, found["ids"], 25)
    context = {"project": project, "sense": which, "period": when, "page": page}
    context["instances"] = queries.instances(which, found, page)
    return render(request, "presence/evidence.html", context | found)


def _desk(request: HttpRequest, desk: Desk) -> HttpResponse:
    step, search = bind(StepForm, request), SearchForm(request.GET)
    if step.is_valid():
        with refusals(step):
            _take_step(desk, **step.cleaned_data)
            return redirect(request.get_full_path())
    search.is_valid()
    rows, usages = desk.rows(), desk.usages(search.cleaned_data.get("q", ""))
    if found := rows.get(search.cleaned_data.get("found", 0)):
        usages = usages.filter(pk__in=found.found)
    page = paginate(request, usages, 20)
    context = {
        "project": desk.project,
        "desk": desk,
        "rows": rows.values(),
        "left": sum(
            row.present is None if desk.sheet else row.cell.waiting for row in rows.values()
        ),
        "found": found,
        "search": search,
        "step": step,
        "page": page,
    }
    return render(request, "presence/sheet.html", context, status=400 if step.errors else 200)


def _take_step(
    desk: Desk, *, step: str, sense: int, usage: int | None, seen: int | None, comment: str
) -> None:
    if step in StepForm.ANSWERS:
        actions.mark(desk, sense, present=StepForm.ANSWERS[step], comment=comment, seen=seen)
    elif step == "note":
        actions.note(desk, sense, comment)
    else:
        (actions.collect if step == "collect" else actions.drop)(desk, sense, usage or 0)
