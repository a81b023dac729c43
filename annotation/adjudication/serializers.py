from rest_framework import serializers

from lscd_site.annotation.adjudication import forms
from lscd_site.annotation.adjudication.models import Act, Effect, Report, Rules
from lscd_site.annotation.adjudication.queries import Case
from lscd_site.annotation.models import Task
from lscd_site.annotation.models.judgments import MAX_COMMENT
from lscd_site.annotation.work.serializers import OptionSerializer
from lscd_site.datasets.models import Usage
from lscd_site.rest import Id


def _comment() -> serializers.CharField:
    return serializers.CharField(allow_blank=True, default="", max_length=MAX_COMMENT)


class CaseFilterSerializer(serializers.Serializer):
    word = Id(required=False)
    task = serializers.ChoiceField(Task.choices, required=False)
    effect = serializers.ChoiceField(Effect.choices, required=False)
    show = serializers.ChoiceField(forms.SHOW, required=False)


class DecisionSerializer(serializers.Serializer):
    task = serializers.ChoiceField(Task.choices)
    usage = Id()
    other = Id(allow_null=True, default=None)
    label = serializers.IntegerField()  # type: ignore[assignment]
    also = serializers.ListField(child=Id(), default=[], max_length=100)
    reason = _comment()
    seen = Id(required=False, help_text="The case's `seen` when you read it.")
    standing = Id(required=False, help_text="The case's `standing`; refused if it has changed.")


class CaseAnswerSerializer(serializers.Serializer):
    annotator = serializers.CharField(source="name", allow_null=True)
    label = serializers.IntegerField()  # type: ignore[assignment]
    also = serializers.ListField(child=Id())
    comment = serializers.CharField(source="row.comment")


class CaseDecisionSerializer(serializers.Serializer):
    adjudicator = serializers.CharField(source="name")
    label = serializers.IntegerField()  # type: ignore[assignment]
    also = serializers.ListField(child=Id())
    reason = serializers.CharField(source="row.comment")


class CaseSerializer(serializers.Serializer):
    task = serializers.ChoiceField(Task.choices, source="subject.task")
    usage = Id(source="subject.usage_id")
    other = Id(source="subject.other_id", allow_null=True)
    word = Id(source="word.pk")
    lemma = serializers.CharField(source="word.lemma")
    usages = serializers.SerializerMethodField()
    options = OptionSerializer(many=True)
    answers = CaseAnswerSerializer(many=True)
    decisions = CaseDecisionSerializer(many=True, help_text="The one that counts comes first.")
    effect = serializers.ChoiceField(Effect.choices, source="queued.effect", allow_null=True)
    seen = Id()
    standing = Id(help_text="The id of the decision that counts, or 0.")

    def get_usages(self, case: Case) -> list[list[str]]:
        return [usage.segments for usage in case.usages]


class UsageReportSerializer(serializers.Serializer):
    enrolment = Id(required=False, help_text="Refused if it is not yours.")
    key = serializers.CharField(max_length=64, help_text="Yours to choose. A repeat is ignored.")
    item = Id()
    side = serializers.IntegerField(min_value=0, max_value=1, default=0)
    reason = serializers.ChoiceField(Report.Reason.choices)
    comment = _comment()


class OpenReportSerializer(serializers.ModelSerializer):
    annotator = serializers.SerializerMethodField()

    class Meta:
        model = Report
        fields = ["annotator", "reason", "comment", "created"]

    def get_annotator(self, report: Report) -> str | None:
        return None if self.context["blind"] else str(report.annotator)


class FlaggedUsageSerializer(serializers.ModelSerializer):
    lemma = serializers.CharField(source="word.lemma")
    flag = serializers.CharField(help_text="The importer's doubt: `not_found`, `span` or empty.")
    reports = OpenReportSerializer(many=True)

    class Meta:
        model = Usage
        fields = ["id", "lemma", "identifier", "context", "target", "flag", "excluded", "reports"]


class SettleSerializer(serializers.Serializer):
    action = serializers.ChoiceField(forms.FIXES)
    target = serializers.CharField(
        default="", max_length=200, help_text="For `span`: code points, as `17:25` or `3:5,9:12`."
    )
    reason = _comment()


class ActSerializer(serializers.ModelSerializer):
    by = serializers.CharField()
    kind = serializers.CharField(help_text=", ".join(Act.Kind.values))
    undoable = serializers.BooleanField()

    class Meta:
        model = Act
        fields = [
            *("id", "created", "by", "kind", "usage", "count"),
            *("before", "after", "reason", "undoes", "undoable"),
        ]


class RulesSerializer(serializers.ModelSerializer):
    class Meta:
        model = Rules
        fields = forms.RulesForm.Meta.fields
