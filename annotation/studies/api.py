from django.db import transaction
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from lscd_site.annotation.studies import actions, plans
from lscd_site.annotation.studies.serializers import (
    EffortSerializer,
    StudyChangeSerializer,
    StudySerializer,
)
from lscd_site.datasets.api import ProjectAPI
from lscd_site.rest import validated


class StudiesAPI(ProjectAPI):
    @extend_schema(responses=StudySerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The project's studies."""
        page = self.paginate_queryset(self.project.studies.prefetch_related("words"))
        return self.get_paginated_response(StudySerializer(page, many=True).data)

    @extend_schema(request=StudySerializer, responses={201: StudySerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Create a study. It opens when its job has drawn the items."""
        data = validated(StudySerializer, request, context={"project": self.project})
        study = actions.create_study(self.project, self.user, **data)
        return Response(StudySerializer(study).data, status=201)


class EstimateAPI(ProjectAPI):
    @extend_schema(request=StudySerializer, responses=EffortSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """The judgments and hours that a study would take. Nothing is created."""
        data = validated(StudySerializer, request, context={"project": self.project})
        del data["start"]
        return Response(EffortSerializer(plans.plan(self.project, **data).effort).data)


class StudyAPI(ProjectAPI):
    serializer_class = StudySerializer

    def get(self, request: Request, slug: str, pk: int) -> Response:
        """One study and its progress."""
        return Response(StudySerializer(get_object_or_404(self.project.studies, pk=pk)).data)

    @extend_schema(request=StudyChangeSerializer)
    @transaction.atomic
    def patch(self, request: Request, slug: str, pk: int) -> Response:
        """Change settings, open or close the study or its main round, or add annotators."""
        study = get_object_or_404(self.project.studies, pk=pk)
        data = validated(StudyChangeSerializer, request, context={"project": self.project})
        if "main_round" in data:
            actions.open_main_round(study, keep_pilot=data["main_round"] == "keep_pilot")
        actions.change(study, **{name: data[name] for name in actions.SETTINGS if name in data})
        if data.get("end_fixed_shares"):
            actions.end_fixed_shares(study)
        if data.get("open") is not None:
            actions.set_open(study, data["open"])
        actions.enrol(study, data.get("annotators", []))
        return Response(StudySerializer(study).data)
