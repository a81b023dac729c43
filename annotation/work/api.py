from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from lscd_site.accounts.current import user_of
from lscd_site.annotation.work import actions, gates, items, queries, serializers
from lscd_site.datasets.api import ProjectAPI
from lscd_site.datasets.models import Role
from lscd_site.rest import validated


class MyStudiesAPI(APIView):
    @extend_schema(responses=serializers.EnrolmentSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The open studies that you can work on."""
        mine = queries.enrolments_of(user_of(request))
        return Response(serializers.EnrolmentSerializer(mine, many=True).data)


class TurnAPI(ProjectAPI):
    role = Role.ANNOTATOR

    @extend_schema(request=serializers.TurnRequestSerializer, responses=serializers.TurnSerializer)
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Send answers, if you have any, and get items. Answer an item again to correct it.

        A 200 means that every answer is stored. A 400 stores none, and gives the `key` at fault.
        """
        enrolment = queries.enrolment_in(self.project, self.user, pk)
        data = validated(serializers.TurnRequestSerializer, request)
        if data.get("enrolment", enrolment.pk) != enrolment.pk:
            raise PermissionDenied(_("These answers were given under another account."))
        answers = [actions.Answer(**answer) for answer in data["answers"]]
        turn = actions.take_turn(enrolment.pk, answers, data["skips"])
        unseen = set(turn.hand) - set(data["have"])
        return Response(
            {
                "status": turn.status,
                "message": gates.message(turn.enrolment, turn.status),
                "hand": turn.hand,
                "items": items.shown(turn.enrolment, unseen) if unseen else [],
                "answered": turn.enrolment.answered,
                "remaining": max(turn.enrolment.remaining, len(turn.hand)) if turn.hand else 0,
            }
        )


class HistoryAPI(ProjectAPI):
    role = Role.ANNOTATOR

    @extend_schema(responses=serializers.AnsweredSerializer(many=True))
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """Your own answers in a study, newest first."""
        enrolment = queries.enrolment_in(self.project, self.user, pk)
        page = self.paginate_queryset(items.history(enrolment)) or []
        return self.get_paginated_response(items.answered(enrolment, page))
