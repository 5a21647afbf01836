"""The models that Lookalike uses. Every command imports this file, so it imports nothing heavy."""

from pathlib import Path

from core.models.declaration import Model, OnStep, Preparation, SourceFile
from core.models.faces import DETECTOR, RECOGNISER
from core.models.siglip.file_names import PREPARED_FILES, PREPARED_VERSION


def _prepare_siglip(source: Path, target: Path, on_step: OnStep) -> None:
    from core.models.siglip.prepare import prepare

    prepare(source, target, on_step)


def _prepare_faces(source: Path, target: Path, on_step: OnStep) -> None:
    from core.models.faces.prepare import prepare

    for file, name in zip(FACE_MODELS.sources, FACE_MODELS.prepared_files, strict=True):
        prepare(source / file.name, target / name)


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

# The two are no use apart, so the store treats them as one. Their checksums pin them.
FACE_MODELS = Model(
    name="faces",
    prepared_version="yunet-sface-1",
    repository="opencv/face_recognition_sface",
    revision="main",
    sources=(
        SourceFile(
            "face_detection_yunet_2023mar_int8bq.onnx",
            122_489,
            "49f000ec501fef24739071fc7e68267d32209045b6822c0c72dce1da25726f10",
            repository="opencv/face_detection_yunet",
        ),
        SourceFile(
            "face_recognition_sface_2021dec_int8bq.onnx",
            10_667_852,
            "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
        ),
    ),
    preparation=Preparation(_prepare_faces, (DETECTOR, RECOGNISER), size=45_000_000),
    optional=True,
)

MODELS = (SIGLIP, FACE_MODELS)
