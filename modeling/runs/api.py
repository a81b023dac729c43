from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from lscd_site.datasets.api import ProjectAPI
from lscd_site.jobs.serializers import JobSerializer
from lscd_site.modeling.engine.presets import PRESETS
from lscd_site.modeling.engine.recipes import Recipe
from lscd_site.modeling.engine.tasks import TASKS
from lscd_site.modeling.leaderboard.tables import attachment
from lscd_site.modeling.models import Run
from lscd_site.modeling.runs import actions, files, queries
from lscd_site.modeling.runs.configuration import Configuration
from lscd_site.modeling.runs.views import number_in
from lscd_site.rest import validated


class RunSerializer(serializers.ModelSerializer):
    project = serializers.CharField(source="project.slug")
    state = serializers.CharField()
    job = JobSerializer(allow_null=True)

    class Meta:
        model = Run
        fields = [
            *("id", "project", "name", "task", "state", "job", "score", "report"),
            *("recipe", "sweep", "selection", "created", "finished"),
        ]


class RunDetailSerializer(RunSerializer):
    class Meta(RunSerializer.Meta):
        fields = [*RunSerializer.Meta.fields, "by_word"]


class PredictionsSerializer(serializers.Serializer):
    file = serializers.FileField()
    task = serializers.ChoiceField(list(TASKS))
    name = serializers.CharField(max_length=200, default="")
    release = serializers.CharField(default="")
    split = serializers.CharField(default="")
    words = serializers.ListField(child=serializers.CharField(), default=list)


class RecipesAPI(APIView):
    @extend_schema(responses=dict)
    def get(self, request: Request) -> Response:
        """The presets with their tasks, and the JSON Schema of a recipe."""
        presets = {
            name: {
                "label": preset.label,
                "tasks": [*filter(preset.suits, TASKS)],
                "recipe": preset.recipe.model_dump(mode="json"),
            }
            for name, preset in PRESETS.items()
        }
        return Response({"presets": presets, "schema": Recipe.model_json_schema()})


class RunsAPI(ProjectAPI):
    parser_classes = [JSONParser]

    @extend_schema(responses=RunSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The project's runs, newest first."""
        page = self.paginate_queryset(queries.runs_of(self.project))
        return self.get_paginated_response(RunSerializer(page, many=True).data)

    @extend_schema(request=Configuration, responses={202: RunSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Run a model or a sweep. The body has the same keys as a configuration file."""
        run = actions.start(self.project, self.user, request.data)
        return Response(RunSerializer(run).data, status=202)


class RunAPI(ProjectAPI):
    serializer_class = RunDetailSerializer

    def get(self, request: Request, slug: str, pk: int) -> Response:
        """A run's progress or scores. To cancel it, delete its job."""
        return Response(RunDetailSerializer(queries.run_of(self.project, pk)).data)

    def delete(self, request: Request, slug: str, pk: int) -> Response:
        """Delete a run with its predictions."""
        actions.delete(queries.run_of(self.project, pk))
        return Response(status=204)


class ResumeAPI(ProjectAPI):
    @extend_schema(request=None, responses={202: RunSerializer})
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Go on with a run that failed or was cancelled."""
        actions.resume(run := queries.run_of(self.project, pk), self.user)
        return Response(RunSerializer(run).data, status=202)


class RunFileAPI(ProjectAPI):
    @extend_schema(responses={(200, "text/plain"): str})
    def get(self, request: Request, slug: str, pk: int, name: str) -> HttpResponse:
        """predictions.tsv or metrics.json; for a sweep, sweep.tsv or sweep.tex."""
        return attachment(files.content(queries.run_of(self.project, pk), name), name)


class VersionsAPI(ProjectAPI):
    pagination_class = None

    @extend_schema(responses=RunSerializer(many=True))
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """The same recipe's runs on every dataset that you may see."""
        runs = queries.same_model(self.user, queries.run_of(self.project, pk))
        return Response(RunSerializer(runs, many=True).data)


class RescoreAPI(ProjectAPI):
    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Score the stored predictions against the present gold."""
        job = actions.start_rescoring(self.project, self.user)
        return Response(JobSerializer(job).data, status=202)


class PredictionsAPI(ProjectAPI):
    parser_classes = [MultiPartParser]

    @extend_schema(request=PredictionsSerializer, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Score predictions made elsewhere. The job's result names the new `run`."""
        upload = validated(PredictionsSerializer, request)
        job = actions.start_upload(self.project, self.user, **upload)
        return Response(JobSerializer(job).data, status=202)


class TransportAPI(ProjectAPI):
    @extend_schema(parameters=[OpenApiParameter("run", int)], responses=dict)
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """The word's transport plan, from a run or else the latest."""
        word = get_object_or_404(self.project.words, pk=pk)
        if not (plan := queries.plan_of(word, number_in(request, "run"))):
            raise Http404
        return Response({"run": plan.run_id, "rows": plan.rows})
