from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lscd_site.annotation.models import Annotator
from lscd_site.annotation.quality import actions, queries
from lscd_site.annotation.studies.queries import enrolments
from lscd_site.annotation.studies.serializers import NamedItemSerializer
from lscd_site.datasets.api import ProjectAPI
from lscd_site.rest import Id, validated


def _figure(help_text: str) -> serializers.FloatField:
    return serializers.FloatField(allow_null=True, help_text=help_text)


class AnnotatorSerializer(serializers.ModelSerializer):
    username = serializers.CharField(source="user.username", read_only=True, allow_null=True)
    new_tries = serializers.BooleanField(
        write_only=True, required=False, help_text="Give them their tries at the tutorials anew."
    )

    class Meta:
        model = Annotator
        fields = ["id", "name", "username", "paused", "left_out", "new_tries"]
        read_only_fields = ["name"]


class AnnotatorFiguresSerializer(serializers.Serializer):
    annotator = AnnotatorSerializer(source="enrolment.annotator")
    participant = serializers.CharField(source="enrolment.participant")
    completed = serializers.DateTimeField(source="enrolment.completed", allow_null=True)
    answered = serializers.IntegerField(source="enrolment.answered")
    tutorial = _figure("The best score, in percent.")
    labels = serializers.DictField(child=serializers.IntegerField())
    seconds = _figure("The median time for an answer.")
    hasty = _figure("The share of answers given in under two seconds.")
    shared = serializers.IntegerField(help_text="The items that the rest decided too.")
    agreement = _figure("With the rest: Spearman's ρ on the scale, Cohen's κ for senses.")
    same_early = _figure("Exact agreement with the rest in the first half of the shared items.")
    same_late = _figure("The same in the second half.")
    shift = _figure("How much higher they rate, against the rest, in the second half.")
    checks = serializers.IntegerField()
    checks_right = serializers.IntegerField()
    repeats = serializers.IntegerField()
    repeats_same = serializers.IntegerField()


class QuestionSerializer(serializers.Serializer):
    id = Id(read_only=True)
    lemma = serializers.CharField(source="word.lemma")
    identifier1 = serializers.CharField(source="usage.identifier")
    identifier2 = serializers.CharField(source="other.identifier", allow_null=True)
    sense = Id(source="sense_id", allow_null=True)


class HardItemSerializer(serializers.Serializer):
    item = QuestionSerializer()
    answers = serializers.ListField(child=serializers.DictField(child=serializers.CharField()))


class QualitySerializer(serializers.Serializer):
    computed = serializers.DateTimeField(
        allow_null=True, help_text="Null until the first job ends."
    )
    job = Id(allow_null=True, help_text="The job that is computing newer figures.")
    alpha = _figure("Krippendorff's α.")
    compared = serializers.IntegerField(help_text="The items with two answers or more.")
    annotators = AnnotatorFiguresSerializer(many=True)
    hardest = HardItemSerializer(many=True)


class CheckSerializer(QuestionSerializer):
    label = serializers.IntegerField()  # type: ignore[assignment]


class NamedCheckSerializer(NamedItemSerializer):
    sense = Id(required=False, help_text="The id of the sense to rate, in that task.")
    label = serializers.IntegerField()  # type: ignore[assignment]


class NewChecksSerializer(serializers.Serializer):
    checks = serializers.ListField(child=NamedCheckSerializer(), max_length=actions.MAX_CHECKS)


class QualityAPI(ProjectAPI):
    serializer_class = QualitySerializer

    def get(self, request: Request, slug: str, pk: int) -> Response:
        """A study's agreement, its hardest items, and the figures on each annotator."""
        study = get_object_or_404(self.project.studies, pk=pk)
        latest = queries.latest(study)
        found = latest.report or {"alpha": None, "compared": 0, "people": {}, "hardest": []}
        data = found | {
            "computed": latest.computed,
            "job": latest.job and latest.job.pk,
            "annotators": queries.people(study, found, enrolments(study)),
            "hardest": queries.hardest(study, found),
        }
        return Response(QualitySerializer(data).data)


class AnnotatorsAPI(ProjectAPI):
    @extend_schema(responses=AnnotatorSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The project's annotators, those of imported files too."""
        page = self.paginate_queryset(queries.annotators(self.project))
        return self.get_paginated_response(AnnotatorSerializer(page, many=True).data)


class AnnotatorAPI(ProjectAPI):
    serializer_class = AnnotatorSerializer

    def patch(self, request: Request, slug: str, pk: int) -> Response:
        """Pause an annotator, leave them out of gold, or undo either."""
        annotator = get_object_or_404(queries.annotators(self.project), pk=pk)
        actions.manage(annotator, **validated(AnnotatorSerializer, request, partial=True))
        return Response(AnnotatorSerializer(annotator).data)


class ChecksAPI(ProjectAPI):
    pagination_class = None

    @extend_schema(responses=CheckSerializer(many=True))
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """A study's attention checks."""
        checks = get_object_or_404(self.project.studies, pk=pk).checks.order_by("id")
        rows = checks.select_related("word", "usage", "other")
        return Response(CheckSerializer(rows, many=True).data)

    @extend_schema(request=NewChecksSerializer, responses={201: CheckSerializer(many=True)})
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Add attention checks, all or none."""
        study = get_object_or_404(self.project.studies, pk=pk)
        checks = actions.add_named_checks(study, validated(NewChecksSerializer, request)["checks"])
        return Response(CheckSerializer(checks, many=True).data, status=201)


class CheckAPI(ProjectAPI):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, pk: int, check: int) -> Response:
        """Remove an attention check. Answers to it are no longer held against anyone."""
        study = get_object_or_404(self.project.studies, pk=pk)
        get_object_or_404(study.checks, pk=check).delete()
        return Response(status=204)
