from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lscd_site.datasets.api import ProjectAPI
from lscd_site.modeling.leaderboard.views import boards_for, download

AGAINST = OpenApiParameter("against", int, description="The run to test the others against.")


class LeaderboardEntrySerializer(serializers.Serializer):
    run = serializers.IntegerField(source="run.pk")
    name = serializers.CharField(source="run.name")
    score = serializers.FloatField(source="run.score")
    interval = serializers.ListField(source="run.report.interval", child=serializers.FloatField())
    difference = serializers.FloatField(allow_null=True)
    p = serializers.FloatField(allow_null=True)


class BoardSerializer(serializers.Serializer):
    gold = serializers.CharField(source="reference.gold_key")
    ceiling = serializers.FloatField(allow_null=True)
    entries = LeaderboardEntrySerializer(many=True)


class LeaderboardAPI(ProjectAPI):
    pagination_class = None

    @extend_schema(parameters=[AGAINST], responses=BoardSerializer(many=True))
    def get(self, request: Request, slug: str, task: str) -> Response:
        """The task's runs, ranked among those that were scored on the same gold."""
        return Response(BoardSerializer(boards_for(request, self.project, task), many=True).data)


class LeaderboardTableAPI(ProjectAPI):
    @extend_schema(parameters=[AGAINST], responses={(200, "text/plain"): str})
    def get(self, request: Request, slug: str, task: str, suffix: str) -> HttpResponse:
        """The leaderboard as table.tsv or table.tex."""
        return download(request, self.project, task, suffix)
