"""The stored format of a release.

Every later version must open old releases. Tables, columns and keys may be added. To rename or
remove one, or change its meaning, raise `VERSION` and keep reading the old form.
"""

from typing import NamedTuple

FORMAT, VERSION = "lscd-release", 1
MANIFEST, PROFILES, CHECKSUMS = "release.json", "words.json", "SHA256SUMS"
DATASHEET, BIBTEX = "README.md", "citation.bib"
SPLITS = ("train", "dev", "test")
UNASSIGNED = "unassigned"
PARTS = (*SPLITS, UNASSIGNED)


class Column(NamedTuple):
    type: str
    """As Arrow and Hugging Face name it."""
    description: str


class Table(NamedTuple):
    description: str
    columns: dict[str, Column]


def _text(description: str) -> Column:
    return Column("string", description)


def _whole(description: str) -> Column:
    return Column("int64", description)


def _real(description: str) -> Column:
    return Column("float64", description)


def _table(description: str, **columns: Column) -> Table:
    split = _text("train, dev, test or unassigned")
    return Table(description, {"lemma": _text("The target word"), **columns, "split": split})


_USAGE = {
    "identifier": _text("The usage's name, unique within its word"),
    "grouping": _text("The usage's period"),
    "context": _text("The usage's text"),
    "start": _whole("Where the target starts, in code points; empty if it was not found"),
    "end": _whole("Where the target's first part ends, exclusive"),
}
_PERIODS = {"grouping1": _text("The earlier period"), "grouping2": _text("The later period")}

TABLES = {
    "usages": _table(
        "One row per usage, with its gold cluster and sense.",
        **_USAGE,
        indexes_target_token=_text("Every part of the target, as start:end, separated by commas"),
        indexes_target_sentence=_text("The target's sentence, as start:end"),
        pos=_text("The part of speech"),
        date=_text("The date as the source gives it"),
        cluster=_whole("The gold cluster; -1 is noise"),
        sense=_text("The gold sense"),
        extra=_text("Further columns of the source, as a JSON object"),
    ),
    "pairs": _table(
        "One row per judged pair of usages, with its gold relatedness.",
        **{f"{name}{n}": column for n in "12" for name, column in _USAGE.items()},
        relatedness=_real(
            "From 1 (unrelated) to 4 (identical): the adjudicator's decision, or else the median "
            "of the annotators; empty if nobody could decide"
        ),
        annotators=_whole("How many annotators judged the pair"),
        adjudicated=_whole("1 if an adjudicator decided it"),
    ),
    "changes": _table(
        "One row per word and two periods: the gold of semantic change. Empty means unknown.",
        **_PERIODS,
        change_graded=_real("The Jensen-Shannon distance between the periods' clusters"),
        change_binary=_whole("1 if a cluster was gained or lost"),
        change_binary_gain=_whole("1 if a cluster was gained"),
        change_binary_loss=_whole("1 if a cluster was lost"),
        EARLIER=_real("The mean relatedness within the earlier period"),
        LATER=_real("The mean relatedness within the later period"),
        COMPARE=_real("The mean relatedness across the periods"),
        graded_low=_real("The lower end of change_graded's 95% interval"),
        graded_high=_real("Its upper end"),
        COMPARE_low=_real("The lower end of COMPARE's 95% interval"),
        COMPARE_high=_real("Its upper end"),
        tied_binary=_whole("1 if an equally good clustering gives the other change_binary"),
        incomplete=_whole("1 if too few pairs were judged to trust the scores from clusters"),
        sense_change=_text("NC (no change), SA (sense added), SR (sense removed) or SA,SR"),
        sense_graded=_real("The Jensen-Shannon distance between the periods' gold senses"),
    ),
    "senses": _table(
        "One row per sense and period: the inventory, and where each sense is present.",
        sense=_text("The sense's label"),
        gloss=_text("Its definition"),
        grouping=_text("The period"),
        count=_whole("How many usages of the period have it as their gold sense"),
        present=_whole("1 if it is present in the period; empty if that is unknown"),
    ),
    "judgments": _table(
        "One row per label that counts. Labels that their annotator corrected are left out.",
        task=_text("What was asked: pairs, senses, ratings or presence"),
        identifier1=_text("The usage"),
        identifier2=_text("The other usage of a pair"),
        grouping=_text("The period in which a sense's presence was marked"),
        sense=_text("The sense that was chosen, rated or marked"),
        value=_whole(
            "For pairs and ratings 1 to 4, or 0 for cannot decide. For senses 1 for this sense, 2 "
            "for one of several (a row each), 3 for ambiguous, 4 for none of the senses, or 0 for "
            "cannot decide. For presence 1 or 0"
        ),
        annotator=_text("A person's pseudonym, or a model's name"),
        by_model=_whole("1 if a model gave the label"),
        decision=_whole("1 if it is an adjudicator's decision, which replaces the others"),
    ),
    "words": _table(
        "One row per word, with the figures that say how far its gold can be trusted.",
        usages=_whole("How many usages it has"),
        pair_alpha=_real("Krippendorff's ordinal alpha of its pair judgments"),
        sense_alpha=_real("Krippendorff's nominal alpha of its sense labels"),
        noise_share=_real("The share of its usages that are noise"),
        clusters=_whole("How many clusters it has"),
        loss=_real("The correlation clustering's loss"),
        optimal=_whole("1 if no clustering with a lower loss exists, by proof"),
        imported=_whole("1 if the clusters came in a file and were not computed"),
    ),
}


def table_path(table: str, split: str) -> str:
    return f"tables/{table}/{split}.parquet"
