from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from lscd_site.annotation.exchange import actions, queries
from lscd_site.annotation.exchange.catalogue.datasets import DATASETS
from lscd_site.annotation.exchange.columns import MEANINGS
from lscd_site.annotation.exchange.formats import FORMATS, READABLE
from lscd_site.datasets.api import ProjectAPI
from lscd_site.jobs.serializers import JobSerializer
from lscd_site.rest import validated


class ImportOptionsSerializer(serializers.Serializer):
    preview = serializers.BooleanField(default=False, help_text="Only say what would be added.")
    columns = serializers.JSONField(
        required=False,
        help_text=f"An object from column names to what they hold: {', '.join(MEANINGS)}.",
    )

    def validate_columns(self, columns: Any) -> dict[str, str]:
        return serializers.DictField(child=serializers.ChoiceField(list(MEANINGS))).run_validation(
            columns
        )


class ImportSerializer(ImportOptionsSerializer):
    files = serializers.ListField(child=serializers.FileField(), allow_empty=False)
    format = serializers.ChoiceField(READABLE, default="")


class ExportSerializer(serializers.Serializer):
    format = serializers.ChoiceField(list(FORMATS))


class PublishedDatasetSerializer(serializers.Serializer):
    key = serializers.CharField(help_text="A name for the newest version, or name@version.")
    language = serializers.CharField(read_only=True)
    citation = serializers.CharField(read_only=True)
    licence = serializers.CharField(read_only=True)
    page = serializers.URLField(read_only=True)


class CatalogueAPI(ProjectAPI):
    pagination_class = None

    @extend_schema(responses=PublishedDatasetSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The published datasets that can be imported by name."""
        return Response(PublishedDatasetSerializer(DATASETS, many=True).data)

    @extend_schema(request=PublishedDatasetSerializer, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Download one from its makers, and import it."""
        key = validated(PublishedDatasetSerializer, request)["key"]
        return Response(
            JobSerializer(actions.start_fetch(self.project, self.user, key)).data, status=202
        )


class ImportsAPI(ProjectAPI):
    parser_classes = [MultiPartParser]

    @extend_schema(request=ImportSerializer, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Import tables or a zip. The job says what was added, or lists every problem."""
        job = actions.start_import(self.project, self.user, **validated(ImportSerializer, request))
        return Response(JobSerializer(job).data, status=202)


class PreviewAPI(ProjectAPI):
    @extend_schema(
        request=ImportOptionsSerializer,
        responses={202: JobSerializer},
        operation_id="projects_imports_follow",
    )
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Import the files of the preview job `id`, or preview them with other columns."""
        previewed = queries.preview_of(self.project, pk)
        options = validated(ImportOptionsSerializer, request)
        return Response(
            JobSerializer(actions.follow_preview(previewed, self.user, **options)).data, status=202
        )


class ExportsAPI(ProjectAPI):
    @extend_schema(request=ExportSerializer, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Export the dataset. When the job is done, its `file` route gives a zip."""
        job = actions.start_export(self.project, self.user, **validated(ExportSerializer, request))
        return Response(JobSerializer(job).data, status=202)
