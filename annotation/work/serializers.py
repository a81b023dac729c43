from rest_framework import serializers

from lscd_site.annotation.models.judgments import MAX_COMMENT
from lscd_site.annotation.work.gates import STATUSES
from lscd_site.rest import Id

MAX_ANSWERS = 200


class OptionSerializer(serializers.Serializer):
    label = serializers.IntegerField()  # type: ignore[assignment]
    key = serializers.CharField()
    text = serializers.CharField()
    hint = serializers.CharField()
    combines = serializers.BooleanField(help_text="Whether it can be chosen beside others.")
    asks = serializers.CharField(help_text="A prompt for the comment that must come with it.")


class ItemSerializer(serializers.Serializer):
    id = Id()
    lemma = serializers.CharField()
    usages = serializers.ListField(
        child=serializers.ListField(child=serializers.CharField()),
        help_text="Each usage is its text in segments; the odd ones are the target.",
    )
    folds = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField()),
        help_text="For each usage, how many characters at its start and end lie outside the "
        "target's sentence.",
    )
    gloss = serializers.CharField(help_text="The sense to rate, in that task.")
    options = OptionSerializer(many=True)


class AnsweredSerializer(ItemSerializer):
    label = serializers.IntegerField(required=False)  # type: ignore[assignment]
    also = serializers.ListField(child=Id())
    comment = serializers.CharField()


class AnswerSerializer(serializers.Serializer):
    key = serializers.CharField(max_length=64, help_text="Yours to choose. A repeat is ignored.")
    item = Id()
    label = serializers.IntegerField(help_text="The label of one of the item's options.")  # type: ignore[assignment]
    also = serializers.ListField(
        child=Id(), default=[], max_length=100, help_text="Senses chosen beside `label`."
    )
    comment = serializers.CharField(allow_blank=True, default="", max_length=MAX_COMMENT)
    seconds = serializers.FloatField(required=False, min_value=0, help_text="Time on the item.")


class TurnRequestSerializer(serializers.Serializer):
    enrolment = Id(
        required=False, help_text="If given, the answers are refused unless it is yours."
    )
    answers = serializers.ListField(child=AnswerSerializer(), default=[], max_length=MAX_ANSWERS)
    skips = serializers.ListField(child=Id(), default=[], max_length=MAX_ANSWERS)
    have = serializers.ListField(
        child=Id(), default=[], max_length=MAX_ANSWERS, help_text="Items not to send again."
    )


class MessageSerializer(serializers.Serializer):
    title = serializers.CharField()
    text = serializers.CharField()
    link = serializers.CharField()
    link_text = serializers.CharField()


class TurnSerializer(serializers.Serializer):
    status = serializers.ChoiceField(["working", *STATUSES])
    message = MessageSerializer(allow_null=True, help_text="What to show when there is no item.")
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
