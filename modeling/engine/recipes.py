"""Everything that decides a model's predictions, as one typed, checked value."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from lscd_site.modeling.engine.data import ModelError
from lscd_site.modeling.engine.measures import MEASURES
from lscd_site.modeling.engine.tasks import CHANGE_TASKS, RELATEDNESS_TASKS, SENSE_TASKS, TASKS

type TextMode = Literal["raw", "lemma", "tokenized", "toklem", "lemmatized", "normalized"]
type Layer = Annotated[int, Field(ge=-100, le=100)]

XLM_R = "FacebookAI/xlm-roberta-base"
MAX_PAIRS = 2_000_000
"""For one word."""
SYSTEMS = {
    "vectors": RELATEDNESS_TASKS,
    "cross-encoder": RELATEDNESS_TASKS,
    "ngrams": SENSE_TASKS,
    "majority": SENSE_TASKS,
    "frequency": CHANGE_TASKS,
    "random": frozenset(TASKS),
}
"""The tasks that each kind of system can do."""


def _option(default: Any, title: str, description: str, **limits: Any) -> Any:
    return Field(default, title=title, description=description, **limits)


class Options(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @classmethod
    def of(cls, values: object) -> Self:
        """Like the constructor, with an error that a user can read."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            problems = (
                ": ".join([*map(str, found["loc"][:1]), found["msg"].removeprefix("Value error, ")])
                for found in error.errors()
            )
            raise ModelError("; ".join(problems)) from error

    def differences(self, base: Self) -> list[tuple[str, str]]:
        """The options that differ from another's, with their values as text."""
        return [
            (name, ", ".join(map(str, value[:20])) if isinstance(value, tuple) else str(value))
            for name, value in self
            if value != getattr(base, name)
        ]

    def but(self, **changes: Any) -> Self:
        return self.of(self.model_dump() | changes)


class Recipe(Options):
    """The defaults are the plainest choices in the literature; `presets` has better ones."""

    system: Literal[*SYSTEMS] = _option(  # type: ignore[valid-type]
        "vectors",
        "Kind of model",
        "vectors reads each usage alone; cross-encoder reads two together, as DeepMistake does; "
        "ngrams learns senses from labels. The rest are baselines.",
    )
    model: str = _option(
        XLM_R,
        "Encoder",
        "A name on the Hugging Face hub, trained:PROJECT/NAME for one trained here, or a folder.",
        min_length=1,
        max_length=300,
    )
    revision: str | None = _option(
        None, "Revision", "A commit on the hub. The latest if empty.", pattern=r"^[\w.-]{1,64}$"
    )
    text: tuple[TextMode, ...] = _option(
        ("raw",),
        "Text modes",
        "lemma replaces the target by its lemma, and toklem does so in the tokenised text. "
        "With several modes the results are averaged.",
        min_length=1,
        max_length=6,
    )
    mark_target: bool = _option(
        False, "Mark the target", "Put <t> and </t> around it, as XL-LEXEME and XL-DURel expect."
    )
    max_tokens: int | None = _option(
        None,
        "Longest input",
        "Longer contexts are cut to a window around the target. 512 tokens if empty.",
        ge=16,
        le=8192,
    )
    precision: Literal["auto", "float32", "bfloat16", "int8"] = _option(
        "auto", "Number format", "auto is bfloat16 where the hardware has it, else float32."
    )
    layers: tuple[Layer, ...] = _option(
        (-1,),
        "Layers",
        "0 is the embeddings and −1 the last layer.",
        min_length=1,
        max_length=50,
    )
    aggregation: Literal["mean", "concat"] = _option(
        "mean", "Combining layers", "Average them, or join them end to end."
    )
    pooling: Literal["mean", "first", "last", "max", "sentence"] = _option(
        "mean", "Pooling", "Over the target's subwords; sentence averages the whole input."
    )
    standardise: bool = _option(
        False, "Standardise", "Give each dimension mean 0 and variance 1 over the run's usages."
    )
    form_discount: float = _option(
        0,
        "Discount word form",
        "Subtract this much of an early layer, which mostly holds spelling and inflection.",
        ge=0,
        le=1,
    )
    smoothing: float = _option(
        0,
        "Smoothing",
        "Blend each usage with this share of the word's most similar usages.",
        ge=0,
        le=0.5,
    )
    normalise: Literal["none", "l1", "l2"] = _option(
        "none", "Normalise", "Scale each vector to length 1."
    )
    similarity: Literal["cosine", "dot", "euclidean", "manhattan"] = _option(
        "cosine", "Similarity", "Distances are negated, so that higher is always more related."
    )
    thresholds: Literal["fit"] | tuple[float, float, float] | None = _option(
        None,
        "Ordinal thresholds",
        "Three rising similarities that turn predictions into the labels 1 to 4, or fit, "
        "which fits each word's on the judgments of other words.",
    )
    pair_group: Literal["all", "compare", "earlier", "later"] = _option(
        "all", "Pairs between", "Across periods, within the first, within the last, or all."
    )
    pair_sample: Literal["auto", "all", "annotated", "downsampled", "random", "list"] = _option(
        "auto",
        "Which pairs",
        "auto is the annotated pairs for word in context, and otherwise all, or 50,000 at random "
        "for a word with more. downsampled first makes the periods equally large.",
    )
    pair_count: int = _option(
        1000, "Random pairs", "How many for each word, if drawn at random.", ge=1, le=MAX_PAIRS
    )
    pair_list: tuple[tuple[str, str, str], ...] = _option(
        (), "Listed pairs", "A lemma and two identifiers for each pair.", max_length=200_000
    )
    clustering: Literal["correlation", "chinese-whispers", "spectral", "wsbm", "kmeans"] = _option(
        "correlation",
        "Clustering",
        "Correlation clustering, Chinese Whispers, spectral, the weighted stochastic block "
        "model, or k-means on the vectors.",
    )
    cluster_threshold: float | None = _option(
        None,
        "Same-sense similarity",
        "Pairs above it attract. If empty: 2.5 with ordinal thresholds, otherwise half a "
        "standard deviation below the run's mean similarity.",
    )
    clusters: int = _option(5, "Clusters", "How many k-means makes.", ge=2, le=100)
    measure: Literal[*MEASURES] = _option(  # type: ignore[valid-type]
        "apd", "Change measure", "How a word's usages in two periods become one score."
    )
    regularisation: float = _option(
        0.1, "λ", "For optimal transport: 0 is exact, and large values approach APD.", ge=0
    )
    binary: Literal["threshold", "clusters"] = _option(
        "threshold",
        "Binary change from",
        "A threshold on the measure, or gained and lost clusters.",
    )
    deviations: float = _option(
        0.1, "Binary threshold", "In standard deviations above the mean of the measure."
    )
    folds: int = _option(5, "Folds", "Each is labelled by a model of the others.", ge=2, le=20)
    seed: int = _option(0, "Seed", "For everything random.", ge=0, lt=2**32)

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if isinstance(cuts := self.thresholds, tuple) and sorted(cuts) != list(cuts):
            raise ValueError("The three thresholds must rise.")
        if (self.pair_sample == "list") != bool(self.pair_list):
            raise ValueError("pair_list and pair_sample = “list” go together.")
        on_vectors = MEASURES[self.measure].reads in ("vectors", "centroids")
        if self.system == "cross-encoder" and (on_vectors or self.clustering == "kmeans"):
            raise ValueError("A cross-encoder has no vectors for this measure or for k-means.")
        if on_vectors and (self.similarity != "cosine" or self.thresholds):
            raise ValueError(
                f"{MEASURES[self.measure].label} needs cosine similarity and no thresholds."
            )
        return self

    @property
    def runs_network(self) -> bool:
        return self.system in ("vectors", "cross-encoder")

    def check(self, task: str) -> None:
        if task not in SYSTEMS[self.system]:
            able = ", ".join(name for name in TASKS if name in SYSTEMS[self.system])
            raise ModelError(f"A {self.system} model cannot do {task}. It can do: {able}.")


class Training(Options):
    """How to train an encoder further."""

    method: Literal["judgments", "text"] = _option(
        "judgments",
        "Learn from",
        "Annotators' judgments of pairs, or the usages' text alone (masked language modelling).",
    )
    epochs: int = _option(3, "Passes", "How often each usage is seen.", ge=1, le=100)
    learning_rate: float = _option(4e-5, "Learning rate", "At its peak.", gt=0, le=0.01)
    trained_layers: int = _option(4, "Layers to train", "Counted from the top.", ge=1, le=100)
    held_out: float = _option(
        0.25,
        "Share of words held out",
        "Not trained on, so that the model can be scored on them.",
        ge=0,
        le=0.9,
    )
    seed: int = _option(0, "Seed", "For everything random.", ge=0, lt=2**32)


PAPER_MEASURES = ("apd", "apd_d", "apd_m", "apd_c", "prt", "transport")


class Grid(Options):
    layers: tuple[Annotated[tuple[Layer, ...], Field(min_length=1, max_length=50)], ...] = Field(
        default=(),
        max_length=100,
        description="Each entry is the layers to combine. If empty, each alone.",
    )
    measures: tuple[Literal[*MEASURES], ...] = Field(  # type: ignore[valid-type]
        default=PAPER_MEASURES, min_length=1, max_length=len(MEASURES)
    )
    regularisations: tuple[Annotated[float, Field(ge=0)], ...] = Field(
        default=(0, 0.1, 0.2, 0.3),
        min_length=1,
        max_length=20,
        description="λ, for optimal transport.",
    )

    def variants(self, task: str, recipe: Recipe) -> dict[str, dict[str, Any]]:
        """The changes to the recipe at each layer, by their label."""
        if task not in CHANGE_TASKS:
            return {recipe.similarity: {}}
        found: dict[str, dict[str, Any]] = {}
        for name in self.measures:
            if name == "transport":
                found |= {
                    f"OT λ={value:g}": {"measure": name, "regularisation": value}
                    for value in self.regularisations
                }
            else:
                found[MEASURES[name].label] = {"measure": name}
        return found
