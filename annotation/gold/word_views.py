"""The word page, the parts that its script fetches, and its forms."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from rest_framework.serializers import Serializer

from lscd_site.accounts.current import user_of
from lscd_site.annotation.gold import (
    charts,
    concordance,
    drawing,
    findings,
    groups,
    queries,
    ranking,
    rulings,
    sense_queries,
    serializers,
)
from lscd_site.annotation.models import Annotator, Pin, WordGold
from lscd_site.datasets.access import project_view, role_in
from lscd_site.datasets.models import Project, Role
from lscd_site.errors import Refusal
from lscd_site.pages import paginate, refusals

MAX_CLUSTERS = 50
PREVIEWS = 3000
"""In a larger graph the usages' texts are not sent ahead for hovering."""


@project_view(Role.ADJUDICATOR)
def word(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    word = get_object_or_404(project.words, pk=pk)
    names, gold, asked = queries.Names(project), queries.gold_of(word), request.GET
    spans, between = ranking.spans(project, asked.get("between", ""))
    clusters = groups.clusters(names, gold) if gold and gold.clusters else []
    by, text = asked.get("sort", "cluster" if clusters else "period"), asked.get("q", "").strip()
    period = next((pk for pk in names.periods if str(pk) == asked.get("period")), None)
    page = paginate(
        request, concordance.ordered(names, word, gold, by=by, period=period, text=text), 50
    )
    lines = concordance.lines(names, gold, clusters, list(page))
    context = {
        "project": project,
        "word": word,
        "summary": queries.word_summary(names, word),
        "timeline": sense_queries.timeline(names, gold),
        "periods": names.periods,
        "spans": spans,
        "between": between,
        "manages": role_in(project) >= Role.RESEARCHER,
        "model_labelled": Annotator.counting(project).filter(is_model=True).exists(),
        "page": page,
        "sort": by,
        "period": period,
        "text": text,
        "lines": lines,
        "whole": "whole" in asked,
        "rtl": any(concordance.right_to_left(row["usage"].context) for row in lines[:1]),
    }
    if gold and gold.labels:
        context["sense_shares"] = charts.shares(names, groups.senses(names, gold))
        rows = queries.presence_with_margins(names, gold)
        context["close_calls"] = [row for row in rows if row["margin"] == 1]
    if gold and gold.pairs:
        context |= _graph(names, gold, clusters, ranking.change_in(gold.pairs, between))
    return render(request, "gold/word.html", context)


def _graph(
    names: queries.Names, gold: WordGold, clusters: list[groups.Group], change: dict[str, Any]
) -> dict[str, Any]:
    settled = change.get("change_graded") is not None and not change["incomplete"]
    fates = groups.fates(names, clusters, change) if settled else [{}] * len(clusters)
    listed = [
        (group, fate)
        for place, (group, fate) in enumerate(zip(clusters, fates, strict=True))
        if group.names or (place < MAX_CLUSTERS and not group.minor)
    ]
    examples = concordance.lines(names, gold, [], [group.usages[0] for group, _fate in listed])
    judges = [pk for pk, _count in gold.tallies.get("pairs", {}).get("judgments", [])]
    return {
        "change": change,
        "settled": settled,
        "reasons": findings.reasons((gold.pairs or {})["need"]),
        "clusters": [(*entry, row) for entry, row in zip(listed, examples, strict=True)],
        "unlisted": len(clusters) - len(listed),
        "named": any(group.names for group in clusters),
        "cluster_shares": charts.shares(names, clusters) if charts.settled(gold) else None,
        "annotators": sorted((names.annotators[pk], pk) for pk in judges),
        "pins": Pin.objects.filter(word=gold.word).select_related(
            "usage", "other", "annotator__user"
        ),
    }


@project_view(Role.ADJUDICATOR)
def graph(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    gold = get_object_or_404(WordGold.objects.exclude(clusters=[]), word__project=project, pk=pk)
    asked = serializers.GraphViewSerializer(data=request.GET)
    view = drawing.View(**asked.validated_data) if asked.is_valid() else drawing.View()
    context = drawing.draw(queries.Names(project), gold, view)
    if gold.usage_count <= PREVIEWS:
        rows = gold.word.usages.values_list("id", "context", "target")
        context["previews"] = {pk: concordance.line(text, target) for pk, text, target in rows}
    return render(request, "gold/graph.html", context)


@project_view(Role.ADJUDICATOR)
def usage(request: HttpRequest, project: Project, pk: int, usage: int) -> HttpResponse:
    """`held` is a usage to pin it to, whether or not their pair was judged."""
    gold = get_object_or_404(WordGold, word__project=project, pk=pk)
    get_object_or_404(gold.word.usages, pk=usage)
    names = queries.Names(project)
    pairs = concordance.pairs_of(names, gold, usage)
    held = next((pk for pk, _c in gold.clusters if str(pk) == request.GET.get("held")), usage)
    if held != usage:
        first = next((pair for pair in pairs if pair["other"] == held), concordance.blank(held))
        pairs = [first | {"held": True}, *(pair for pair in pairs if pair is not first)]
    shown = pairs[: concordance.MAX_PAIRS]
    ids = [usage, *(pair["other"] for pair in shown)]
    chosen, *others = concordance.lines(names, gold, groups.clusters(names, gold), ids)
    context = {
        "project": project,
        "word": gold.word,
        "chosen": chosen,
        "pairs": [pair | line for pair, line in zip(shown, others, strict=True)],
        "count": len(pairs),
    }
    return render(request, "gold/usage.html", context)


@require_POST
@project_view(Role.ADJUDICATOR)
def rule(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    """A pin, a name, or senses from the names."""
    word, user = get_object_or_404(project.words, pk=pk), user_of(request)
    with refusals(request):
        if "together" in request.POST:
            pin = _checked(serializers.PinSerializer, request)
            rulings.pin(project, user, word, **pin)
            return redirect(f"{word.get_absolute_url()}?usage={pin['usage']}")
        if "name" in request.POST:
            rulings.name_cluster(
                project, word, **_checked(serializers.ClusterNameSerializer, request)
            )
            return redirect(word.get_absolute_url() + "#clusters")
        if "senses" in request.POST:
            report = _("Senses added: %(senses)d. Usages labelled: %(labels)d.")
            messages.success(request, report % rulings.make_senses(project, user, word))
    return redirect(word)


def _checked(serializer: type[Serializer], request: HttpRequest) -> Any:
    checked = serializer(data=request.POST)
    if not checked.is_valid():
        raise Refusal(" ".join(f"{name}: {errors[0]}" for name, errors in checked.errors.items()))
    return checked.validated_data
