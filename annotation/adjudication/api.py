from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lscd_site.annotation.adjudication import actions, queries
from lscd_site.annotation.models import Subject, Task
from lscd_site.annotation.models.judgments import MAX_COMMENT
from lscd_site.annotation.work.serializers import OptionSerializer
from lscd_site.datasets.api import ProjectAPI
from lscd_site.datasets.models import Role
from lscd_site.rest import Id, validated


class SubjectSerializer(serializers.Serializer):
    task = serializers.ChoiceField(Task.choices)
    usage = Id()
    other = Id(allow_null=True, default=None)


class DecisionSerializer(SubjectSerializer):
    label = serializers.IntegerField()  # type: ignore[assignment]
    reason = serializers.CharField(allow_blank=True, default="", max_length=MAX_COMMENT)
    seen = Id(required=False, help_text="The case's `seen` when you read it.")


class CaseSerializer(SubjectSerializer):
    lemma = serializers.CharField()
    usages = serializers.ListField(child=serializers.ListField(child=serializers.CharField()))
    options = OptionSerializer(many=True)
    answers = serializers.ListField(child=serializers.DictField())
    decisions = serializers.ListField(child=serializers.DictField())
    seen = Id()


class DisagreementsAPI(ProjectAPI):
    role = Role.ADJUDICATOR

    @extend_schema(responses=CaseSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The cases that wait for a decision, the most important first."""
        page = self.paginate_queryset(queries.queue(self.project)) or []
        return self.get_paginated_response(list(map(_shown, queries.cases(self.project, page))))


class DecisionsAPI(ProjectAPI):
    role = Role.ADJUDICATOR

    @extend_schema(responses=CaseSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The decided cases, newest first."""
        page = self.paginate_queryset(queries.decided(self.project)) or []
        return self.get_paginated_response(list(map(_shown, queries.cases(self.project, page))))

    @extend_schema(request=DecisionSerializer, responses={201: CaseSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Decide a case. An earlier decision stays in its history."""
        data = validated(DecisionSerializer, request)
        subject = Subject(data.pop("task"), data.pop("usage"), data.pop("other"))
        actions.decide(self.project, self.user, queries.case(self.project, subject), **data)
        return Response(_shown(queries.case(self.project, subject)), status=201)


def _shown(case: queries.Case) -> dict[str, Any]:
    return dict(zip(("task", "usage", "other"), case.subject, strict=True)) | {
        "lemma": case.usages[0].word.lemma,
        "usages": [usage.segments for usage in case.usages],
        "options": [option._asdict() for option in case.options],
        "answers": [
            {"annotator": str(row.annotator), "label": option.label, "comment": row.comment}
            for row, option in case.answers
        ],
        "decisions": [
            {"adjudicator": str(row.annotator), "label": option.label, "reason": row.comment}
            for row, option in case.decisions
        ],
        "seen": case.seen,
    }
