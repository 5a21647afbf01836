import dataclasses

import cv2
import numpy as np
import pytest
from PIL import Image
from scipy.stats import multivariate_normal

from core.analysers.keypoints.detection import Keypoints, detect, working_pixels
from core.analysers.keypoints.fisher import FisherEncoder
from core.analysers.keypoints.global_descriptors import colour_gist, phog
from core.analysers.keypoints.keypoint_codes import KeypointEncoder, frames_of, pack_geometry, unpack_geometry
from core.analysers.keypoints.local_descriptors import DESCRIPTORS, surf
from core.analysers.keypoints.records import GLOBAL_RECORD, keypoint_records, stored_keypoints
from core.vectors.codebooks import squared_distances


@pytest.fixture(scope="module")
def keypoints(photo_of):
    return detect(working_pixels(Image.open(photo_of["astronaut"])), 300)


def share_nearest_to_itself(ours, theirs):
    return (squared_distances(ours, theirs).argmin(axis=1) == np.arange(len(ours))).mean()


@pytest.mark.parametrize(("name", "length"), [("surf", 64), ("shape", 36), ("colour", 48)])
def test_a_descriptor_turns_with_the_picture(keypoints, name, length):
    x, y = keypoints.points.T
    turned = dataclasses.replace(
        keypoints,
        pixels=np.ascontiguousarray(np.rot90(keypoints.pixels)),
        points=np.column_stack([y, keypoints.pixels.shape[1] - 1 - x]),
        angles=keypoints.angles - np.pi / 2,
    )
    described = DESCRIPTORS[name](keypoints)
    assert described.shape == (300, length)
    assert share_nearest_to_itself(described, DESCRIPTORS[name](turned)) > 0.7


def test_surf_equals_its_formula():
    grey = np.random.default_rng(0).integers(0, 256, (41, 41), np.uint8)
    one = Keypoints(
        np.dstack([grey] * 3), np.array([[20.0, 20]]), np.array([2.0]), np.zeros(1), np.zeros((1, 128))
    )
    expected = np.zeros((4, 4, 4))
    for row, column in np.ndindex(20, 20):
        (a, b), (c, d) = grey[10 + row : 12 + row, 10 + column : 12 + column].astype(float)
        weight = np.exp(-((row - 9.5) ** 2 + (column - 9.5) ** 2) / (2 * 3.3**2))
        dx, dy = weight * (b + d - a - c), weight * (c + d - a - b)
        expected[row // 5, column // 5] += dx, dy, abs(dx), abs(dy)
    assert surf(one)[0] == pytest.approx(expected.ravel() / np.linalg.norm(expected), abs=1e-4)


def test_mirrored_keypoints_are_those_of_the_mirrored_picture(keypoints):
    mirrored = keypoints.mirrored()
    detected = detect(mirrored.pixels, 600)
    nearest = squared_distances(mirrored.sift, detected.sift).argmin(axis=1)
    turn = np.angle(np.exp(1j * (mirrored.angles - detected.angles[nearest])))
    same = (np.linalg.norm(mirrored.points - detected.points[nearest], axis=1) < 2) & (np.abs(turn) < 0.2)
    assert same.mean() > 0.7


def test_descriptors_are_nearly_those_of_opencvs_doubled_pyramid(keypoints):
    sift = cv2.SIFT.create(contrastThreshold=0.012, edgeThreshold=14, enable_precise_upscale=True)
    found, histograms = sift.detectAndCompute(cv2.cvtColor(keypoints.pixels, cv2.COLOR_RGB2GRAY), None)
    frames = np.array([(*point.pt, np.radians(point.angle)) for point in found])
    same = squared_distances(np.column_stack([keypoints.points, keypoints.angles]), frames).argmin(axis=1)
    cosines = (keypoints.sift * np.sqrt(histograms / histograms.sum(axis=1, keepdims=True))[same]).sum(axis=1)
    assert cosines.mean() > 0.995
    assert cosines.min() > 0.9


@pytest.mark.parametrize("size", [(640, 480), (1160, 870), (2000, 3000), (9000, 300)])
def test_working_pixels_are_nearly_pillows_bicubic_resize(photo_of, size):
    image = Image.open(photo_of["astronaut"]).resize(size, Image.Resampling.NEAREST)
    pixels = working_pixels(image)
    assert np.abs(pixels - np.asarray(image.resize(pixels.shape[1::-1]), float)).mean() < 1


def test_the_fisher_vector_equals_its_formula(keypoints):
    mixture = FisherEncoder.shipped().mixture
    x = mixture.projection(keypoints.sift).astype(float)
    gaussians = list(zip(mixture.weights, mixture.means, mixture.variances, strict=True))
    shares = np.array(
        [w * multivariate_normal(mean, np.diag(variance)).pdf(x) for w, mean, variance in gaussians]
    )
    shares /= shares.sum(axis=0)
    gradient = np.ravel(
        [s @ (x - mean) / np.sqrt(v * w) for s, (w, mean, v) in zip(shares, gaussians, strict=True)]
    )
    powered = np.sign(gradient) * np.abs(gradient) ** 0.5
    assert mixture(keypoints.sift) @ powered / np.linalg.norm(powered) > 0.9999


def test_the_fine_fisher_code_keeps_three_quarters_of_a_product(keypoints):
    encoder = FisherEncoder.shipped()
    whole, half = encoder.vector(keypoints.sift), encoder.vector(keypoints.sift[::2])
    [product] = encoder.products(half, encoder.fine_code(whole)[None])
    assert product == pytest.approx(0.75 * half @ whole, rel=0.1)


def test_a_keypoint_survives_storage(keypoints):
    encoder, frames = KeypointEncoder.shipped(), frames_of(keypoints)
    vectors = encoder.vectors(keypoints)
    cells, codes = encoder.vocabulary.cells(encoder.descriptors(vectors)), encoder.quantiser.encode(vectors)
    stored = (
        bytes(GLOBAL_RECORD.itemsize) + keypoint_records(cells, pack_geometry(frames, 1), codes).tobytes()
    )
    read_cells, geometry, read_codes = stored_keypoints(stored)
    read = unpack_geometry(geometry, 1)
    assert np.array_equal(read_cells, cells) and np.array_equal(read_codes, codes)
    assert np.abs(read.places - frames.places).max() < 0.002
    assert np.abs(np.log(read.axes / frames.axes)).max() < 0.13


def test_gist_and_phog_tell_the_direction_of_stripes():
    upright = np.dstack([np.tile(np.repeat(np.uint8([30, 220]), 8), (128, 8))] * 3)
    lying = np.ascontiguousarray(upright.swapaxes(0, 1))
    assert [phog(pixels, 180)[:20].argmax() for pixels in (upright, lying)] == [0, 10]
    assert np.flatnonzero(phog(upright, 360)[:40]).tolist() == [0, 20]
    finest = [colour_gist(pixels).reshape(3, 20, 16)[:, :8].sum(axis=(0, 2)) for pixels in (upright, lying)]
    assert [energy.argmax() for energy in finest] == [0, 4]
