from rest_framework import serializers

from lscd_site.annotation.models.judgments import MAX_COMMENT
from lscd_site.annotation.presence.desk import MAX_SEARCH
from lscd_site.annotation.presence.models import MAX_PER_SHEET
from lscd_site.rest import Id


class PresenceTaskSerializer(serializers.Serializer):
    words = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Lemmas; none for all with senses."
    )
    people = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Usernames; none for annotators."
    )
    per_sheet = serializers.IntegerField(min_value=1, max_value=MAX_PER_SHEET, required=False)
    show_periods = serializers.BooleanField(required=False)
    open = serializers.BooleanField(required=False)


class PresenceSerializer(serializers.Serializer):
    task = PresenceTaskSerializer(allow_null=True)
    progress = serializers.DictField(allow_null=True)
    agreement = serializers.DictField()
    waiting = serializers.IntegerField()


class PresenceSheetSerializer(serializers.Serializer):
    id = Id()
    lemma = serializers.CharField(source="word.lemma")
    title = serializers.CharField()
    finished = serializers.BooleanField()


class PresenceMarkSerializer(serializers.Serializer):
    sense = Id()
    present = serializers.BooleanField(allow_null=True, help_text="Null leaves the sense open.")
    proof = serializers.ListField(child=Id(), required=False, help_text="Ids of usages.")
    comment = serializers.CharField(allow_blank=True, required=False, max_length=MAX_COMMENT)
    seen = Id(required=False, help_text="For adjudicators: the sense's `seen` when you read it.")


class GivenMarkSerializer(serializers.Serializer):
    annotator = serializers.CharField(source="annotator_name")
    decision = serializers.BooleanField()
    present = serializers.BooleanField(allow_null=True)
    proof = serializers.ListField(child=Id())
    comment = serializers.CharField()


class PresenceRowSerializer(serializers.Serializer):
    id = Id(source="sense.id")
    sense = serializers.CharField(source="sense.key")
    gloss = serializers.CharField(source="sense.gloss")
    marks = GivenMarkSerializer(source="cell.everything", many=True)
    seen = Id()


class PresenceDeskSerializer(serializers.Serializer):
    id = Id(source="sheet.id", allow_null=True, help_text="The sheet; null for an adjudicator.")
    lemma = serializers.CharField(source="word.lemma")
    title = serializers.CharField()
    needed = serializers.IntegerField(source="project.min_instances")
    senses = PresenceRowSerializer(many=True)


class PresenceSearchSerializer(serializers.Serializer):
    q = serializers.CharField(allow_blank=True, default="", max_length=MAX_SEARCH)


class PresenceUsageSerializer(serializers.Serializer):
    id = Id()
    segments = serializers.ListField(child=serializers.CharField())


class PresenceCellSerializer(serializers.Serializer):
    word_id = Id()
    lemma = serializers.CharField()
    period_id = Id()
    grouping = serializers.CharField()
    sense_id = Id()
    sense = serializers.CharField()
    gloss = serializers.CharField()


class PresenceDisagreementSerializer(PresenceCellSerializer):
    decided = serializers.BooleanField()


class PresenceConflictSerializer(PresenceCellSerializer):
    conflict = serializers.ChoiceField(["absent", "present", "proof"])
    count = serializers.IntegerField()
    present = serializers.IntegerField()


class PresenceInstanceSerializer(serializers.Serializer):
    id = Id(source="usage.id")
    identifier = serializers.CharField(source="usage.identifier")
    segments = serializers.ListField(source="usage.segments", child=serializers.CharField())
    sense = serializers.CharField(allow_null=True, help_text="Its gold label.")
    proof = serializers.BooleanField()
