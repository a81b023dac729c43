from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from lscd_site.annotation.adjudication import actions, queries, serializers
from lscd_site.annotation.adjudication.models import Act, Rules
from lscd_site.annotation.adjudication.serializers import ActSerializer, CaseSerializer
from lscd_site.annotation.models import Subject
from lscd_site.annotation.work.queries import enrolment_in
from lscd_site.datasets.api import ProjectAPI
from lscd_site.datasets.models import Role
from lscd_site.rest import validated


class AdjudicationAPI(ProjectAPI):
    role = Role.ADJUDICATOR

    def cases(self, rows: QuerySet) -> Response:
        found = queries.cases(self.project, self.paginate_queryset(rows) or [])
        return self.get_paginated_response(CaseSerializer(found, many=True).data)

    def usages(self, rows: QuerySet) -> Response:
        page, context = self.paginate_queryset(rows), {"blind": Rules.of(self.project).blind}
        shown = serializers.FlaggedUsageSerializer(page, many=True, context=context)
        return self.get_paginated_response(shown.data)


class DisagreementsAPI(AdjudicationAPI):
    @extend_schema(
        parameters=[serializers.CaseFilterSerializer], responses=CaseSerializer(many=True)
    )
    def get(self, request: Request, slug: str) -> Response:
        """The cases that wait for a decision; those that can change a word's gold come first."""
        filters = serializers.CaseFilterSerializer(data=request.query_params)
        filters.is_valid(raise_exception=True)
        return self.cases(queries.queue(self.project, **filters.validated_data))


class DecisionsAPI(AdjudicationAPI):
    @extend_schema(responses=CaseSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The decided cases, newest first."""
        return self.cases(queries.decided(self.project))

    @extend_schema(request=serializers.DecisionSerializer, responses={201: ActSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Decide a case. An earlier decision stays in its history."""
        data = validated(serializers.DecisionSerializer, request)
        subject = Subject(data.pop("task"), data.pop("usage"), data.pop("other"))
        labels = [data.pop("label"), *data.pop("also")]
        return _done(actions.decide(self.project, self.user, subject, labels=labels, **data))


class MajoritiesAPI(AdjudicationAPI):
    @extend_schema(request=serializers.CaseFilterSerializer, responses={201: ActSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Decide up to 2,000 of the waiting cases that match, as their majority did."""
        filters = validated(serializers.CaseFilterSerializer, request)
        waiting = queries.queue(self.project, **filters)
        return _done(actions.accept_majorities(self.project, self.user, waiting))


class FlagsAPI(AdjudicationAPI):
    @extend_schema(responses=serializers.FlaggedUsageSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Usages that an annotator flagged or the importer doubts."""
        return self.usages(queries.flagged(self.project))


class LeftOutAPI(AdjudicationAPI):
    @extend_schema(responses=serializers.FlaggedUsageSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Usages that are left out of gold and of the queues."""
        return self.usages(queries.left_out(self.project))


class SettleAPI(AdjudicationAPI):
    @extend_schema(request=serializers.SettleSerializer, responses={201: ActSerializer})
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Correct any usage's target, keep it (which lets it back in), or leave it out."""
        usage = queries.usage(self.project, pk)
        data = validated(serializers.SettleSerializer, request)
        return _done(actions.settle(self.project, self.user, usage, **data))


class TrailAPI(AdjudicationAPI):
    @extend_schema(responses=ActSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """All that adjudicators did, newest first."""
        page = self.paginate_queryset(queries.trail(self.project))
        return self.get_paginated_response(ActSerializer(page, many=True).data)


class UndoAPI(AdjudicationAPI):
    @extend_schema(request=None, responses={201: ActSerializer})
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Undo a line of the trail. This adds a line and deletes nothing."""
        act = get_object_or_404(Act, project=self.project, pk=pk)
        return _done(actions.undo(self.project, self.user, act))


class RulesAPI(AdjudicationAPI):
    write_role = Role.RESEARCHER
    serializer_class = serializers.RulesSerializer

    def get(self, request: Request, slug: str) -> Response:
        """What counts as a disagreement, and whether names are hidden."""
        return Response(serializers.RulesSerializer(Rules.of(self.project)).data)

    def patch(self, request: Request, slug: str) -> Response:
        """Change the rules. The queue follows with the next gold."""
        data = validated(serializers.RulesSerializer, request, partial=True)
        actions.set_rules(self.project, self.user, **data)
        return self.get(request, slug)


class ReportAPI(ProjectAPI):
    role = Role.ANNOTATOR

    @extend_schema(request=serializers.UsageReportSerializer, responses={204: None})
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Flag a usage of an item that you were given. `side` is its place in the item."""
        enrolment = enrolment_in(self.project, self.user, pk)
        data = validated(serializers.UsageReportSerializer, request)
        if data.pop("enrolment", enrolment.pk) != enrolment.pk:
            raise PermissionDenied
        actions.report(enrolment, **data)
        return Response(status=204)


def _done(act: Act) -> Response:
    return Response(ActSerializer(act).data, status=201)
