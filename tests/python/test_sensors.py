import numpy as np
import pytest
import stillframe as sf
from numpy.testing import assert_allclose, assert_array_equal
from support import CORNERS, TRIANGLES, add_eye, refused, square, turn_about_z

CHANNELS = ["color", "depth", "normals", "objects", "labels", "flow"]


def unproject(images):
    """The world position of each pixel, for a stack of cameras."""
    v, u = np.indices(images["depth"].shape[1:3])
    rays = np.einsum("nij,jhw->nhwi", np.linalg.inv(images["intrinsics"]), [u, v, np.ones_like(u)])
    pose = images["pose"]
    points = np.einsum("nij,nhwj->nhwi", pose[:, :3, :3], rays * images["depth"])
    return points + pose[:, None, None, :3, 3]


def test_unprojected_depth_lands_on_the_floor_and_the_wall_of_a_z_up_world(scene, renderer):
    scene.spawn(square(), scale=50, position=(0, 0, 0.25), label=1)
    scene.spawn(square(), scale=50, position=(0, 3, 0), rotation=sf.Z_UP, label=2)
    first, second = sf.look_at([(1, -4, 2), (-2, -3, 3)], (0, 3, 0.25), up=(0, 0, 1))
    add_eye(scene, transform=first, fx=50, fy=35, cx=20.25, cy=18)
    scene.add_camera(transform=second, width=48, height=32, vertical_fov=0.7)

    images = renderer.render(scene, channels=["depth", "labels", "normals"])

    points, labels = unproject(images), images["labels"][..., 0]
    assert all(set(np.unique(picture)) == {1, 2} for picture in labels)
    assert_allclose(points[labels == 1][:, 2], 0.25, atol=2e-3)
    assert_allclose(points[labels == 2][:, 1], 3, atol=2e-3)
    assert np.abs(images["normals"][labels == 1] - (0, 0, 1)).max() < 0.01
    assert np.abs(images["normals"][labels == 2] - (0, -1, 0)).max() < 0.01


def test_a_point_is_seen_where_opencv_projects_it(scene, renderer):
    pose = np.array([(0, 1, 0, 7), (1, 0, 0, 8), (0, 0, -1, 9), (0, 0, 0, 1)], float)
    camera = add_eye(scene, opencv_pose=pose, fx=50, fy=25, cx=20, cy=10)
    dot = scene.spawn(square(), scale=0.02, position=(pose @ (1, 2, 5, 1))[:3])

    images = renderer.render(scene, camera, channels="objects")

    assert np.argwhere(images["objects"] == dot).tolist() == [[25 * 2 / 5 + 10, 50 / 5 + 20, 0]]
    assert_allclose(images["intrinsics"], [(50, 0, 20), (0, 25, 10), (0, 0, 1)], atol=1e-4)
    assert_allclose(images["pose"], pose, atol=1e-6)


def test_flow_warps_one_frame_onto_the_next(scene, renderer):
    noise = np.random.default_rng(1).integers(256, size=(4, 4, 3), dtype=np.uint8)
    card = scene.spawn(square(base_color_texture=sf.Texture(noise)), position=(0, 0, -5), scale=2)
    camera = add_eye(scene, width=192, height=128, fx=160, fy=160, cx=95.5, cy=63.5)
    first = renderer.render(scene.snapshot(1.5), camera, channels=CHANNELS)
    scene.set_transform(card, position=(0.4, 0.2, -4.5), rotation=turn_about_z(0.3))
    scene.set_transform(camera, position=(-0.2, 0.1, 0))
    second = renderer.render(scene, camera, channels=CHANNELS)

    assert not first["flow"].any()
    assert np.isnan(first["flow_since"])
    assert second["flow_since"] == 1.5
    v, u = np.nonzero(second["objects"][..., 0] == card)
    was_u, was_v = np.rint(np.column_stack([u, v]) - second["flow"][v, u]).astype(int).T
    now = second["color"][v, u].astype(int)
    warped = first["color"][was_v.clip(0, 127), was_u.clip(0, 191)]
    assert np.abs(now - warped).mean() < 2
    assert np.abs(now - first["color"][v, u]).mean() > 20


def test_flow_is_exact_for_what_comes_into_view_and_zero_after_a_teleport(scene, renderer):
    card = scene.spawn(square(), position=(-10, 0, -5))
    camera = add_eye(scene)
    renderer.render(scene, channels="flow")

    scene.set_transform(card, position=(0, 0.5, -5))
    assert_allclose(renderer.render(scene, camera, channels="flow")["flow"][12, 24], (80, -4), 1e-3)
    scene.teleport(card, position=(0.5, 0.5, -5))
    assert_allclose(renderer.render(scene, channels="flow")["flow"], 0, atol=1e-3)


def test_flow_is_since_a_picture_of_colour_alone_even_for_what_comes_into_view(scene, renderer):
    card = scene.spawn(square(), position=(-20, 0, -5))
    camera = add_eye(scene)
    renderer.render(scene, channels="flow")
    scene.set_transform(card, position=(-10, 0, -5))
    renderer.render(scene, channels="color")

    scene.set_transform(card, position=(0, 0.5, -5))
    assert_allclose(renderer.render(scene, camera, channels="flow")["flow"][12, 24], (80, -4), 1e-3)


def test_flow_follows_a_new_model_with_the_same_triangles_and_is_nan_for_another(scene, renderer):
    card = scene.spawn(square(), position=(0, 0, -5))
    camera = add_eye(scene)
    renderer.render(scene, channels="flow")

    scene.set_model(card, sf.Model(sf.Mesh(np.add(CORNERS, (0, 0.125, 0)), TRIANGLES)))
    scene.set_transform(card, position=(0.25, 0, -5))
    assert_allclose(renderer.render(scene, camera, channels="flow")["flow"][16, 24], (2, -1), 1e-3)

    scene.set_model(card, sf.Model(sf.Mesh(CORNERS, [(1, 2, 3), (1, 3, 0)])))
    images = renderer.render(scene, camera, channels=["flow", "objects"])
    assert np.isnan(images["flow"][16, 24]).all()
    assert_array_equal(np.isnan(images["flow"][..., :1]), images["objects"] == card)


def test_uint8_colours_are_srgb(scene, renderer):
    orange = np.uint8([200, 100, 50])
    painted = sf.Model(sf.Mesh(CORNERS, TRIANGLES, colors=[orange] * 4))
    scene.spawn(painted, position=(-2, 0, -5))
    scene.spawn(square(base_color=orange), position=(0, 0, -5))
    scene.set_tint(scene.spawn(square(), position=(2, 0, -5)), orange)
    row = renderer.render(scene, add_eye(scene))["color"][16]
    assert_allclose(row[[8, 24, 40], :3].astype(int), [orange] * 3, atol=1)
    with pytest.raises(ValueError, match="give uint8"):
        sf.Mesh(CORNERS, TRIANGLES, colors=[(200, 100, 50)] * 4)


def test_stacks_own_their_memory_and_mark_empty_pixels(scene, renderer):
    card = scene.spawn(square(base_color=(1, 0, 0)), position=(0, 0, -5), label=2**32 - 1)
    cameras = [add_eye(scene, position=(0, 0, z)) for z in range(3)]

    images = renderer.render(scene, cameras[::-1], channels=CHANNELS)
    scene.destroy(card)
    renderer.render(scene, channels=CHANNELS)

    assert {name: (array.shape, array.dtype) for name, array in images.items()} == {
        "color": ((3, 32, 48, 4), np.uint8),
        "depth": ((3, 32, 48, 1), np.float32),
        "normals": ((3, 32, 48, 3), np.float32),
        "objects": ((3, 32, 48, 1), np.int64),
        "labels": ((3, 32, 48, 1), np.uint32),
        "flow": ((3, 32, 48, 2), np.float32),
        "intrinsics": ((3, 3, 3), np.float64),
        "pose": ((3, 4, 4), np.float64),
        "flow_since": ((3,), np.float64),
    }
    assert all(array.flags.owndata and array.flags.carray for array in images.values())
    assert_allclose(images["depth"][:, 16, 24, 0], (7, 6, 5), 1e-5)
    for name, middle, corner in [
        ("color", [255, 0, 0, 255], [0, 0, 0, 255]),
        ("objects", [card], [-1]),
        ("labels", [2**32 - 1], [0]),
    ]:
        assert images[name][:, 16, 24].tolist() == [middle] * 3
        assert images[name][:, 0, 0].tolist() == [corner] * 3
    assert np.isposinf(images["depth"][:, 0, 0]).all()


def test_many_scenes_are_stacked_in_order(renderer):
    scenes, near_cameras = [sf.Scene() for _ in range(3)], []
    for depth, scene in enumerate(scenes, 3):
        scene.spawn(square(), position=(0, 0, -depth))
        near_cameras.append(add_eye(scene))
        add_eye(scene, position=(0, 0, 10))

    def depths(*arguments):
        return renderer.render(*arguments, channels="depth")["depth"][:, 16, 24, 0]

    assert_allclose(depths(scenes), (3, 13, 4, 14, 5, 15), 1e-5)
    assert_allclose(depths(scenes, near_cameras), (3, 4, 5), 1e-5)
    assert_allclose(depths([scenes[2].snapshot(), scenes[0]], [[], None]), (3, 13), 1e-5)
    assert_allclose(depths(scenes[0], [near_cameras[0]] * 2), (3, 3), 1e-5)
    with pytest.raises(ValueError, match="each of the 3 scenes"):
        depths(scenes, near_cameras[0])


def test_a_snapshot_is_sealed(scene, renderer):
    scene.spawn(square(), position=(0, 0, -5))
    camera = add_eye(scene)
    add_eye(scene, enabled=False)
    before = renderer.render(scene)["color"]
    snapshot = scene.snapshot(2.5)
    scene.clear()

    assert (snapshot.time, snapshot.cameras.tolist()) == (2.5, [camera])
    assert before[..., :3].any()
    assert_array_equal(renderer.render(snapshot)["color"], before)


def test_a_refused_batch_leaves_nothing_for_the_next(scene, renderer):
    with pytest.raises(ValueError, match="no camera"):
        renderer.render(scene)
    camera, wide, gone = add_eye(scene), add_eye(scene, width=64), add_eye(scene)
    scene.destroy(gone)
    with pytest.raises(ValueError, match="48x32 and 64x32"):
        renderer.render(scene)
    for no_camera in gone, -1, scene.spawn(square()), add_eye(scene, enabled=False):
        with refused(sf.ErrorCode.STALE_HANDLE):
            renderer.render([scene, scene], [camera, no_camera])
    with pytest.raises(ValueError, match=r"no channel 'rgb'.*'color'"):
        renderer.render(scene, camera, channels=["rgb"])

    assert renderer.render(scene, [wide])["color"].shape == (1, 32, 64, 4)


def test_a_camera_keeps_what_is_left_out(scene, renderer):
    scene.spawn(square(), position=(0, 0, -5))
    camera = add_eye(scene, far=4)
    scene.set_camera(camera, fx=20, background="transparent")
    images = renderer.render(scene, camera)
    assert_allclose(images["intrinsics"], [(20, 0, 23.5), (0, 40, 15.5), (0, 0, 1)], atol=1e-4)
    assert not images["color"][..., 3].any()

    scene.set_camera(camera, orthographic_height=8, far=10)
    assert np.count_nonzero(renderer.render(scene, camera)["color"][..., 3]) == 8 * 8
    with pytest.raises(TypeError, match="together"):
        scene.set_camera(camera, fx=20)
    with pytest.raises(TypeError, match="just one"):
        add_eye(scene, vertical_fov=1)


def test_near_and_far_outlast_a_change_of_lens(scene, renderer):
    scene.spawn(square(), position=(0, 0, -1))
    scene.spawn(square(), position=(0, 0, -5))
    camera = add_eye(scene, near=2, far=4)
    pinhole = {"fx": 40, "fy": 40, "cx": 23.5, "cy": 15.5}
    for lens in {"vertical_fov": 1}, pinhole, {"orthographic_height": 8}, pinhole:
        scene.set_camera(camera, **lens)
        assert np.isposinf(renderer.render(scene, camera, channels="depth")["depth"]).all()
    scene.set_camera(camera, far=6)
    assert_allclose(renderer.render(scene, camera, channels="depth")["depth"][16, 24], 5, 1e-5)


def test_rays_agree_with_depth(scene, renderer):
    card = scene.spawn(square(), transform=sf.look_at((0, 0, -5), (2, 1, -10)), label=9)
    add_eye(scene)
    images = renderer.render(scene, channels=["depth", "objects", "labels", "normals"])
    v, u = np.indices((32, 48))
    directions = np.stack([(u - 23.5) / 40, (15.5 - v) / 40, -np.ones(u.shape)], axis=-1)

    hits = scene.cast_rays((0, 0, 0), directions)

    hit = hits["object"] == card
    assert 150 < hit.sum() < 256
    assert_array_equal(hits["object"], images["objects"][0, ..., 0])
    assert_array_equal(hits["label"], images["labels"][0, ..., 0])
    assert_allclose(hits["normal"], images["normals"][0], atol=0.01)
    assert_allclose(-hits["position"][hit][:, 2], images["depth"][0, ..., 0][hit], 1e-3)
    assert_allclose(hits["distance"][hit], np.linalg.norm(hits["position"][hit], axis=-1), 1e-6)
    assert np.isposinf(hits["distance"][~hit]).all()
    assert set(hits["triangle"].flat) == {-1, 0, 1}
    for limit in [{"length": 3}, {"layers": 2}, {"ignore": card}]:
        assert scene.cast_rays((0, 0, 0), (0, 0, -1), **limit)["object"] == -1
    assert scene.overlapping((0, 0, -4), 1.5).tolist() == [card]
    assert scene.overlapping((0, 0, -4), 0.5).tolist() == []
