from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lscd_site.annotation.gold import (
    actions,
    charts,
    concordance,
    drawing,
    groups,
    queries,
    ranking,
    report,
    rulings,
)
from lscd_site.annotation.gold.serializers import (
    ClusterNameSerializer,
    GraphViewSerializer,
    PinSerializer,
    RecomputeSerializer,
)
from lscd_site.annotation.models import Pin, WordGold
from lscd_site.datasets.api import ProjectAPI
from lscd_site.datasets.models import Role, Word
from lscd_site.jobs.serializers import JobSerializer
from lscd_site.rest import validated

SVG = {(200, "image/svg+xml"): OpenApiTypes.STR}


class GoldSerializer(serializers.Serializer):
    stale_words = serializers.IntegerField()
    agreement = serializers.DictField()
    ceilings = serializers.DictField(allow_null=True, help_text="What a perfect model can expect.")


class WordSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    lemma = serializers.CharField()
    stale = serializers.BooleanField()
    checked = serializers.BooleanField(required=False)
    need = serializers.DictField(required=False, allow_null=True)
    usages = serializers.IntegerField(required=False)
    agreement = serializers.DictField(required=False)
    graph = serializers.DictField(required=False, allow_null=True)
    pair_changes = serializers.ListField(child=serializers.DictField(), required=False)
    sense_changes = serializers.ListField(child=serializers.DictField(), required=False)


class WordDetailSerializer(WordSerializer):
    presence = serializers.ListField(child=serializers.DictField(), required=False)
    clusters = serializers.DictField(required=False, help_text="Identifier to cluster.")
    senses = serializers.DictField(required=False, help_text="Identifier to gold sense.")
    ids = serializers.DictField(required=False, help_text="Identifier to the usage's id.")


class GoldAPI(ProjectAPI):
    role, write_role = Role.ADJUDICATOR, Role.RESEARCHER

    @extend_schema(responses=GoldSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """The project's agreement, and how many words wait to be recomputed."""
        agreement = queries.project_agreement(queries.Names(self.project))
        stale, ceilings = queries.stale_count(self.project), queries.ceilings(self.project)
        return Response({"stale_words": stale, "agreement": agreement, "ceilings": ceilings})

    @extend_schema(request=RecomputeSerializer, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Compute gold now."""
        options = validated(RecomputeSerializer, request)
        job = actions.start_gold(self.project, self.user, **options)
        return Response(JobSerializer(job).data, status=202)


class WordsAPI(ProjectAPI):
    role = Role.ADJUDICATOR

    @extend_schema(responses=WordSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The words with their gold."""
        names = queries.Names(self.project)
        words = self.paginate_queryset(queries.words_with_gold(self.project)) or []
        return self.get_paginated_response([queries.word_summary(names, word) for word in words])


class WordAPI(ProjectAPI):
    role = Role.ADJUDICATOR

    @extend_schema(responses=WordDetailSerializer)
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """One word's gold, down to its usages."""
        word, names = get_object_or_404(self.project.words, pk=pk), queries.Names(self.project)
        data: dict[str, Any] = queries.word_summary(names, word)
        if gold := queries.gold_of(word):
            identifiers = dict(word.usages.values_list("id", "identifier"))
            data["presence"] = queries.presence_with_margins(names, gold)
            data["ids"] = {identifier: usage for usage, identifier in identifiers.items()}
            data["clusters"] = {identifiers[usage]: cluster for usage, cluster in gold.clusters}
            senses = names.senses[pk]
            data["senses"] = {identifiers[u]: senses[s].key for u, s in gold.labels if s in senses}
        return Response(data)


class OfWordAPI(ProjectAPI):
    role = Role.ADJUDICATOR

    @property
    def word(self) -> Word:
        return get_object_or_404(self.project.words, pk=self.kwargs["pk"])

    @property
    def gold(self) -> WordGold:
        return get_object_or_404(WordGold, word=self.word)


class ClustersAPI(OfWordAPI):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """The clusters with their names, and how near each is to being gained or lost."""
        names, gold = queries.Names(self.project), self.gold
        found = groups.clusters(names, gold)
        changes = [
            (names.groupings(change), groups.fates(names, found, change))
            for change in (gold.pairs["changes"] if gold.pairs else [])
        ]
        clusters = [
            {"cluster": group.number, "name": group.name, "usages": group.usages}
            | {"counts": dict(zip(names.periods.values(), group.counts, strict=True))}
            | {"changes": {queries.grouping(change): fates[n] for change, fates in changes}}
            for n, group in enumerate(found)
        ]
        return Response({"clusters": clusters})

    @extend_schema(request=ClusterNameSerializer, responses={204: None})
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Name a cluster. An empty name removes its name."""
        rulings.name_cluster(self.project, self.word, **validated(ClusterNameSerializer, request))
        return Response(status=204)


class ClusterSensesAPI(OfWordAPI):
    @extend_schema(request=None, responses={201: OpenApiTypes.OBJECT})
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Make senses of the named clusters, and label their unlabelled usages."""
        return Response(rulings.make_senses(self.project, self.user, self.word), status=201)


class PinsAPI(OfWordAPI):
    @extend_schema(responses=PinSerializer(many=True))
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """The usages that are pinned together or apart."""
        pins = Pin.objects.filter(word=self.word).values("usage", "other", "together")
        return self.get_paginated_response(self.paginate_queryset(pins))

    @extend_schema(request=PinSerializer, responses={204: None})
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Set or remove a pin."""
        rulings.pin(self.project, self.user, self.word, **validated(PinSerializer, request))
        return Response(status=204)


class UsagePairsAPI(OfWordAPI):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, slug: str, pk: int, usage: int) -> Response:
        """A usage's pairs, with their weights, judgments, conflicts and pins."""
        get_object_or_404(self.word.usages, pk=usage)
        return Response(
            {"pairs": concordance.pairs_of(queries.Names(self.project), self.gold, usage)}
        )


class WordFigureAPI(OfWordAPI):
    @extend_schema(parameters=[GraphViewSerializer], responses=SVG)
    def get(self, request: Request, slug: str, pk: int, figure: str) -> HttpResponse:
        """The usage `graph`, or the shares of `clusters` or `senses` by period."""
        if figure not in charts.FIGURES:
            raise Http404
        asked, word = GraphViewSerializer(data=request.query_params), self.word
        asked.is_valid(raise_exception=True)
        names, view = queries.Names(self.project), drawing.View(**asked.validated_data)
        svg = charts.word_figure(names, queries.gold_of(word), figure, view)
        return _download(svg, f"{word.lemma}-{figure}")


class RankingFigureAPI(ProjectAPI):
    role = Role.ADJUDICATOR

    @extend_schema(
        parameters=[OpenApiParameter("between", description="Two period ids, such as 3-4.")],
        responses=SVG,
    )
    def get(self, request: Request, slug: str) -> HttpResponse:
        """The words by graded change, with intervals."""
        span = ranking.spans(self.project, request.query_params.get("between", ""))[1]
        return _download(charts.ranking_figure(self.project, span), f"{slug}-change")


def _download(svg: str, name: str) -> HttpResponse:
    saved = content_disposition_header(True, f"{name}.svg") or ""
    return HttpResponse(svg, "image/svg+xml; charset=utf-8", headers={"Content-Disposition": saved})


class AgreementAPI(ProjectAPI):
    @extend_schema(operation_id="projects_agreement", responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, slug: str) -> Response:
        """By task: the figures, also by annotator, couple, period and round, and confusions."""
        return Response(report.agreement(queries.Names(self.project), None))


class WordAgreementAPI(OfWordAPI):
    role = Role.RESEARCHER

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """The same as for a project, for one word."""
        return Response(report.agreement(queries.Names(self.project), self.word))
