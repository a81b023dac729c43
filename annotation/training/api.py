from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lscd_site.annotation.training import actions, examples, guidelines, tutorial
from lscd_site.annotation.training.forms import MAX_TEXT
from lscd_site.annotation.training.models import Example
from lscd_site.annotation.work import gates
from lscd_site.annotation.work.queries import enrolment_in
from lscd_site.annotation.work.serializers import OptionSerializer
from lscd_site.datasets.api import ProjectAPI
from lscd_site.datasets.models import Role
from lscd_site.rest import Id, validated


class TermsSerializer(serializers.Serializer):
    version = Id(help_text="Send it back to agree.")
    warning = serializers.CharField(read_only=True)
    consent = serializers.CharField(read_only=True)
    guidelines = serializers.CharField(read_only=True)
    agreed = serializers.BooleanField(read_only=True)


class PracticeItemSerializer(serializers.Serializer):
    id = Id()
    lemma = serializers.CharField()
    usages = serializers.ListField(child=serializers.ListField(child=serializers.CharField()))
    gloss = serializers.CharField()
    options = OptionSerializer(many=True)


class TutorialSerializer(serializers.Serializer):
    passed = serializers.BooleanField()
    pass_mark = serializers.IntegerField(allow_null=True)
    score = serializers.FloatField(allow_null=True, help_text="Of your last finished try.")
    tries_left = serializers.IntegerField()
    attempt = serializers.IntegerField()
    examples = PracticeItemSerializer(many=True, help_text="Those left in this try.")


class PracticeSerializer(serializers.Serializer):
    attempt = Id(write_only=True)
    example = Id(write_only=True)
    label = serializers.IntegerField(write_only=True)  # type: ignore[assignment]
    given = serializers.IntegerField(read_only=True, help_text="Your first answer, which counts.")
    expected = serializers.IntegerField(read_only=True)
    right = serializers.BooleanField(read_only=True)
    explanation = serializers.CharField(read_only=True)


class ExampleSerializer(serializers.ModelSerializer):
    texts = serializers.ListField(
        child=serializers.CharField(max_length=MAX_TEXT),
        max_length=2,
        write_only=True,
        help_text="The passages, with the target between asterisks.",
    )
    options = serializers.ListField(
        child=serializers.CharField(max_length=MAX_TEXT), max_length=100, required=False
    )

    class Meta:
        model = Example
        fields = [
            *("id", "task", "lemma", "texts", "usages"),
            *("gloss", "options", "label", "explanation"),
        ]
        read_only_fields = ["usages"]


class ConsentAPI(ProjectAPI):
    role = Role.ANNOTATOR
    serializer_class = TermsSerializer

    def get(self, request: Request, slug: str, pk: int) -> Response:
        """A study's content warning, consent text and guidelines."""
        enrolment = enrolment_in(self.project, self.user, pk)
        study = enrolment.study
        return Response(
            {
                "version": study.terms,
                "warning": study.warning,
                "consent": study.consent,
                "guidelines": guidelines.of(study),
                "agreed": enrolment.terms == study.terms,
            }
        )

    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Accept the content warning and agree to the consent text."""
        enrolment = enrolment_in(self.project, self.user, pk)
        actions.agree(enrolment.pk, validated(TermsSerializer, request)["version"])
        return self.get(request, slug, pk)


class TutorialAPI(ProjectAPI):
    role = Role.ANNOTATOR

    @extend_schema(responses=TutorialSerializer)
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """Where you stand in a study's tutorial."""
        enrolment = enrolment_in(self.project, self.user, pk)
        now, pass_mark = tutorial.standing(enrolment), enrolment.study.pass_mark
        left = tutorial.upcoming(enrolment, now) if gates.barrier(enrolment) == "tutorial" else []
        shown = [vars(example) | {"options": tutorial.options(example)} for example in left]
        data = {name: getattr(now, name) for name in ("score", "tries_left", "attempt")}
        passed = now.passed or pass_mark is None
        data |= {"passed": passed, "pass_mark": pass_mark, "examples": shown}
        return Response(TutorialSerializer(data).data)

    @extend_schema(request=PracticeSerializer, responses=PracticeSerializer)
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Answer an example, and get feedback."""
        enrolment = enrolment_in(self.project, self.user, pk)
        data = validated(PracticeSerializer, request)
        example = get_object_or_404(tutorial.examples_of(enrolment.study), pk=data["example"])
        return Response(actions.practise(enrolment.pk, data["attempt"], example, data["label"]))


class ExamplesAPI(ProjectAPI):
    @extend_schema(responses=ExampleSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The examples of the project's tutorials."""
        page = self.paginate_queryset(self.project.examples.all())
        return self.get_paginated_response(ExampleSerializer(page, many=True).data)

    @extend_schema(request=ExampleSerializer, responses={201: ExampleSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Add an example to a task's tutorial."""
        example = examples.add(self.project, **validated(ExampleSerializer, request))
        return Response(ExampleSerializer(example).data, status=201)


class ExampleAPI(ProjectAPI):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, pk: int) -> Response:
        """Remove an example. Scores that were reached with it stay."""
        tutorial.remove(get_object_or_404(self.project.examples, pk=pk))
        return Response(status=204)
