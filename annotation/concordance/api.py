from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from lscd_site.annotation.concordance import actions, queries, serializers
from lscd_site.annotation.models import Enrolment
from lscd_site.datasets.api import ProjectAPI
from lscd_site.datasets.models import Role, Word
from lscd_site.rest import validated


class WordOfStudyAPI(ProjectAPI):
    role = Role.ANNOTATOR

    def place(self) -> tuple[Enrolment, Word]:
        enrolment = queries.enrolment_for(self.project, self.user, self.kwargs["pk"])
        return enrolment, get_object_or_404(enrolment.study.words, pk=self.kwargs["word_id"])


class ConcordanceAPI(WordOfStudyAPI):
    @extend_schema(
        parameters=[serializers.ConcordanceQuerySerializer],
        responses=serializers.ConcordanceLineSerializer(many=True),
    )
    def get(self, request: Request, slug: str, pk: int, word_id: int) -> Response:
        """The items of one word that you may label, sorted by their context."""
        concordance = queries.Concordance(*self.place())
        query = serializers.ConcordanceQuerySerializer(data=request.query_params)
        query.is_valid(raise_exception=True)
        page = self.paginate_queryset(concordance.lines(**query.validated_data))
        shown = serializers.ConcordanceLineSerializer(page, many=True)
        return self.get_paginated_response(shown.data)

    @extend_schema(
        request=serializers.LabelManySerializer, responses=serializers.StepCountSerializer
    )
    def post(self, request: Request, slug: str, pk: int, word_id: int) -> Response:
        """Give many items one label."""
        place, step = self.place(), validated(serializers.LabelManySerializer, request)
        return Response({"count": actions.label(*place, **step)})


class UndoAPI(WordOfStudyAPI):
    @extend_schema(request=serializers.StepSerializer, responses=serializers.StepCountSerializer)
    def post(self, request: Request, slug: str, pk: int, word_id: int) -> Response:
        """Undo the step with this key."""
        place, step = self.place(), validated(serializers.StepSerializer, request)
        return Response({"count": actions.undo(*place, **step)})
