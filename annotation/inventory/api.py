from dataclasses import asdict

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from lscd_site.annotation.inventory import actions, queries
from lscd_site.annotation.models.judgments import MAX_COMMENT
from lscd_site.datasets.api import ProjectAPI
from lscd_site.datasets.models import Role, Sense, Word
from lscd_site.errors import Refusal
from lscd_site.jobs.serializers import JobSerializer
from lscd_site.rest import Id, validated


def _text(help_text: str) -> serializers.CharField:
    return serializers.CharField(required=False, allow_blank=True, help_text=help_text)


def _reason() -> serializers.CharField:
    return serializers.CharField(
        default="", allow_blank=True, max_length=MAX_COMMENT, write_only=True
    )


class InventorySenseSerializer(serializers.Serializer):
    id = Id(read_only=True)
    key = _text("Its name in files. Default: the next number.")
    gloss = _text("Needed for a new sense.")
    examples = _text("One to a line.")
    register = _text("`standard` or `slang`.")
    category = _text("`name`, `collocation` or empty.")
    sources = _text("Such as `dictionary: OED (1990); crowdsourced: Urban Dictionary (2004)`.")
    state = serializers.CharField(read_only=True)
    successor = Id(source="successor_id", read_only=True, allow_null=True)
    reason = _reason()


class InventoryEntrySerializer(serializers.Serializer):
    sense = InventorySenseSerializer()
    uses = serializers.IntegerField()
    objections = serializers.ListField(
        child=serializers.CharField(), help_text="Why it fails the admission rule, if it does."
    )


class ProposalSerializer(serializers.Serializer):
    id = Id(source="sense.pk")
    word = Id(source="sense.word_id")
    gloss = serializers.CharField(source="sense.gloss")
    people = serializers.ListField(child=serializers.CharField())
    usages = serializers.SerializerMethodField(help_text="The first few that it was proposed for.")

    def get_usages(self, proposal: queries.Proposal) -> list[str]:
        return [usage.context for usage in proposal.usages]


class InventorySerializer(serializers.Serializer):
    lemma = serializers.CharField(source="word.lemma")
    entries = InventoryEntrySerializer(many=True)
    former = InventorySenseSerializer(many=True)
    proposals = ProposalSerializer(many=True)
    alike = serializers.SerializerMethodField(help_text="Ids of senses with similar glosses.")

    def get_alike(self, inventory: queries.Inventory) -> list[list[int]]:
        return [[first.pk, second.pk] for first, second in inventory.alike]


class InventorySummarySerializer(serializers.Serializer):
    word = Id(source="word.pk")
    lemma = serializers.CharField(source="word.lemma")
    senses = InventorySenseSerializer(many=True)
    unadmitted = serializers.IntegerField()


class SenseChangeRequestSerializer(serializers.Serializer):
    action = serializers.ChoiceField([action.value for action in actions.CHANGES])
    senses = serializers.ListField(child=Id(), max_length=actions.MAX_SENSES)
    into = Id(required=False, help_text="The sense that a merge keeps.")
    parts = serializers.ListField(
        child=serializers.CharField(), default=[], help_text="The glosses of a split’s senses."
    )
    reason = _reason()
    preview = serializers.BooleanField(default=False, help_text="Only count what it concerns.")


class SenseEditSerializer(serializers.Serializer):
    action = serializers.CharField()
    before = serializers.ListField(child=serializers.DictField())
    after = serializers.ListField(child=serializers.DictField())
    reason = serializers.CharField()
    labels = serializers.IntegerField()
    study = Id(source="study_id", allow_null=True, help_text="Opened to label usages again.")
    user = serializers.CharField(allow_null=True)
    created = serializers.DateTimeField()


class GivenLabelSerializer(serializers.Serializer):
    usage = serializers.CharField(source="usage.identifier")
    annotator = serializers.CharField()
    comment = serializers.CharField()
    created = serializers.DateTimeField()


class WordnetSerializer(serializers.Serializer):
    file = serializers.FileField()
    words = serializers.ListField(child=Id(), default=[], help_text="Default: all.")


class InventoryAPI(ProjectAPI):
    role = Role.ADJUDICATOR

    def word(self) -> Word:
        return get_object_or_404(self.project.words, pk=self.kwargs["pk"])


class InventoriesAPI(InventoryAPI):
    @extend_schema(responses=InventorySummarySerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Every word with its senses."""
        found = queries.summaries(self.paginate_queryset(self.project.words.all()) or [])
        return self.get_paginated_response(InventorySummarySerializer(found, many=True).data)


class ProposalsAPI(InventoryAPI):
    @extend_schema(responses=ProposalSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The senses that annotators proposed and that wait for a decision."""
        found = queries.proposals(self.paginate_queryset(queries.waiting(self.project)) or [])
        return self.get_paginated_response(ProposalSerializer(found, many=True).data)


class WordInventoryAPI(InventoryAPI):
    @extend_schema(responses=InventorySerializer)
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """A word's senses with their admission, its former senses, and its proposals."""
        return Response(InventorySerializer(queries.Inventory(self.project, self.word())).data)

    @extend_schema(request=InventorySenseSerializer, responses={201: InventorySenseSerializer})
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Add a sense."""
        sense = actions.add(self.word(), self.user, **validated(InventorySenseSerializer, request))
        return Response(InventorySenseSerializer(sense).data, status=201)


class SenseAPI(InventoryAPI):
    @extend_schema(request=InventorySenseSerializer, responses=InventorySenseSerializer)
    def patch(self, request: Request, slug: str, pk: int, sense_id: int) -> Response:
        """Rename or describe a sense. This accepts a proposal, even with no fields."""
        sense = get_object_or_404(Sense.ever, word=self.word(), pk=sense_id)
        sense = actions.edit(sense, self.user, **validated(InventorySenseSerializer, request))
        return Response(InventorySenseSerializer(sense).data)


class GivenAPI(InventoryAPI):
    @extend_schema(responses=GivenLabelSerializer(many=True))
    def get(self, request: Request, slug: str, pk: int, sense_id: int) -> Response:
        """Every label that named this sense when it was given, even if corrected since."""
        sense = get_object_or_404(Sense.ever, word=self.word(), pk=sense_id)
        page = self.paginate_queryset(queries.given(sense))
        return self.get_paginated_response(GivenLabelSerializer(page, many=True).data)


class EditsAPI(InventoryAPI):
    @extend_schema(responses=SenseEditSerializer(many=True))
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """The history of a word's inventory, newest first."""
        page = self.paginate_queryset(queries.history(self.word()))
        return self.get_paginated_response(SenseEditSerializer(page, many=True).data)

    @extend_schema(
        request=SenseChangeRequestSerializer, responses={200: dict, 201: SenseEditSerializer}
    )
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Merge, split, retire or restore. Merging a proposal maps it; retiring rejects it.

        A preview counts the `labels`, `decisions`, `ratings`, `marks` and `usages` concerned.
        """
        word, plan = self.word(), validated(SenseChangeRequestSerializer, request)
        reason = plan.pop("reason")
        if plan.pop("preview"):
            return Response(asdict(actions.preview(word, **plan).impact))
        done = actions.change(word, self.user, reason, **plan)
        return Response(SenseEditSerializer(done).data, status=201)


class WordnetAPI(ProjectAPI):
    parser_classes = [MultiPartParser]

    @extend_schema(request=WordnetSerializer, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Add senses from a wordnet in the WN-LMF format."""
        data = validated(WordnetSerializer, request)
        words = list(self.project.words.filter(pk__in=data["words"]))
        if unknown := set(data["words"]) - {word.pk for word in words}:
            raise Refusal(f"This project has no word with the id {min(unknown)}.")
        job = actions.start_wordnet(self.project, self.user, data["file"], words)
        return Response(JobSerializer(job).data, status=202)
