"""The models that Lookalike uses. Every command imports this file, so it imports nothing heavy."""

from pathlib import Path

from core.models.declaration import Model, OnStep, Preparation, SourceFile
from core.models.siglip.file_names import PREPARED_FILES, PREPARED_VERSION


def _prepare_siglip(source: Path, target: Path, on_step: OnStep) -> None:
    from core.models.siglip.prepare import prepare

    prepare(source, target, on_step)


SIGLIP = Model(
    name="siglip2",
    prepared_version=PREPARED_VERSION,
    repository="google/siglip2-base-patch16-224",
    revision="75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    sources=(
        SourceFile(
            "tokenizer.model", 4_241_003, "61a7b147390c64585d6c3543dd6fc636906c9af3865a5548f27f31aee1d4c8e2"
        ),
        SourceFile(
            "model.safetensors",
            1_500_800_904,
            "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b",
        ),
    ),
    preparation=Preparation(_prepare_siglip, PREPARED_FILES, size=500_000_000),
)

MODELS = (SIGLIP,)
