import uuid

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from lscd_site.accounts.current import user_of
from lscd_site.annotation.concordance import actions, queries, serializers
from lscd_site.annotation.work import gates
from lscd_site.datasets.access import project_view
from lscd_site.datasets.models import Project, Role
from lscd_site.datasets.spans import bare
from lscd_site.pages import paginate, refusals


@project_view(Role.ANNOTATOR)
def concordance(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    enrolment = queries.enrolment_for(project, user_of(request), pk)
    words = {str(word.pk): word for word in enrolment.study.words.all()}
    if gates.barrier(enrolment) or not words:
        if request.method == "POST":
            messages.error(request, _("That was not saved."))
        return redirect("label", project.slug, pk)  # It says what stands in the way.
    word = words.get(request.GET.get("word", ""), next(iter(words.values())))
    concordance = queries.Concordance(enrolment, word)
    if request.method == "POST":
        with refusals(request):
            _step(request, concordance)
        return redirect(request.get_full_path())

    query, lines = serializers.ConcordanceQuerySerializer(data=request.GET), []
    chosen = query.validated_data if query.is_valid() else {}
    with refusals(request):
        lines = concordance.lines(**chosen)
    context = {
        "project": project,
        "enrolment": enrolment,
        "words": [(each.pk, bare(each.lemma)) for each in words.values()],
        "concordance": concordance,
        "query": chosen,
        "orders": queries.Order.choices,
        "shows": queries.Show.choices,
        "page": paginate(request, lines),
        "key": uuid.uuid4().hex,
    }
    return render(request, "concordance/page.html", context)


def _step(request: HttpRequest, concordance: queries.Concordance) -> None:
    place, step = (concordance.enrolment, concordance.word), request.POST
    if key := step.get("undo"):
        n = actions.undo(*place, key.replace("\0", ""))
        messages.success(request, ngettext("Undid %s label.", "Undid %s labels.", n) % n)
    elif (checked := serializers.LabelManySerializer(data=step)).is_valid():
        n = actions.label(*place, **checked.validated_data)
        messages.success(request, ngettext("Saved %s label.", "Saved %s labels.", n) % n)
    else:
        messages.error(request, _("That was not saved. Tick usages and choose a label."))
