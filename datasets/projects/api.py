from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from lscd_site.accounts.current import user_of
from lscd_site.datasets.access import projects_of
from lscd_site.datasets.api import ProjectAPI
from lscd_site.datasets.models import Project, Usage
from lscd_site.datasets.projects import actions
from lscd_site.rest import validated


class ProjectSerializer(serializers.ModelSerializer):
    class Meta:
        model = Project
        fields = ["slug", "name", "language"]


class SettingsSerializer(serializers.ModelSerializer):
    periods: serializers.Field = serializers.ListSerializer(
        child=serializers.CharField(), help_text="Earliest first."
    )

    class Meta:
        model = Project
        fields = [*actions.SETTINGS, "periods"]


class UsageSerializer(serializers.ModelSerializer):
    period = serializers.CharField(allow_null=True)

    class Meta:
        model = Usage
        fields = ["id", "identifier", "period", "context", "target", "date", "flag", "extra"]


class ProjectsAPI(APIView):
    @extend_schema(responses=ProjectSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Your projects."""
        return Response(ProjectSerializer(projects_of(user_of(request)), many=True).data)

    @extend_schema(request=ProjectSerializer, responses={201: ProjectSerializer})
    def post(self, request: Request) -> Response:
        """Create a project, of which you are the admin."""
        project = actions.create_project(user_of(request), **validated(ProjectSerializer, request))
        return Response(ProjectSerializer(project).data, status=201)


class SettingsAPI(ProjectAPI):
    serializer_class = SettingsSerializer

    def get(self, request: Request, slug: str) -> Response:
        """The project's settings."""
        return Response(SettingsSerializer(self.project).data)

    def patch(self, request: Request, slug: str) -> Response:
        """Change settings. Gold follows."""
        actions.change_settings(
            self.project, **validated(SettingsSerializer, request, partial=True)
        )
        return self.get(request, slug)


class UsagesAPI(ProjectAPI):
    @extend_schema(responses=UsageSerializer(many=True))
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """A word's usages."""
        usages = get_object_or_404(self.project.words, pk=pk).usages.select_related("period")
        page = self.paginate_queryset(usages.order_by("id"))
        return self.get_paginated_response(UsageSerializer(page, many=True).data)
