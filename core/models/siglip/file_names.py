"""The names of SigLIP 2's prepared files."""

PREPARED_VERSION = "siglip2-base-1"

# A recipe is a way to multiply the stored 8-bit weights. The quickest is first; all share one weights file.
RECIPES = ("signed", "unsigned", "float")
PARTS = ("patches", "image", "text")

WEIGHTS = "weights.bin"
TOKEN_TABLE = "tokens.npy"
TEXT_ENDS = "text-ends.npy"
TOKENIZER = "tokenizer.model"


def graph_file(part: str, recipe: str) -> str:
    return f"{part}-{recipe}.onnx"


def token_outputs_file(recipe: str) -> str:
    """It is in resources/, so it also serves a model that an earlier release prepared."""
    return f"token-outputs-{recipe}.onnx"


PREPARED_FILES = (
    WEIGHTS,
    TOKEN_TABLE,
    TEXT_ENDS,
    TOKENIZER,
    *(graph_file(p, r) for p in PARTS for r in RECIPES),
)
