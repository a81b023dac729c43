from rest_framework import serializers

from lscd_site.jobs.models import Job


class JobSerializer(serializers.ModelSerializer):
    class Meta:
        model = Job
        fields = [
            *("id", "kind", "state", "step", "done", "total"),
            *("result", "error", "created", "finished"),
        ]
