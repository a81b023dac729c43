from dataclasses import asdict

from django.http import FileResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lscd_site.annotation.releases import actions, comparison, queries
from lscd_site.annotation.releases.models import Release
from lscd_site.annotation.releases.options import LICENCES, SPLIT_BY, Options
from lscd_site.datasets.api import ProjectAPI
from lscd_site.jobs.serializers import JobSerializer
from lscd_site.rest import validated


def _text(help_text: str) -> serializers.CharField:
    return serializers.CharField(required=False, allow_blank=True, help_text=help_text)


def _texts(help_text: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), required=False, help_text=help_text)


class NewReleaseSerializer(serializers.Serializer):
    name = serializers.CharField(help_text="The version, such as 1.0.0.")
    notes = _text("What the data is for, its limits, and what is new.")
    authors = _texts("Each “Family name, Given name”, or an institution.")
    sources = _text("Where the texts and any imported labels come from.")
    licence = serializers.ChoiceField(list(LICENCES), required=False, allow_blank=True)
    terms = _text("Terms beside or in place of the licence.")
    url = _text("Where it will be published.")
    comments = serializers.BooleanField(
        default=Options.comments, help_text="Include annotators' comments."
    )
    split_by = serializers.ChoiceField(list(SPLIT_BY), default=Options.split_by)
    dev = serializers.IntegerField(default=Options.dev, help_text="In percent.")
    test = serializers.IntegerField(default=Options.test, help_text="In percent.")
    seed = serializers.IntegerField(default=Options.seed)
    min_agreement = serializers.FloatField(
        required=False, allow_null=True, help_text="Leave out words with a lower or undefined α."
    )
    max_noise = serializers.FloatField(
        required=False, allow_null=True, help_text="Leave out words with a greater share of noise."
    )
    without = _texts("Lemmas to leave out.")


class ReleaseSerializer(serializers.ModelSerializer):
    class Meta:
        model = Release
        fields = ["id", "name", "created", "sha256", "size", "manifest"]


class TwoReleasesSerializer(serializers.Serializer):
    old = serializers.CharField(help_text="A release's name.")
    new = serializers.CharField(help_text="A release's name.")


class ReleaseDifferenceSerializer(serializers.Serializer):
    what = serializers.CharField()
    periods = serializers.ListField(child=serializers.CharField())
    before = serializers.JSONField(allow_null=True)
    after = serializers.JSONField(allow_null=True)
    text = serializers.CharField()


class ReleaseWordSerializer(serializers.Serializer):
    lemma = serializers.CharField()
    status = serializers.CharField(help_text="added, removed or changed.")
    gold = ReleaseDifferenceSerializer(many=True)
    why = ReleaseDifferenceSerializer(many=True)


class ReleaseComparisonSerializer(serializers.Serializer):
    settings = ReleaseDifferenceSerializer(many=True)
    words = ReleaseWordSerializer(many=True)
    unchanged = serializers.IntegerField(help_text="How many words have the same gold.")
    warning = serializers.CharField(help_text="Empty unless the splits were drawn differently.")


class ReleasesAPI(ProjectAPI):
    @extend_schema(responses=ReleaseSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The project's releases, newest first."""
        page = self.paginate_queryset(queries.releases_of(self.project))
        return self.get_paginated_response(ReleaseSerializer(page, many=True).data)

    @extend_schema(request=NewReleaseSerializer, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Freeze a version. When the job is done, its result has the `release`'s id."""
        options = Options(**validated(NewReleaseSerializer, request))
        job = actions.start_release(self.project, self.user, options)
        return Response(JobSerializer(job).data, status=202)


class ReleaseAPI(ProjectAPI):
    @extend_schema(responses=ReleaseSerializer)
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """One release, with its checksum and manifest."""
        release = get_object_or_404(queries.releases_of(self.project), pk=pk)
        return Response(ReleaseSerializer(release).data)


class ReleaseFileAPI(ProjectAPI):
    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, slug: str, pk: int) -> FileResponse:
        """The release's zip, the same bytes every time."""
        return queries.download(get_object_or_404(queries.releases_of(self.project), pk=pk))


class ReleaseComparisonAPI(ProjectAPI):
    @extend_schema(parameters=[TwoReleasesSerializer], responses=ReleaseComparisonSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """The words whose gold differs between two releases, and why."""
        names = TwoReleasesSerializer(data=request.query_params)
        names.is_valid(raise_exception=True)
        two = {
            key: queries.release_named(self.project, name)
            for key, name in names.validated_data.items()
        }
        return Response(asdict(comparison.compare(**two)))
