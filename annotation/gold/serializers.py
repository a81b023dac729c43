"""What gold's pages and API routes accept."""

from rest_framework import serializers

from lscd_site.rest import Id


class RecomputeSerializer(serializers.Serializer):
    recluster = serializers.BooleanField(required=False, help_text="Left out, it stays as it is.")
    check = serializers.BooleanField(
        default=False, help_text="Also find ties, test imported clusters and find the ceiling."
    )


class GraphViewSerializer(serializers.Serializer):
    colour = serializers.ChoiceField(["cluster", "period", "annotator"], default="cluster")
    low = serializers.FloatField(default=1, help_text="The least weight to draw.")
    high = serializers.FloatField(default=4)
    conflicts = serializers.BooleanField(default=False, help_text="Draw only conflicts.")
    annotator = Id(default=None, allow_null=True, help_text="Draw only this annotator's pairs.")


class PinSerializer(serializers.Serializer):
    usage = Id()
    other = Id()
    together = serializers.BooleanField(allow_null=True, help_text="null removes the pin.")


class ClusterNameSerializer(serializers.Serializer):
    usage = Id(help_text="Any usage of the cluster.")
    name = serializers.CharField(max_length=200, allow_blank=True)
