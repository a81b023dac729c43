from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lscd_site.annotation.models import Study
from lscd_site.annotation.studies import actions, queries
from lscd_site.annotation.studies.designs import DESIGNS
from lscd_site.datasets.api import ProjectAPI
from lscd_site.rest import validated


class Words(serializers.SlugRelatedField):
    def get_queryset(self) -> Any:
        return self.context["project"].words.all()


class Members(serializers.SlugRelatedField):
    def get_queryset(self) -> Any:
        return queries.candidates(self.context["project"])


class StudySerializer(serializers.ModelSerializer):
    design = serializers.ChoiceField([(name, design.title) for name, design in DESIGNS.items()])
    words = Words("lemma", many=True, required=False, help_text="Lemmas; none means all.")
    annotators = Members(
        "username", many=True, required=False, write_only=True, help_text="None means everyone."
    )

    class Meta:
        model = Study
        read_only_fields = ["task", "state", "job", "everyone", "item_count", "answered"]
        fields = [
            *("id", "name", "design", "size", "seed", "per_item", "words", "annotators"),
            *read_only_fields,
        ]


class StudyChangeSerializer(serializers.Serializer):
    open = serializers.BooleanField(required=False, allow_null=True)
    annotators = Members("username", many=True, required=False, help_text="Usernames to add.")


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


class StudyAPI(ProjectAPI):
    serializer_class = StudySerializer

    def get(self, request: Request, slug: str, pk: int) -> Response:
        """One study and its progress."""
        return Response(StudySerializer(get_object_or_404(self.project.studies, pk=pk)).data)

    @extend_schema(request=StudyChangeSerializer)
    def patch(self, request: Request, slug: str, pk: int) -> Response:
        """Open or close a study, or add annotators."""
        study = get_object_or_404(self.project.studies, pk=pk)
        data = validated(StudyChangeSerializer, request, context={"project": self.project})
        if data.get("open") is not None:
            actions.set_open(study, data["open"])
        actions.enrol(study, data.get("annotators", []))
        return Response(StudySerializer(study).data)
