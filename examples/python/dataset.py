"""Makes a data set of colour, depth, labels and optical flow, from 64 cameras in a Z-up world.

    python3 dataset.py

Each sample is a scene of its own, which depends on its number alone. The folder `dataset` gets a
.npz file of arrays for each, and a picture to look at.
"""

import functools
from pathlib import Path
from typing import Any

import numpy as np
import stillframe as sf
from numpy.typing import NDArray
from PIL import Image

Sample = dict[str, NDArray[Any]]

CAMERAS = 64
SIDE = 128
SAMPLES = 4
BODIES = 32
FLOOR, BOX, BALL = 1, 2, 3
UP = (0, 0, 1)


def box_mesh() -> sf.Mesh:
    corners = np.array([(i & 1, i >> 1 & 1, i >> 2) for i in range(8)]) - 0.5
    faces = np.array(
        [(0, 4, 6, 2), (1, 3, 7, 5), (0, 1, 5, 4), (2, 6, 7, 3), (0, 2, 3, 1), (4, 5, 7, 6)]
    )
    return sf.Mesh(corners, faces[:, (0, 1, 2, 0, 2, 3)].reshape(-1, 3))


def ball_mesh(rings: int = 10) -> sf.Mesh:
    down, around = np.meshgrid(np.linspace(0, np.pi, rings), np.linspace(0, 2 * np.pi, 2 * rings))
    normals = np.stack(
        [np.sin(down) * np.cos(around), np.sin(down) * np.sin(around), np.cos(down)], axis=-1
    ).reshape(-1, 3)
    cells = np.arange(down.size).reshape(down.shape)[:-1, :-1].reshape(-1, 1)
    triangles = cells + np.array([0, 1, rings + 1, 0, rings + 1, rings])
    return sf.Mesh(normals / 2, triangles.reshape(-1, 3), normals=normals)


def floor_model(side: int = 24) -> sf.Model:
    shades = (150 + 50 * (np.indices((side, side, 3))[:2].sum(axis=0) % 2)).astype(np.uint8)
    uvs = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    corners = np.column_stack([2 * side * (uvs - 0.5), np.zeros(4)])
    return sf.Model(
        sf.Mesh(corners, [(0, 1, 2), (0, 2, 3)], uvs=uvs),
        sf.Material(base_color_texture=sf.Texture(shades), filter="nearest"),
    )


@functools.cache
def studio() -> tuple[sf.Renderer, dict[int, sf.Model]]:
    """This process's one renderer, and the model of each label, which all samples share."""
    models = {FLOOR: floor_model(), BOX: sf.Model(box_mesh()), BALL: sf.Model(ball_mesh())}
    return sf.Renderer(samples=1), models


def add_cameras(scene: sf.Scene, random: np.random.Generator) -> None:
    angles = np.linspace(0, 2 * np.pi, CAMERAS, endpoint=False)
    eyes = np.column_stack(
        [11 * np.cos(angles), 11 * np.sin(angles), random.uniform(3, 9, CAMERAS)]
    )
    middle = (SIDE - 1) / 2
    for transform in sf.look_at(eyes, (0, 0, 0), UP):
        scene.add_camera(
            transform=transform,
            width=SIDE,
            height=SIDE,
            fx=140,
            fy=140,
            cx=middle,
            cy=middle,
            shadow_cascades=1,
            shadow_distance=20,
        )


def render_sample(number: int) -> Sample:
    """Scatters bodies over a floor, and films one step of their sliding and spinning."""
    renderer, models = studio()
    random = np.random.default_rng(number)
    scene = sf.Scene()
    scene.set_sky(rotation=sf.Z_UP)
    scene.add_light(transform=sf.look_at((2, 1, 3), (0, 0, 0), UP), shadow_resolution=256)
    scene.spawn(models[FLOOR], label=FLOOR, mobility="still", casts_shadows=False)
    add_cameras(scene, random)

    bodies = np.hstack(
        [scene.spawn_many(models[label], BODIES // 2, label=label) for label in (BOX, BALL)]
    )
    scene.set_tint(bodies, random.uniform(0.1, 1, (BODIES, 3)) ** 2)
    places = np.array([(x, y, 0.5) for x in range(-6, 7, 2) for y in range(-6, 7, 2)])
    start = random.permutation(places)[:BODIES]
    velocity = random.uniform((-2.5, -2.5, 0), (2.5, 2.5, 0), (BODIES, 3))
    heading, spin = random.uniform(-3, 3, (2, BODIES))

    # Flow is the motion since the camera's last picture, so the first only starts it off.
    for time in (0, 0.1):
        half_turns = (heading + spin * time) / 2
        rotation = np.column_stack([np.zeros((BODIES, 2)), np.sin(half_turns), np.cos(half_turns)])
        scene.set_transform(bodies, position=start + velocity * time, rotation=rotation)
        sample = renderer.render(scene, channels=["color", "depth", "labels", "flow"])
    return sample


def preview(sample: Sample) -> Image.Image:
    """A row for each channel, and a column for every eighth camera."""
    palette = np.array([(0, 0, 0), (90, 90, 90), (240, 150, 40), (60, 140, 240)])
    rows = [
        sample["color"][..., :3],
        np.repeat(1000 / sample["depth"], 3, axis=-1),
        palette[sample["labels"][..., 0]],
        128 + 25 * np.pad(sample["flow"], [(0, 0), (0, 0), (0, 0), (0, 1)]),
    ]
    sheet = np.vstack([np.hstack(list(row[::8])) for row in rows])
    return Image.fromarray(sheet.clip(0, 255).astype(np.uint8))


def save(sample: Sample, number: int, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    arrays: dict[str, Any] = sample
    np.savez(folder / f"{number:04}.npz", **arrays)
    preview(sample).save(folder / f"{number:04}.png")
    print(f"Wrote {folder / f'{number:04}.npz'}")


def main() -> None:
    for number in range(SAMPLES):
        save(render_sample(number), number, Path("dataset"))


if __name__ == "__main__":
    main()
