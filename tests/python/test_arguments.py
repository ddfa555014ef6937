import os
import pickle

import numpy as np
import pytest
import stillframe as sf
from numpy.testing import assert_allclose, assert_array_equal
from support import CORNERS, add_eye, refused, square


def misaligned(array):
    return np.frombuffer(b"x" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


LAYOUTS = {
    "packed": lambda array: array,
    "column-major": np.asfortranarray,
    "backward": lambda array: array[::-1].copy()[::-1],
    "sliced": lambda array: np.repeat(array, 2, axis=-1)[..., ::2],
    "misaligned": misaligned,
    "lists": np.ndarray.tolist,
}


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64, np.longdouble, ">f4"])
@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_a_batch_may_have_any_stride_and_float_type(scene, layout, dtype):
    cards = scene.spawn_many(square(), 6).reshape(2, 3)
    positions = np.arange(18.0).reshape(2, 3, 3)
    matrices = sf.look_at(positions + 1, (0, -1, 0))

    scene.set_transform(layout(cards), layout(matrices.astype(dtype)))
    assert_allclose(scene.world_transform(cards), matrices, atol=2e-3)
    scene.set_transform(layout(cards), position=layout(positions.astype(dtype)))
    assert_array_equal(scene.world_transform(cards)[..., :3, 3], positions)


def test_an_empty_batch_does_nothing(scene):
    assert scene.spawn_many(square(), 0).shape == (0,)
    scene.set_transform([], position=np.empty((0, 3)))
    scene.destroy([])
    assert scene.world_transform([]).shape == (0, 4, 4)
    assert scene.cast_rays(np.empty((0, 3)), (0, 0, 1))["position"].shape == (0, 3)


SHEARED = np.eye(4) + np.diag([0.5, 0, 0], 1)
TRANSPOSED = sf.look_at((1, 2, 3), (0, 0, 0)).T


@pytest.mark.parametrize(
    ("keywords", "error", "message"),
    [
        (
            {"position": np.ones((3, 3))},
            ValueError,
            r"position .* \(2, 3\) or \(3,\), not \(3, 3\)",
        ),
        ({"position": 1}, ValueError, r"not \(\)"),
        ({"position": None}, TypeError, "position must be a number or an array, not NoneType"),
        ({"position": "up"}, TypeError, "not str"),
        ({"position": [1j, 0, 0]}, TypeError, "position"),
        ({"position": [(1, 1, 1), (0, np.nan, 0)]}, sf.Error, "object 1: .*NaN"),
        ({"position": (1, 1, 1), "rotation": (0, 0, 0, 0)}, sf.Error, "quaternion"),
        ({"position": (1, 1, 1), "rotaton": 1}, TypeError, "'rotaton'; this call takes .*rotation"),
        ({"transform": SHEARED}, ValueError, "shear"),
        ({"transform": TRANSPOSED}, ValueError, "last row"),
        ({"transform": np.diag([np.nan, 1, 1, 1])}, sf.Error, "finite"),
        ({"transform": np.eye(4), "opencv_pose": np.eye(4)}, TypeError, "not both"),
    ],
)
def test_a_bad_move_names_its_cause_and_changes_nothing(scene, keywords, error, message):
    cards = scene.spawn_many(square(), 2)
    for move in scene.set_transform, scene.teleport:
        with pytest.raises(error, match=message):
            move(cards, **keywords)
    assert_array_equal(scene.world_transform(cards), [np.eye(4)] * 2)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda scene: scene.spawn(None), TypeError, "Model"),
        (lambda scene: scene.spawn(square(), label=-1), ValueError, "label must be from 0 to"),
        (lambda scene: scene.spawn(square(), label=1.5), TypeError, "label must be int"),
        (lambda scene: scene.add_camera(width=0), sf.Error, "one pixel"),
        (lambda scene: scene.add_camera(shading="flat"), ValueError, "one of 'lit', "),
        (lambda scene: scene.add_light(casts_shadows="no"), TypeError, "must be bool"),
        (lambda scene: scene.destroy(np.array([True])), TypeError, "must be int, not bool"),
        (lambda scene: scene.destroy(2**70), TypeError, "objects"),
        (lambda scene: scene.set_sky(environment=1), TypeError, "an Environment"),
        (lambda _: sf.Mesh(CORNERS, [(0, 1, 4)]), sf.Error, "4"),
        (lambda _: sf.Mesh(CORNERS, [0, 1, 2]), ValueError, "triangles"),
        (lambda _: sf.Mesh(CORNERS[:3], np.empty((0, 3), int)), ValueError, "empty"),
        (lambda _: sf.Mesh(CORNERS[:3], normals=CORNERS), sf.Error, "normals"),
        (lambda _: sf.Texture(np.zeros((2, 2, 3))), TypeError, "uint8, not float64"),
        (lambda _: sf.Texture(np.zeros((2, 2), np.uint8)), ValueError, "3 or 4"),
        (lambda _: sf.Texture(np.zeros((0, 2, 3), np.uint8)), sf.Error, "one pixel"),
        (lambda _: sf.Environment(np.zeros((2, 4, 4))), ValueError, "radiance"),
        (lambda _: sf.look_at((1, 2, 3), [(0, 0, 0), (1, 2, 3)]), sf.Error, "differ"),
        (lambda _: sf.look_at((0, 0, np.nan), (0, 0, 0)), sf.Error, "finite"),
        (lambda scene: scene.spawn_many(square(), 3, scale=[1, 2, 3]), ValueError, "ambiguous"),
        (lambda _: sf.Model(None), TypeError, "Mesh"),
        (lambda _: sf.Renderer(device="no such device"), sf.Error, "no such device"),
    ],
)
def test_a_bad_argument_is_refused_by_name(scene, call, error, message):
    with pytest.raises(error, match=message):
        call(scene)
    assert len(scene) == 0


@pytest.mark.parametrize(
    "call",
    [
        lambda scene, both: scene.set_transform(both, position=(0, 0, 9)),
        lambda scene, both: scene.teleport(both, position=(0, 0, 9)),
        lambda scene, both: scene.set_settings(both, label=2),
        lambda scene, both: scene.set_visible(both, False),
        lambda scene, both: scene.set_tint(both, (1, 0, 0)),
        lambda scene, both: scene.set_animation(both, None),
        lambda scene, both: scene.world_transform(both),
        lambda scene, both: scene.destroy(both),
        lambda scene, both: scene.set_parent(both[1], both[0]),
        lambda scene, both: scene.set_material(both[1], sf.Material()),
        lambda scene, both: scene.set_camera(both[1], width=9),
        lambda scene, both: scene.set_light(both[1], intensity=9),
        lambda scene, both: scene.joints(both[1]),
    ],
)
def test_a_stale_handle_refuses_the_whole_call(scene, call):
    kept, gone = scene.spawn_many(square(), 2, label=1)
    scene.destroy(gone)
    add_eye(scene)  # It takes the slot.
    for stale in gone, -1, -12345, 2**62:
        with refused(sf.ErrorCode.STALE_HANDLE):
            call(scene, [kept, stale])
    hit = scene.cast_rays((0.5, 0, 5), (0, 0, -1))
    assert (hit["object"], hit["label"], hit["distance"]) == (kept, 1, 5)


def test_an_error_keeps_its_code_on_the_way_to_another_process(tmp_path):
    with pytest.raises(sf.Error, match="missing") as caught:
        sf.load(tmp_path / os.fsdecode(b"missing\xff.glb"))

    copy = pickle.loads(pickle.dumps(caught.value))
    assert (type(copy), copy.code, str(copy)) == (sf.Error, sf.ErrorCode.IO, str(caught.value))


@pytest.mark.parametrize("dtype", [np.int32, np.uint32, np.int16])
def test_a_narrowed_handle_is_refused(scene, dtype):
    cards = scene.spawn_many(square(), 3)
    for card in cards.astype(dtype):
        with refused(sf.ErrorCode.STALE_HANDLE):
            scene.set_transform(card, position=(1, 0, 0))
    assert_array_equal(scene.world_transform(cards), [np.eye(4)] * 3)


def test_a_column_of_scales_has_one_for_each_object(scene):
    cards = scene.spawn_many(square(), 3, scale=[[1], [2], [3]])
    assert_allclose(scene.world_transform(cards), [np.diag([k, k, k, 1]) for k in (1, 2, 3)])
    scene.set_transform(cards[:2], scale=[1, 2, 3])
    assert_allclose(scene.world_transform(cards[:2]), [np.diag([1, 2, 3, 1])] * 2)
