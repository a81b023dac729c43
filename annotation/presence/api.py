from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from lscd_site.annotation.presence import actions, queries, serializers, sheets
from lscd_site.annotation.presence.desk import Desk
from lscd_site.datasets.api import ProjectAPI
from lscd_site.datasets.models import Role, Sense
from lscd_site.rest import validated


class PresenceBase(ProjectAPI):
    role = Role.ADJUDICATOR

    def listed(self, rows: Any, serializer: type[Serializer]) -> Response:
        return self.get_paginated_response(serializer(self.paginate_queryset(rows), many=True).data)

    def desk(self) -> Desk:
        if "pk" in self.kwargs:
            return Desk.annotating(self.project, self.user, self.kwargs["pk"])
        return Desk.adjudicating(
            self.project, self.user, self.kwargs["word"], self.kwargs["period"]
        )


class PresenceAPI(PresenceBase):
    write_role = Role.RESEARCHER

    @extend_schema(responses=serializers.PresenceSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """The presence task, its progress, and agreement before adjudication."""
        return Response(queries.summary(self.project))

    @extend_schema(
        request=serializers.PresenceTaskSerializer, responses=serializers.PresenceSerializer
    )
    def put(self, request: Request, slug: str) -> Response:
        """Start the task or change it. What is left out stays as it is."""
        data = validated(serializers.PresenceTaskSerializer, request)
        actions.configure_by_name(self.project, **data)
        return self.get(request, slug)


class SheetsAPI(PresenceBase):
    role = Role.ANNOTATOR

    @extend_schema(responses=serializers.PresenceSheetSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The words and periods that you have taken."""
        board = sheets.Board(sheets.task_for(self.project, self.user))
        return self.listed(board.of(self.user), serializers.PresenceSheetSerializer)

    @extend_schema(request=None, responses=serializers.PresenceDeskSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Your first unfinished sheet, or else a new one."""
        sheet = sheets.take(sheets.task_for(self.project, self.user), self.user)
        desk = Desk.annotating(self.project, self.user, sheet.pk)
        return Response(serializers.PresenceDeskSerializer(desk).data)


class CaseAPI(PresenceBase):
    @extend_schema(responses=serializers.PresenceDeskSerializer)
    def get(self, request: Request, **_: Any) -> Response:
        """The word's senses, with the marks that you may see."""
        return Response(serializers.PresenceDeskSerializer(self.desk()).data)

    @extend_schema(
        request=serializers.PresenceMarkSerializer, responses=serializers.PresenceDeskSerializer
    )
    def post(self, request: Request, **_: Any) -> Response:
        """Mark a sense, or as an adjudicator decide on it. Earlier marks stay in the history."""
        actions.mark(self.desk(), **validated(serializers.PresenceMarkSerializer, request))
        return self.get(request)


@extend_schema_view(post=extend_schema(operation_id="presence_mark"))
class SheetAPI(CaseAPI):
    role = Role.ANNOTATOR


class CaseUsagesAPI(PresenceBase):
    @extend_schema(
        parameters=[serializers.PresenceSearchSerializer],
        responses=serializers.PresenceUsageSerializer(many=True),
    )
    def get(self, request: Request, **_: Any) -> Response:
        """The usages with every word or "phrase" of `q`, and with no -word of it."""
        search = serializers.PresenceSearchSerializer(data=request.query_params)
        search.is_valid(raise_exception=True)
        usages = self.desk().usages(search.validated_data["q"])
        return self.listed(usages, serializers.PresenceUsageSerializer)


class SheetUsagesAPI(CaseUsagesAPI):
    role = Role.ANNOTATOR


class DisagreementsAPI(PresenceBase):
    @extend_schema(responses=serializers.PresenceDisagreementSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The senses and periods that wait for a decision."""
        waiting = queries.Overview(self.project).waiting()
        return self.listed(waiting, serializers.PresenceDisagreementSerializer)


class ConflictsAPI(PresenceBase):
    @extend_schema(responses=serializers.PresenceConflictSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Where instance labels contradict presence marks."""
        conflicts = queries.Overview(self.project).conflicts()
        return self.listed(conflicts, serializers.PresenceConflictSerializer)


class EvidenceAPI(PresenceBase):
    @extend_schema(responses=serializers.PresenceInstanceSerializer(many=True))
    def get(self, request: Request, slug: str, sense: int, period: int) -> Response:
        """The instances of a sense in a period: those that marks cite, then those labelled so."""
        which = get_object_or_404(Sense.objects.filter(word__project=self.project), pk=sense)
        when = get_object_or_404(self.project.periods, pk=period)
        found = queries.evidence(self.project, which, when)
        rows = queries.instances(which, found, self.paginate_queryset(found["ids"]) or [])
        return self.get_paginated_response(
            serializers.PresenceInstanceSerializer(rows, many=True).data
        )
