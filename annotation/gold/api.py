from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lscd_site.annotation.gold import actions, queries
from lscd_site.datasets.api import ProjectAPI
from lscd_site.jobs.serializers import JobSerializer
from lscd_site.rest import validated


class GoldSerializer(serializers.Serializer):
    stale_words = serializers.IntegerField()
    agreement = serializers.DictField()


class RecomputeSerializer(serializers.Serializer):
    recluster = serializers.BooleanField(default=False)


class WordSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    lemma = serializers.CharField()
    stale = serializers.BooleanField()
    usages = serializers.IntegerField(required=False)
    agreement = serializers.DictField(required=False)
    graph = serializers.DictField(required=False, allow_null=True)
    pair_changes = serializers.ListField(child=serializers.DictField(), required=False)
    sense_changes = serializers.ListField(child=serializers.DictField(), required=False)


class WordDetailSerializer(WordSerializer):
    presence = serializers.ListField(child=serializers.DictField(), required=False)
    clusters = serializers.DictField(required=False, help_text="Identifier to cluster.")
    senses = serializers.DictField(required=False, help_text="Identifier to gold sense.")


class GoldAPI(ProjectAPI):
    @extend_schema(responses=GoldSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """The project's agreement, and how many words wait to be recomputed."""
        agreement = queries.project_agreement(queries.Names(self.project))
        return Response({"stale_words": queries.stale_count(self.project), "agreement": agreement})

    @extend_schema(request=RecomputeSerializer, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Compute gold now."""
        options = validated(RecomputeSerializer, request)
        job = actions.start_gold(self.project, self.user, **options)
        return Response(JobSerializer(job).data, status=202)


class WordsAPI(ProjectAPI):
    @extend_schema(responses=WordSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The words with their gold."""
        names = queries.Names(self.project)
        words = self.paginate_queryset(queries.words_with_gold(self.project)) or []
        return self.get_paginated_response([queries.word_summary(names, word) for word in words])


class WordAPI(ProjectAPI):
    @extend_schema(responses=WordDetailSerializer)
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """One word's gold, down to its usages."""
        word, names = get_object_or_404(self.project.words, pk=pk), queries.Names(self.project)
        data: dict[str, Any] = queries.word_summary(names, word)
        if gold := queries.gold_of(word):
            identifiers = dict(word.usages.values_list("id", "identifier"))
            data["presence"] = queries.presence(names, gold)
            data["clusters"] = {identifiers[usage]: cluster for usage, cluster in gold.clusters}
            senses = names.senses[pk]
            data["senses"] = {identifiers[u]: senses[s].key for u, s in gold.labels if s in senses}
        return Response(data)
