from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lscd_site.accounts.actions import user_named
from lscd_site.datasets.api import ProjectAPI
from lscd_site.datasets.models import Role
from lscd_site.datasets.people import actions
from lscd_site.datasets.people.actions import DEFAULT_DAYS, ROLES
from lscd_site.pages import absolute
from lscd_site.rest import validated


class MemberSerializer(serializers.Serializer):
    username = serializers.CharField()
    role = serializers.ChoiceField(ROLES, allow_null=True, help_text="null removes the member.")


class InvitationSerializer(serializers.Serializer):
    role = serializers.ChoiceField(ROLES, write_only=True)
    days = serializers.IntegerField(default=DEFAULT_DAYS, write_only=True)
    email = serializers.EmailField(default="", write_only=True, help_text="Mail the link here.")
    link = serializers.URLField(read_only=True)


class ResetSerializer(serializers.Serializer):
    username = serializers.CharField(write_only=True)
    link = serializers.URLField(read_only=True)


class MembersAPI(ProjectAPI):
    role = Role.ADMIN
    pagination_class = None

    @extend_schema(responses=MemberSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The members and their roles."""
        members = actions.members(self.project).values_list("user__username", "role")
        return Response([{"username": name, "role": ROLES[role - 1]} for name, role in members])

    @extend_schema(request=MemberSerializer, responses=MemberSerializer(many=True))
    def post(self, request: Request, slug: str) -> Response:
        """Give an existing account a role, or remove it."""
        data = validated(MemberSerializer, request)
        role = Role[data["role"].upper()] if data["role"] else None
        actions.set_role(self.project, user_named(data["username"]), role)
        return self.get(request, slug)


class InvitationsAPI(ProjectAPI):
    role = Role.ADMIN

    @extend_schema(request=InvitationSerializer, responses={201: InvitationSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Make a link by which people join the project."""
        data = validated(InvitationSerializer, request)
        invitation = actions.invite(self.project, role=Role[data.pop("role").upper()], **data)
        return Response({"link": absolute(request, invitation.get_absolute_url())}, 201)


class ResetsAPI(ProjectAPI):
    role = Role.ADMIN

    @extend_schema(request=ResetSerializer, responses={201: ResetSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Make a link by which a member chooses a new password."""
        name = validated(ResetSerializer, request)["username"]
        member = get_object_or_404(self.project.memberships, user__username=name).user
        return Response({"link": absolute(request, actions.reset_path_for(self.user, member))}, 201)
