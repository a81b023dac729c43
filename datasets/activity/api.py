from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from lscd_site.datasets.activity import queries
from lscd_site.datasets.api import ProjectAPI
from lscd_site.jobs import actions
from lscd_site.jobs.serializers import JobSerializer


class JobsAPI(ProjectAPI):
    @extend_schema(responses=JobSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The project's jobs, newest first."""
        page = self.paginate_queryset(queries.jobs_of(self.project))
        return self.get_paginated_response(JobSerializer(page, many=True).data)


class JobAPI(ProjectAPI):
    serializer_class = JobSerializer

    def get(self, request: Request, slug: str, pk: int) -> Response:
        """A job's progress and outcome."""
        return Response(JobSerializer(queries.job_of(self.project, pk)).data)

    def delete(self, request: Request, slug: str, pk: int) -> Response:
        """Cancel a job."""
        actions.cancel(queries.job_of(self.project, pk))
        return Response(status=204)


class JobFileAPI(ProjectAPI):
    @extend_schema(responses={(200, "application/octet-stream"): bytes})
    def get(self, request: Request, slug: str, pk: int) -> HttpResponseBase:
        """The file that a job made."""
        return queries.download(queries.job_of(self.project, pk))
