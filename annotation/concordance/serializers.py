from rest_framework import serializers

from lscd_site.annotation.concordance.actions import MAX_ITEMS, MAX_KEY
from lscd_site.annotation.concordance.queries import Order, Show
from lscd_site.rest import Id


class ConcordanceQuerySerializer(serializers.Serializer):
    search = serializers.CharField(required=False, allow_blank=True, max_length=200)
    order = serializers.ChoiceField(Order.choices, default=Order.RIGHT)
    show = serializers.ChoiceField(Show.choices, default=Show.UNLABELLED)
    like = Id(required=False, help_text="An item; those most like it come first.")


class ConcordanceLineSerializer(serializers.Serializer):
    item = Id()
    segments = serializers.ListField(
        child=serializers.CharField(), help_text="The odd ones are the target."
    )
    answer = serializers.IntegerField(source="answer.label", allow_null=True, help_text="Your own.")


class StepSerializer(serializers.Serializer):
    key = serializers.CharField(
        max_length=MAX_KEY, help_text="Yours to choose. It names the step; a repeat is ignored."
    )


class LabelManySerializer(StepSerializer):
    items = serializers.ListField(child=Id(), default=[], max_length=MAX_ITEMS)
    label = serializers.IntegerField()  # type: ignore[assignment]
    also = serializers.ListField(child=Id(), default=[], max_length=100)


class StepCountSerializer(serializers.Serializer):
    count = serializers.IntegerField()
