from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import JSONParser
from rest_framework.request import Request
from rest_framework.response import Response

from lscd_site.datasets.api import ProjectAPI
from lscd_site.jobs.serializers import JobSerializer
from lscd_site.modeling.models import TrainedModel
from lscd_site.modeling.runs.actions import delete
from lscd_site.modeling.training import actions


class TrainedModelSerializer(serializers.ModelSerializer):
    reference = serializers.CharField()
    state = serializers.CharField()
    job = JobSerializer(allow_null=True)

    class Meta:
        model = TrainedModel
        fields = [
            *("id", "name", "reference", "state", "job"),
            *("recipe", "options", "report", "created", "finished"),
        ]


class TrainedModelsAPI(ProjectAPI):
    parser_classes = [JSONParser]

    @extend_schema(responses=TrainedModelSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The models trained in this project. A run names one by its `reference`."""
        page = self.paginate_queryset(self.project.trained_models.select_related("job"))
        return self.get_paginated_response(TrainedModelSerializer(page, many=True).data)

    @extend_schema(request=actions.TrainingRequest, responses={202: TrainedModelSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Tune an encoder on judgments, or adapt it to the text. An empty object will do."""
        model = actions.start(self.project, self.user, request.data)
        return Response(TrainedModelSerializer(model).data, status=202)


class TrainedModelAPI(ProjectAPI):
    serializer_class = TrainedModelSerializer

    def get(self, request: Request, slug: str, pk: int) -> Response:
        """A model's progress, or the words it was tuned on and the runs that tested it."""
        model = get_object_or_404(self.project.trained_models, pk=pk)
        return Response(TrainedModelSerializer(model).data)

    def delete(self, request: Request, slug: str, pk: int) -> Response:
        """Delete a model with its weights. Its runs stay."""
        delete(get_object_or_404(self.project.trained_models, pk=pk))
        return Response(status=204)
