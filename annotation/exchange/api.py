from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from lscd_site.annotation.exchange import actions
from lscd_site.annotation.exchange.formats import FORMATS, READABLE
from lscd_site.datasets.api import ProjectAPI
from lscd_site.jobs.serializers import JobSerializer
from lscd_site.rest import validated


class ImportSerializer(serializers.Serializer):
    files = serializers.ListField(child=serializers.FileField(), allow_empty=False)
    format = serializers.ChoiceField(READABLE, default="")


class ExportSerializer(serializers.Serializer):
    format = serializers.ChoiceField(list(FORMATS))


class ImportsAPI(ProjectAPI):
    parser_classes = [MultiPartParser]

    @extend_schema(request=ImportSerializer, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Import tables or a zip. The job says what was added, or lists every problem."""
        job = actions.start_import(self.project, self.user, **validated(ImportSerializer, request))
        return Response(JobSerializer(job).data, status=202)


class ExportsAPI(ProjectAPI):
    @extend_schema(request=ExportSerializer, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Export the dataset. When the job is done, its `file` route gives a zip."""
        job = actions.start_export(self.project, self.user, **validated(ExportSerializer, request))
        return Response(JobSerializer(job).data, status=202)
