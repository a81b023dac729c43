"""Finding and loading a model's files. Neither remote code nor pickled weights are ever run."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import huggingface_hub
import torch
import transformers

from lscd_site.modeling.engine.data import ModelError

FILES = ("*.json", "*.txt", "*.model", "model*.safetensors")
"""All that is downloaded."""
LINEAGE = "lscd_training.json"
"""In a trained model's folder: what it was trained on."""
SENTENCE_SETTINGS = "sentence_bert_config.json"
LONGEST = 512
"""Tokens, unless the recipe or the model says otherwise."""

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


@dataclass(frozen=True)
class Checkpoint:
    name: str
    folder: Path
    revision: str
    """The hub's commit, or a digest of a local folder's files."""

    def settings(self, file: str) -> dict[str, Any]:
        """A JSON file of the checkpoint, or nothing if it has none of that name."""
        path = self.folder / file
        return json.loads(path.read_bytes()) if path.exists() else {}

    def provenance(self, precision: str) -> dict[str, Any]:
        """What a run records about the network."""
        return {
            "revision": self.revision,
            "precision": precision,
            "device": device(),
            "tuned_on": self.settings(LINEAGE).get("tuned_on", []),
        }

    @cached_property
    def config(self) -> Any:
        config = self._load(transformers.AutoConfig)
        # Quantised models and named attention kernels make transformers fetch code.
        if hasattr(config, "quantization_config") or config.is_encoder_decoder:
            raise ModelError(f"{self.name} is not a plain text encoder.")
        config._attn_implementation = None
        config.transformers_weights = None  # It could name another index than `find` checks.
        return config

    @cached_property
    def tokenizer(self) -> Any:
        return self._load(transformers.AutoTokenizer)

    def max_tokens(self, wanted: int | None) -> int:
        """The longest input, special tokens included."""
        positions = getattr(self.config, "max_position_embeddings", LONGEST)
        # RoBERTa and its kin keep two positions for padding, so they declare 514 for 512.
        return min(wanted or LONGEST, positions - 2 * (positions % 8 == 2))

    def network(
        self, dtype: Any, *, kind: Any = transformers.AutoModel, depth: int | None = None
    ) -> Any:
        """The network on the best device, with only its first `depth` layers if that is given."""
        config = type(self.config).from_dict(self.config.to_dict())
        config.num_hidden_layers = depth or config.num_hidden_layers
        network, report = self._load(
            kind, config=config, dtype=dtype, use_safetensors=True, output_loading_info=True
        )
        if missing := sorted(name for name in report["missing_keys"] if "pooler" not in name):
            raise ModelError(f"{self.name} lacks weights that this needs, such as {missing[0]}.")
        return network.to(device()).eval()

    def _load(self, kind: Any, **options: Any) -> Any:
        try:
            return kind.from_pretrained(self.folder, trust_remote_code=False, **options)
        except Exception as error:  # transformers, tokenizers and safetensors share no error type.
            cause = str(error).strip().partition("\n")[0]
            raise ModelError(f"{self.name} could not be loaded: {cause}") from error


def find(name: str, revision: str | None = None) -> Checkpoint:
    """The model in a folder, if `name` is an absolute path, or else on the Hugging Face hub."""
    if Path(name).is_absolute():
        folder, digest = Path(name), hashlib.sha256()
        for path in sorted({path for pattern in FILES for path in folder.glob(pattern)}):
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        found = digest.hexdigest()[:40]
        if revision not in (None, found):
            raise ModelError(f"The files in {name} are no longer those of revision {revision}.")
    else:
        folder = _download(name, revision)
        found = folder.name
    checkpoint = Checkpoint(name, folder, found)
    # transformers unpickles any other file that the index names as weights.
    safe = {path.name for path in folder.glob("model*.safetensors")}
    shards = checkpoint.settings("model.safetensors.index.json").get("weight_map", {}).values()
    if not safe or not safe.issuperset(shards):
        raise ModelError(
            f"{name} has no weights in a model.safetensors file. Other formats are not loaded, "
            "because they can run code."
        )
    return checkpoint


def _download(name: str, revision: str | None) -> Path:
    try:
        with huggingface_hub.utils.disable_progress_bars():
            return Path(
                huggingface_hub.snapshot_download(name, revision=revision, allow_patterns=[*FILES])
            )
    except (OSError, ValueError) as error:
        raise ModelError(
            f"The model {name} could not be fetched from the Hugging Face hub. "
            "Check its name and this computer's connection."
        ) from error


def device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


def has_bfloat16() -> bool:
    """Whether the hardware computes in bfloat16. Emulating it is slower than float32."""
    if torch.cuda.is_available():
        return torch.cuda.is_bf16_supported(including_emulation=False)
    features = torch.cpu.get_capabilities()
    return any(features.get(name) for name in ("avx512_bf16", "amx_bf16"))


def precision(wanted: str) -> str:
    """The number format that a recipe's `precision` means on this computer."""
    if wanted != "auto":
        return wanted
    return "bfloat16" if has_bfloat16() else "float32"
