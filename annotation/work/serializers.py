from rest_framework import serializers

from lscd_site.annotation.models.judgments import MAX_COMMENT
from lscd_site.rest import Id

MAX_ANSWERS = 200


class OptionSerializer(serializers.Serializer):
    label = serializers.IntegerField()  # type: ignore[assignment]
    key = serializers.CharField()
    text = serializers.CharField()
    hint = serializers.CharField()


class ItemSerializer(serializers.Serializer):
    id = Id()
    lemma = serializers.CharField()
    usages = serializers.ListField(
        child=serializers.ListField(child=serializers.CharField()),
        help_text="Each usage is its text in segments; the odd ones are the target.",
    )
    options = OptionSerializer(many=True)


class AnsweredSerializer(ItemSerializer):
    label = serializers.IntegerField()  # type: ignore[assignment]
    comment = serializers.CharField()


class AnswerSerializer(serializers.Serializer):
    key = serializers.CharField(max_length=64, help_text="Yours to choose. A repeat is ignored.")
    item = Id()
    label = serializers.IntegerField(help_text="The label of one of the item's options.")  # type: ignore[assignment]
    comment = serializers.CharField(allow_blank=True, default="", max_length=MAX_COMMENT)
    seconds = serializers.FloatField(required=False, min_value=0, help_text="Time on the item.")


class TurnRequestSerializer(serializers.Serializer):
    answers = serializers.ListField(child=AnswerSerializer(), default=[], max_length=MAX_ANSWERS)
    skips = serializers.ListField(child=Id(), default=[], max_length=MAX_ANSWERS)
    have = serializers.ListField(
        child=Id(), default=[], max_length=MAX_ANSWERS, help_text="Items not to send again."
    )


class TurnSerializer(serializers.Serializer):
    status = serializers.ChoiceField(["working", "waiting", "finished", "closed"])
    hand = serializers.ListField(child=Id(), help_text="The items that are reserved for you.")
    items = ItemSerializer(many=True)
    answered = serializers.IntegerField()
    remaining = serializers.IntegerField(help_text="At most this many are left for you.")


class EnrolmentSerializer(serializers.Serializer):
    project = serializers.CharField(source="study.project.slug")
    study = serializers.IntegerField(source="study.pk")
    name = serializers.CharField(source="study.name")
    task = serializers.CharField(source="study.task")
    answered = serializers.IntegerField()
    remaining = serializers.IntegerField()
