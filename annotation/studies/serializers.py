from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from lscd_site.annotation.crowd.actions import study_path
from lscd_site.annotation.models import Study
from lscd_site.annotation.studies import actions, lists, queries
from lscd_site.annotation.studies.designs import DESIGNS


@extend_schema_field(str)
class Words(serializers.SlugRelatedField):
    def get_queryset(self) -> Any:
        return self.context["project"].words.all()


@extend_schema_field(str)
class Members(serializers.SlugRelatedField):
    def get_queryset(self) -> Any:
        return queries.candidates(self.context["project"])


class Studies(serializers.PrimaryKeyRelatedField):
    def get_queryset(self) -> Any:
        return self.context["project"].studies.all()


class NamedItemSerializer(serializers.Serializer):
    lemma = serializers.CharField(required=False, help_text="If the identifiers need it.")
    identifier1 = serializers.CharField()
    identifier2 = serializers.CharField(required=False)


class StudySerializer(serializers.ModelSerializer):
    """With `previous`, whatever is not given is taken from that round."""

    design = serializers.ChoiceField(
        [(name, design.title) for name, design in DESIGNS.items()], required=False
    )
    words = Words("lemma", many=True, required=False, help_text="Lemmas; none means all.")
    annotators = Members(
        "username", many=True, required=False, write_only=True, help_text="None means everyone."
    )
    items = serializers.ListField(
        child=NamedItemSerializer(),
        max_length=lists.MAX_ROWS,
        required=False,
        write_only=True,
        help_text="For the design `list`.",
    )
    previous = Studies(required=False, allow_null=True)
    start = serializers.BooleanField(
        default=True, write_only=True, help_text="Whether it opens once the items are drawn."
    )
    piloting = serializers.BooleanField(read_only=True)
    crowd_path = serializers.SerializerMethodField()

    class Meta:
        model = Study
        read_only_fields = ["state", "round", "job", "everyone", "item_count", "wanted", "answered"]
        fields = [
            *("id", "task", "design", "words", "annotators", "items", "previous", "start"),
            *actions.DESIGN,
            *actions.SETTINGS,
            *read_only_fields,
            *("piloting", "crowd_path"),
        ]
        extra_kwargs = {"task": {"required": False}, "name": {"required": False}}

    def get_crowd_path(self, study: Study) -> str | None:
        return study_path(study) if study.completion_code else None

    def validate(self, data: dict[str, Any]) -> dict[str, Any]:
        if previous := data.get("previous"):
            data = actions.inherited(previous) | data
        if missing := {"name", "design"} - data.keys():
            raise serializers.ValidationError(dict.fromkeys(missing, "This field is required."))
        data.setdefault("task", DESIGNS[data["design"]].tasks[0])
        items = data.pop("items", [])
        return data | {"listed": lists.named(self.context["project"], data["task"], items)}


class StudyChangeSerializer(serializers.ModelSerializer):
    open = serializers.BooleanField(required=False, allow_null=True)
    annotators = Members("username", many=True, required=False, help_text="Usernames to add.")
    end_fixed_shares = serializers.BooleanField(required=False)
    main_round = serializers.ChoiceField(
        ["keep_pilot", "repeat_pilot"], required=False, help_text="Ends the pilot."
    )

    class Meta:
        model = Study
        fields = ["open", "annotators", "end_fixed_shares", "main_round", *actions.SETTINGS]
        extra_kwargs = {"name": {"required": False}}


class EffortSerializer(serializers.Serializer):
    items = serializers.IntegerField()
    judgments = serializers.IntegerField()
    hours = serializers.FloatField(help_text="Of all annotators together.")
    seconds = serializers.FloatField(help_text="For one answer.")
    measured = serializers.BooleanField(help_text="Whether that is this project's own pace.")
