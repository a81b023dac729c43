import io

from django.http import FileResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from lscd_site.annotation.exchange.sheets import actions, reading
from lscd_site.annotation.models import Enrolment
from lscd_site.annotation.work import offline
from lscd_site.datasets.api import ProjectAPI
from lscd_site.datasets.models import Role
from lscd_site.rest import validated


class SheetHolderSerializer(serializers.Serializer):
    annotator = serializers.CharField(default="", help_text="A username, if you are a researcher.")


class SheetSerializer(SheetHolderSerializer):
    count = serializers.IntegerField(default=None, min_value=1, max_value=offline.MAX_ITEMS)


class FilledSheetSerializer(serializers.Serializer):
    file = serializers.FileField()
    preview = serializers.BooleanField(default=False, help_text="Only say what would change.")


class SheetCorrectionSerializer(serializers.Serializer):
    row = serializers.IntegerField()
    word = serializers.CharField()
    before = serializers.CharField()
    after = serializers.CharField()


class SheetReportSerializer(serializers.Serializer):
    annotator = serializers.CharField()
    new = serializers.IntegerField()
    corrected = SheetCorrectionSerializer(many=True)
    unchanged = serializers.IntegerField()
    empty = serializers.IntegerField()


class SheetAPI(ProjectAPI):
    role = Role.ANNOTATOR

    @extend_schema(request=SheetSerializer, responses={(200, "application/octet-stream"): bytes})
    def post(self, request: Request, slug: str, pk: int) -> HttpResponseBase:
        """Reserve an annotator's share, and get it as an xlsx file."""
        data = validated(SheetSerializer, request)
        name, content = actions.hand_out(self._holder(pk, data["annotator"]), data["count"])
        return FileResponse(io.BytesIO(content), as_attachment=True, filename=name)

    @extend_schema(parameters=[SheetHolderSerializer], responses={204: None})
    def delete(self, request: Request, slug: str, pk: int) -> Response:
        """Give a sheet's unanswered items to others."""
        offline.release(self._holder(pk, request.query_params.get("annotator", "")).pk)
        return Response(status=204)

    def _holder(self, pk: int, username: str) -> Enrolment:
        study = get_object_or_404(self.project.studies, pk=pk)
        own = actions.own_enrolment(self.project, self.user, study)
        return actions.enrolment_named(study, username, own)


class FilledSheetAPI(ProjectAPI):
    role = Role.ANNOTATOR
    parser_classes = [MultiPartParser]

    @extend_schema(request=FilledSheetSerializer, responses=SheetReportSerializer)
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Store the answers in a filled sheet. Its rows say whose it is."""
        study = get_object_or_404(self.project.studies, pk=pk)
        own = actions.own_enrolment(self.project, self.user, study)
        data = validated(FilledSheetSerializer, request)
        name, content = data["file"].name, data["file"].read(reading.MAX_BYTES + 1)
        filled = actions.take_back(study, name, content, own, preview=data["preview"])
        return Response(SheetReportSerializer(actions.report(filled)).data)
