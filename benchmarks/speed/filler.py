"""Made-up photos' codes, mixed and perturbed from real photos', so that cells fill in a lifelike way."""

import io
from collections.abc import Iterator

import numpy as np
from PIL import Image

from core.analysers.embedding import records as embedding_records
from core.analysers.embedding.attributes import AttributeEncoder
from core.analysers.embedding.patches import PatchEncoder
from core.analysers.keypoints import records as keypoint_records
from core.analysers.keypoints.fisher import FisherEncoder
from core.analysers.keypoints.keypoint_codes import KeypointEncoder
from core.analysers.regions import REGIONS
from core.analysers.regions.records import STRENGTHS
from core.storage.snapshot import Snapshot
from core.vectors.normalise import unit

SECOND_SHOTS = 0.2  # The share of photos that have the subject of the one before.

# The shares of a made-up photo that come from one real photo, from another, and from all of them.
_SHARES = (0.4, 0.2, 0.4)
_VARIANTS = 6  # How many variants are made of each real patch and keypoint.
_OWN = 0.9  # A variant's correlation with its source. The rest is another patch or keypoint.
_STRANGERS = 20_000
_THUMBNAILS = 5000
_GAUSSIANS = 64


def _batches(count: int) -> Iterator[slice]:
    return (slice(start, start + 2000) for start in range(0, count, 2000))


class Filler:
    def __init__(self, snapshot: Snapshot, rows: np.ndarray, seed: int) -> None:
        """`rows` are the real photos."""
        self._random = random = np.random.default_rng(seed)
        self._strongest = snapshot.embedding_codes.fine("strongest", rows)
        self._fishers, self._looks = (
            snapshot.keypoint_codes.fine(field, rows) for field in ("fine_fisher", "look")
        )
        self._regions = snapshot.codes(REGIONS).records(rows)
        embeddings = snapshot.embeddings(rows)
        self._mean = embeddings.mean(axis=0)
        real = embeddings - self._mean
        strangers = random.standard_normal((_STRANGERS, len(real)), np.float32) @ real / len(real) ** 0.5
        self._subjects = np.concatenate([real, strangers, [self._mean]])
        self._concept_scores = self._subjects @ AttributeEncoder.shipped().concepts.T

        patches = snapshot.embedding_codes.fine("patches", rows).reshape(-1, embedding_records.PATCH_BYTES)
        self._vary_patches(snapshot.embedding_codes.fine("patch_cells", rows).ravel(), patches)
        stored = [keypoint_records.stored_keypoints(snapshot.keypoint_codes.whole(row)) for row in rows]
        self._vary_keypoints(np.concatenate([codes for *_, codes in stored]))
        geometry = [
            geometry for _, geometry, _ in stored if len(geometry) == keypoint_records.STORED_KEYPOINTS
        ]
        self._geometry = np.stack(geometry)
        self._thumbnails = self._collages([snapshot.thumbnail(row) for row in rows])

    def quick(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """The embedding's records and the regions'."""
        random, encoder, photos = self._random, AttributeEncoder.shipped(), len(self._strongest)
        one, other = random.integers(photos, size=(2, count))
        stranger = photos + random.integers(_STRANGERS, size=count)
        repeats = np.flatnonzero(random.random(count - 1) < SECOND_SHOTS)
        one[repeats + 1], stranger[repeats + 1] = one[repeats], stranger[repeats]
        embeddings, scores = (
            sum(share**0.5 * table[row] for share, row in zip(_SHARES, (one, other, stranger), strict=True))
            + table[-1]
            for table in (self._subjects, self._concept_scores)
        )
        lengths = np.linalg.norm(embeddings, axis=1)
        made = np.zeros(count, embedding_records.EMBEDDING_RECORD)
        made["embedding"] = encoder.packed(embeddings / lengths[:, None])
        made["level"] = encoder.level(scores) / lengths
        made["strongest"] = np.hstack([self._strongest[one, :3], self._strongest[other, :2]])

        places = np.arange(embedding_records.PATCHES)
        split = random.integers(embedding_records.PATCHES, size=(count, 1))
        sources = np.where(places < split, one[:, None], other[:, None]) * embedding_records.PATCHES + places
        made["patch_cells"], made["patches"] = self._variants_of(
            sources, self._patch_cells, self._patch_codes
        )
        return made, self._spliced_regions(one, other)

    def detail(self, count: int) -> np.ndarray:
        """Returns a row of bytes for each photo, with as many keypoints as a camera photo has."""
        random, fisher = self._random, FisherEncoder.shipped()
        made = np.zeros(count, keypoint_records.GLOBAL_RECORD)
        made["fine_fisher"] = self._spliced(self._fishers, count, _GAUSSIANS)
        made["look"] = self._spliced(self._looks, count, self._looks.shape[1])
        vectors = unit(fisher.fine_vectors(made["fine_fisher"]))
        made["fisher"] = keypoint_records.as_nibbles(fisher.quantiser.encode(fisher.reduction(vectors)))

        # Take the codes from two runs of real keypoints, and the geometry from a third photo.
        run = keypoint_records.STORED_KEYPOINTS // 2
        starts = random.integers(len(self._keypoint_cells) // _VARIANTS - run, size=(count, 2, 1))
        cells, codes = self._variants_of(
            (starts + np.arange(run)).ravel(), self._keypoint_cells, self._keypoint_codes
        )
        geometry = self._geometry[random.integers(len(self._geometry), size=count), : 2 * run]
        keypoints = keypoint_records.keypoint_records(cells, geometry.ravel(), codes)
        return np.hstack([part.view(np.uint8).reshape(count, -1) for part in (made, keypoints)])

    def thumbnails(self, count: int) -> list[bytes]:
        return [self._thumbnails[number] for number in self._random.integers(_THUMBNAILS, size=count)]

    def _spliced_regions(self, one: np.ndarray, other: np.ndarray) -> np.ndarray:
        """Every other region and attribute is a second photo's, and a quarter of the bytes a third's."""
        made, others = self._regions[one], self._regions[other]
        for field in ("codes", "gains", "lengths", "levels", "attributes"):
            made[field][:, 1::2] = others[field][:, 1::2]
        swapped = self._random.random(made["codes"].shape[-1]) < 0.25
        made["codes"][..., swapped] = self._random.permutation(made["codes"][..., swapped])
        # The swapped bytes weaken each region by about a quarter.
        strengths = made["attributes"] % STRENGTHS
        made["attributes"] -= strengths // 4
        return made

    def _vary_patches(self, cells: np.ndarray, codes: np.ndarray) -> None:
        """Makes the patches' variants. Each keeps its source's cell, so that cells fill realistically."""
        encoder = PatchEncoder.shipped()
        varied = [encoder.quantiser.encode(unit(mixed)) for mixed in self._mixed(encoder.decode(codes))]
        self._patch_cells, self._patch_codes = cells.repeat(_VARIANTS), np.concatenate(varied)

    def _vary_keypoints(self, codes: np.ndarray) -> None:
        encoder = KeypointEncoder.shipped()
        cells, varied = [], []
        for vectors in self._mixed(encoder.quantiser.decode(codes[: len(codes) // 2])):
            cells.append(encoder.vocabulary.cells(encoder.descriptors(vectors)))
            varied.append(encoder.quantiser.encode(vectors))
        self._keypoint_cells, self._keypoint_codes = np.concatenate(cells), np.concatenate(varied)

    def _mixed(self, vectors: np.ndarray) -> Iterator[np.ndarray]:
        """Each vector's variants, next to each other. They keep the vectors' mean and spread."""
        mean = vectors.mean(axis=0)
        sources = np.repeat(np.arange(len(vectors)), _VARIANTS)
        for batch in _batches(len(sources)):
            own = vectors[sources[batch]] - mean
            others = vectors[self._random.integers(len(vectors), size=len(own))] - mean
            yield mean + _OWN * own + (1 - _OWN**2) ** 0.5 * others

    def _variants_of(
        self, sources: np.ndarray, cells: np.ndarray, codes: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """A quarter of a code's bytes come from a second variant, so that hardly two are the same."""
        first, second = sources * _VARIANTS + self._random.integers(_VARIANTS, size=(2, *sources.shape))
        ours, theirs = codes.take(first, axis=0), codes.take(second, axis=0)
        swapped = (self._random.random((64, codes.shape[1])) < 0.25) * np.uint8(255)
        return cells.take(first), ours ^ (ours ^ theirs) & swapped.take((first + 7 * second) % 64, axis=0)

    def _spliced(self, codes: np.ndarray, count: int, runs: int) -> np.ndarray:
        random = self._random
        choices = [
            *random.integers(len(codes), size=(2, count, 1)),
            random.integers(len(codes), size=(count, runs)),
        ]
        sources = np.choose(random.choice(3, (count, runs), p=_SHARES), choices)
        return codes.reshape(len(codes), runs, -1)[sources, np.arange(runs)].reshape(count, -1)

    def _collages(self, real: list[bytes]) -> list[bytes]:
        """Makes thumbnails from pairs of real ones, with as many pixels and a third of the bytes."""
        halves = [Image.open(io.BytesIO(jpeg)).convert("RGB").resize((200, 300)) for jpeg in real]
        made = []
        for left, right in self._random.integers(len(halves), size=(_THUMBNAILS, 2)):
            file = io.BytesIO()
            Image.fromarray(np.hstack([halves[left], halves[right]])).save(
                file, "JPEG", quality=8, optimize=True
            )
            made.append(file.getvalue())
        return made
