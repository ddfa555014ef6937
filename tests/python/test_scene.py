import json

import numpy as np
import pytest
import stillframe as sf
from numpy.testing import assert_allclose
from support import CORNERS, TRIANGLES, add_eye, refused, square, turn_about_z, write_robot


def middle(renderer, scene, channel="color"):
    return renderer.render(scene, channels=channel)[channel][0, 16, 24].tolist()


def test_a_move_keeps_the_parts_that_are_left_out(scene):
    card = scene.spawn(square(), scale=(2, 3, 4), rotation=turn_about_z(np.pi / 2))
    scene.set_transform(card, position=(1e9 + 0.125, 6, 7))

    expected = [(0, -3, 0, 1e9 + 0.125), (2, 0, 0, 6), (0, 0, 4, 7), (0, 0, 0, 1)]
    assert_allclose(scene.world_transform(card), expected, rtol=0, atol=1e-5)


def test_a_child_follows_its_parent_and_goes_with_it(scene):
    parent, child = scene.spawn_many(square(), 2, position=[(1, 0, 0), (0, 2, 0)])
    scene.set_parent(child, parent)
    assert_allclose(scene.world_transform(child)[:3, 3], (1, 2, 0))
    with refused(sf.ErrorCode.PARENT_CYCLE):
        scene.set_parent(parent, child)
    assert (len(scene), child in scene) == (2, True)

    scene.destroy(parent)
    assert (len(scene), child in scene) == (0, False)


def test_settings_tints_and_materials_reach_the_picture(scene, renderer):
    near, far = scene.spawn_many(square(), 2, position=[(0, 0, -4), (0, 0, -5)], label=[1, 2])
    add_eye(scene, layers=1)
    scene.set_tint([near, far], [(1, 0, 0), (0, 1, 0)])
    assert middle(renderer, scene) == [255, 0, 0, 255]
    scene.set_visible(near, False)
    assert middle(renderer, scene) == [0, 255, 0, 255]
    scene.set_visible(near, True)
    scene.set_settings([near, far], layers=[2, 1])
    assert middle(renderer, scene, "labels") == [2]

    scene.set_tint(far, (1, 1, 1, 1))
    scene.set_material(far, sf.Material(base_color=(0, 0, 1)))
    assert middle(renderer, scene) == [0, 0, 255, 255]
    scene.set_model(far, sf.Model(sf.Mesh(CORNERS[TRIANGLES.flat], colors=[(1, 1, 0)] * 6)))
    assert middle(renderer, scene) == [255, 255, 0, 255]


@pytest.mark.parametrize("channels", [3, 4])
def test_a_texture_of_any_stride_shows_the_right_way_up(scene, renderer, channels):
    pixels = np.uint8([[(255, 0, 0, 9), (0, 255, 0, 9)], [(0, 0, 255, 9), (128, 128, 128, 9)]])
    texture = sf.Texture(np.asfortranarray(pixels[::-1])[::-1, :, :channels])
    scene.spawn(square(base_color_texture=texture, filter="nearest"), position=(0, 0, -5))
    add_eye(scene)

    color = renderer.render(scene)["color"][0]
    assert_allclose(color[12:21:8, 20:29:8, :3], pixels[..., :3], atol=1)


def test_lights_and_environments_light_a_surface(scene, renderer, tmp_path):
    scene.spawn(square(), position=(0, 0, -5))
    add_eye(scene, shading="lit", tone_mapping="none", shadow_cascades=0)
    scene.set_sky(intensity=0)
    assert middle(renderer, scene)[:3] == [0, 0, 0]
    lamp = scene.add_light(color=(1, 0, 0), intensity=np.pi)
    assert_allclose(middle(renderer, scene)[:3], (255, 0, 0), atol=6)
    scene.set_light(lamp, intensity=np.pi / 2)
    assert_allclose(middle(renderer, scene)[:3], (188, 0, 0), atol=6)
    scene.destroy(lamp)

    scene.set_sky(environment=sf.Environment(np.full((4, 8, 3), (0, 0.5, 0))), intensity=1)
    assert_allclose(middle(renderer, scene)[:3], (0, 188, 0), atol=6)
    path = tmp_path / "blue.hdr"
    header = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n"
    path.write_bytes(header + bytes([0, 0, 128, 128]) * 8)
    scene.set_sky(environment=sf.load_environment(path))
    assert middle(renderer, scene)[2] == pytest.approx(188, abs=6)


def test_a_z_up_sky_has_its_zenith_along_z(scene, renderer):
    scene.set_sky(zenith=(1, 0, 0), horizon=(0, 1, 0), ground=(0, 0, 1), rotation=sf.Z_UP)
    for transform in sf.look_at((0, 0, 0), [(0, 0, 1), (0, 1, 0), (0, 0, -1)], up=(0, 0, 1)):
        add_eye(scene, transform=transform, shading="lit", background="sky", fx=4000, fy=4000)

    assert renderer.render(scene)["color"][:, 16, 24, :3].argmax(axis=1).tolist() == [0, 1, 2]


def test_a_file_says_what_it_holds(tmp_path):
    robot = sf.load(write_robot(tmp_path))

    assert (robot.clips, robot.find_clip("Slide"), robot.notes) == ([("Slide", 2.0)], 0, [])
    assert "Arm" in robot.joints
    assert len(robot.parts) == 1
    assert robot.bounds().tolist() == [[-1, -1, 0], [1, 1, 0]]
    assert sf.load(str(write_robot(tmp_path)), scene="Empty").parts == []
    with refused(sf.ErrorCode.UNKNOWN_NAME, "Walk"):
        robot.find_clip("Walk")


def test_clips_joints_and_weights_pose_an_object(scene, tmp_path):
    robot = sf.load(write_robot(tmp_path))
    arm = robot.joints.index("Arm")
    robots = scene.spawn_many(robot, 3)

    scene.set_animation(robots, 0, [0.5, 2.25, 3], loop=[True, True, False])
    assert_allclose([scene.joints(each)[arm, 0, 3] for each in robots], (1, 0.5, 4), 1e-4)
    scene.set_animation(robots, None, next_clip=0, next_time=1, fade=[0, 0.5, 1])
    assert_allclose([scene.joints(each)[arm, 0, 3] for each in robots], (0, 1, 2), 1e-4)

    joints = scene.joints(robots[0])
    joints[arm, :3, 3] = (20, 0, 0)
    scene.set_joints(robots[0], joints)
    scene.set_morph_weights(robots[0], [0.25])
    assert scene.cast_rays((20, 0.5, 5), (0, 0, -1))["distance"] == pytest.approx(4.75)
    wrist_camera = add_eye(scene)
    scene.set_parent(wrist_camera, robots[0], "Arm")
    assert_allclose(scene.world_transform(wrist_camera)[:3, 3], (20, 0, 0))


def test_a_level_has_an_object_for_each_node(scene, tmp_path):
    level = scene.instantiate(sf.load(write_robot(tmp_path)), position=(0, 3, 0), label=5)
    assert level.names == ["Base", "Arm"]
    assert level.objects.tolist() == [level.find("Base"), level.find("Arm", level.find("Base"))]

    level.set_animation(0, 1.5)
    hit = scene.cast_rays((3, 3.5, 5), (0, 0, -1))
    assert (hit["object"], hit["label"]) == (level.find("Arm"), 5)
    scene.destroy(level.root)
    assert len(scene) == 0
    with refused(sf.ErrorCode.INVALID_ARGUMENT):
        scene.instantiate(square())


def test_a_node_with_shear_can_be_given_a_matrix(scene, tmp_path):
    path = write_robot(tmp_path)
    document = json.loads(path.read_text())
    document["nodes"][0]["matrix"] = [1, 0, 0, 0, 0.5, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]
    path.write_text(json.dumps(document))
    base = scene.instantiate(sf.load(path)).find("Base")
    assert scene.world_transform(base)[0, 1] == 0.5

    scene.set_transform(base, np.eye(4))
    assert_allclose(scene.world_transform(base), np.eye(4))
