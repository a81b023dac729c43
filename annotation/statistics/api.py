from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lscd_site.annotation.gold.queries import Names, stale_count
from lscd_site.annotation.statistics.files import WRITERS
from lscd_site.annotation.statistics.tables import TABLES
from lscd_site.datasets.api import ProjectAPI


class StatisticsTableSerializer(serializers.Serializer):
    caption = serializers.CharField()
    header = serializers.ListField(child=serializers.CharField())
    rows = serializers.ListField(child=serializers.ListField())
    tsv = serializers.CharField()
    tex = serializers.CharField()


class StatisticsSerializer(serializers.Serializer):
    stale_words = serializers.IntegerField()
    tables = serializers.DictField(child=StatisticsTableSerializer())


class StatisticsAPI(ProjectAPI):
    @extend_schema(responses=StatisticsSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """The tables `words`, `senses` and `agreement`, each also as TSV and LaTeX."""
        names, stale = Names(self.project), stale_count(self.project)
        tables = {
            name: vars(table) | {ending: write(table) for ending, write in WRITERS.items()}
            for name, make in TABLES.items()
            for table in [make(names)]
        }
        return Response(StatisticsSerializer({"stale_words": stale, "tables": tables}).data)
