"""The datasets of the LSCD Benchmark, and where their makers publish them."""

from typing import NamedTuple

from lscd_site.errors import Refusal

ZENODO, GITHUB = "https://zenodo.org", "https://github.com"


class Dataset(NamedTuple):
    name: str
    version: str
    """Empty where the publisher's one file is all that we know of."""
    language: str
    source: int | str
    """A Zenodo record, or a repository on GitHub, of which the latest state is taken."""
    citation: str = ""
    licence: str = ""
    """Both are empty where they were not checked."""
    folder: str = ""
    """The dataset's place within the repository."""

    @property
    def key(self) -> str:
        return f"{self.name}@{self.version}" if self.version else self.name

    @property
    def page(self) -> str:
        if isinstance(self.source, int):
            return f"{ZENODO}/records/{self.source}"
        return f"{GITHUB}/{self.source}"

    @property
    def archive(self) -> str:
        if isinstance(self.source, int):
            return f"{self.page}/files/{self.name}.zip"
        return f"{self.page}/archive/HEAD.zip"

    @property
    def credit(self) -> str:
        known = [f"Cite {self.citation}." * bool(self.citation)]
        known += [f"Licence: {self.licence}." * bool(self.licence)]
        return " ".join(filter(None, [*known, f"Its terms of use are at {self.page}"]))


_DWUG, _RESAMPLED = "Schlechtweg et al. (2021)", "Schlechtweg et al. (2024)"
_SPANISH = "Zamora-Reina et al. (2022)"
_NORWEGIAN = "ltgoslo/nor_dia_change", "Kutuzov et al. (2022)", "CC BY 4.0"
_SEMSHIFT = "juliarodina/RuSemShift", "Rodina and Kutuzov (2020)", "CC BY-SA 4.0"
_SHIFTEVAL = "akutuzov/rushifteval_public", "Kutuzov and Pivovarova (2021)", ""

DATASETS = [
    Dataset("chiwug", "", "zh", 10023263, "Chen et al. (2023)"),
    Dataset("diawug", "", "es", 14891461),
    Dataset("discowug", "", "de", 14028592, "Kurtyigit et al. (2021)"),
    Dataset("durel", "", "de", 5784453, "Schlechtweg et al. (2018)"),
    Dataset("dwug_de", "3.0.0", "de", 14028509, _DWUG),
    Dataset("dwug_de", "2.3.0", "de", 7441645, _DWUG),
    Dataset("dwug_de", "1.1.0", "de", 5544198, _DWUG),
    Dataset("dwug_de_resampled", "", "de", 12670698, _RESAMPLED),
    Dataset("dwug_en", "3.0.0", "en", 14028531, _DWUG, "CC BY-ND 4.0"),
    Dataset("dwug_en", "2.0.1", "en", 7387261, _DWUG),
    Dataset("dwug_en", "1.0.0", "en", 5544444, _DWUG),
    Dataset("dwug_en_resampled", "", "en", 14025941, _RESAMPLED),
    Dataset("dwug_es", "4.0.2", "es", 14891659, _SPANISH),
    Dataset("dwug_es", "4.0.0", "es", 6433667, _SPANISH),
    Dataset("dwug_it", "", "it", 14617447, "Cassotti et al. (2024)"),
    Dataset("dwug_la", "", "la", 5255228, _DWUG),
    Dataset("dwug_sv", "3.0.0", "sv", 14028906, _DWUG),
    Dataset("dwug_sv", "2.0.1", "sv", 7389506, _DWUG),
    Dataset("dwug_sv_resampled", "", "sv", 14026615, _RESAMPLED),
    *(Dataset(f"nordiachange_{n}", "", "no", *_NORWEGIAN, f"subset{n}") for n in "12"),
    Dataset("refwug", "", "de", 5791269, "Schlechtweg (2023)"),
    *(Dataset(f"rusemshift_{n}", "", "ru", *_SEMSHIFT, f"rusemshift_{n}/DWUG") for n in "12"),
    *(Dataset(f"rushifteval_{n}", "", "ru", *_SHIFTEVAL, f"durel/rushifteval{n}") for n in "123"),
    Dataset("surel", "", "de", 5784569, "Hätty et al. (2019)"),
    Dataset("testwug_en", "", "en", 7946753),
]
"""The newest version of each comes first."""
NAMES = list(dict.fromkeys(dataset.name for dataset in DATASETS))


def find(key: str) -> Dataset:
    """By `name` for the newest version, or `name@version`."""
    for dataset in DATASETS:
        if key in (dataset.name, dataset.key):
            return dataset
    versions = [dataset.key for dataset in DATASETS if dataset.name == key.partition("@")[0]]
    raise Refusal(f"The catalogue has no “{key}”. It has: {', '.join(versions or NAMES)}.")
