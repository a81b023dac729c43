from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from lscd_site.accounts.current import user_of
from lscd_site.annotation.inventory import actions, forms, queries, sources
from lscd_site.annotation.inventory.models import Action
from lscd_site.datasets.access import project_view, role_in
from lscd_site.datasets.models import Project, Role, Sense
from lscd_site.pages import bind, limit, paginate, refusals

MAX_PROPOSALS_SHOWN = 20


@project_view(Role.ADJUDICATOR)
def overview(request: HttpRequest, project: Project) -> HttpResponse:
    page, waiting = paginate(request, project.words.all(), 50), queries.waiting(project)
    context = {
        "project": project,
        "page": page,
        "summaries": queries.summaries(list(page)),
        "proposals": waiting[:MAX_PROPOSALS_SHOWN],
        "waiting": waiting.count(),
        "may_import": role_in(project) >= Role.RESEARCHER,
    }
    return render(request, "inventory/overview.html", context)


@project_view(Role.ADJUDICATOR)
def inventory(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    word, form = get_object_or_404(project.words, pk=pk), bind(forms.GlossForm, request)
    if form.is_valid():
        with refusals(form):
            added = actions.add(word, user_of(request), **form.cleaned_data)
            messages.success(request, _("Added sense %s.") % added.key)
            return redirect("inventory", project.slug, pk)
    context = {
        "project": project,
        "word": word,
        "form": form,
        "inventory": queries.Inventory(project, word),
        "page": paginate(request, queries.history(word), 20),
        "sees_studies": role_in(project) >= Role.RESEARCHER,
    }
    return render(request, "inventory/word.html", context)


@project_view(Role.ADJUDICATOR)
def edit(request: HttpRequest, project: Project, pk: int, sense_id: int) -> HttpResponse:
    word = get_object_or_404(project.words, pk=pk)
    sense = get_object_or_404(Sense.ever, word=word, pk=sense_id)
    form = bind(forms.SenseForm, request, initial=actions.snapshot(sense))
    listed = sources.parse(sense.sources)
    rows = forms.SourcesForm(request.POST or None, initial=[source._asdict() for source in listed])
    if form.is_valid() and rows.is_valid():
        given = [sources.Source(**row) for row in rows.cleaned_data if row.get("name")]
        text = sense.sources if given == listed else sources.write(given)
        with refusals(form):
            saved = actions.edit(sense, user_of(request), sources=text, **form.cleaned_data)
            messages.success(request, _("Saved sense %s.") % saved.key)
            return redirect("inventory", project.slug, pk)
    impact = queries.Inventory(project, word).impact([sense])
    context = {"project": project, "word": word, "sense": sense, "impact": impact}
    return render(request, "inventory/edit.html", context | {"form": form, "rows": rows})


@project_view(Role.ADJUDICATOR)
def change(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    """Shows what a merge, split, retirement or restoration would do, and then does it."""
    word = get_object_or_404(project.words, pk=pk)
    inventory, action = queries.Inventory(project, word), request.GET.get("action")
    chosen = [sense for sense in inventory.ever if str(sense.pk) in request.GET.getlist("sense")]
    proposed = any(sense.is_proposal for sense in chosen)
    targets = [entry.sense for entry in inventory.entries] if proposed else chosen
    if action not in actions.CHANGES or not chosen:
        messages.error(request, _("Tick the senses first."))
        return redirect("inventory", project.slug, pk)
    if action == Action.MERGE and len({*chosen, *targets}) < 2:
        messages.error(request, _("Choose at least two senses to merge."))
        return redirect("inventory", project.slug, pk)

    form = bind(forms.ChangeForm, request, initial={"into": None if proposed else chosen[0].pk})
    form.fields["into"].choices = [(s.pk, str(s)) for s in targets]  # type: ignore[attr-defined]
    for name in {"into", "parts"} - {actions.CHANGES[Action(action)]}:
        del form.fields[name]
    if form.is_valid():
        with refusals(form):
            ids, user = [sense.pk for sense in chosen], user_of(request)
            done = actions.change(word, user, action=action, senses=ids, **form.cleaned_data)
            messages.success(request, f"{done.get_action_display()}.")
            return redirect("inventory", project.slug, pk)
    context = {
        "project": project,
        "word": word,
        "form": form,
        "action": action,
        "proposed": proposed,
        "impacts": [(sense, inventory.impact([sense])) for sense in chosen],
        "impact": inventory.impact(chosen),
    }
    return render(request, "inventory/change.html", context)


@project_view(Role.ADJUDICATOR)
def given(request: HttpRequest, project: Project, pk: int, sense_id: int) -> HttpResponse:
    sense = get_object_or_404(Sense.ever, word__project=project, word=pk, pk=sense_id)
    page = paginate(request, queries.given(sense), 50)
    return render(
        request, "inventory/given.html", {"project": project, "sense": sense, "page": page}
    )


@project_view(Role.RESEARCHER)
def wordnet(request: HttpRequest, project: Project) -> HttpResponse:
    form = bind(forms.WordnetForm, request)
    limit(form, "words", project.words.all())
    if form.is_valid():
        job = actions.start_wordnet(project, user_of(request), **form.cleaned_data)
        return redirect("job", project.slug, job.pk)
    return render(request, "inventory/wordnet.html", {"project": project, "form": form})
