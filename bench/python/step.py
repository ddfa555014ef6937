"""Times a simulation's step from Python against the same step from C++. scripts/bench runs it.

A step moves 400 boxes and the cameras, draws, and copies colour and depth into arrays. The two take
turns step by step, so that a busy spell falls on both, and they must give the same bytes.
"""

import argparse
import subprocess
import sys
import time

import numpy as np
import stillframe as sf
from numpy.typing import NDArray

BOXES = 401  # With the floor.
WARM_UP_STEPS = 5
# Cameras, width, height, and timed steps.
CASES = [(1, 128, 128, 1000), (1, 640, 480, 300), (64, 128, 128, 60)]

Numbers = NDArray[np.float64]


def make_scene(cameras: int, width: int, height: int) -> tuple[sf.Scene, NDArray[np.int64]]:
    """As step.cpp does. It also gives the handles of what moves."""
    corners = np.array([(i & 1, i >> 1 & 1, i >> 2) for i in range(8)]) - 0.5
    faces = np.array(
        [(0, 4, 6, 2), (1, 3, 7, 5), (0, 1, 5, 4), (2, 6, 7, 3), (0, 2, 3, 1), (4, 5, 7, 6)]
    )
    box = sf.Model(sf.Mesh(corners, faces[:, (0, 1, 2, 0, 2, 3)].reshape(-1, 3)))
    scene = sf.Scene()
    boxes = scene.spawn_many(box, BOXES)
    scene.add_light(casts_shadows=False, rotation=(-0.6, 0, 0, 0.8))
    eyes = [scene.add_camera(width=width, height=height) for _ in range(cameras)]
    return scene, np.append(boxes, eyes)


def transforms_at(step: int, cameras: int) -> Numbers:
    """A row of position, rotation and scale for the floor, each box and each camera."""
    rows = np.tile([0.0, 0, 0, 0, 0, 0, 1, 1, 1, 1], (BOXES + cameras, 1))
    rows[0, [1, 7, 9]] = -1.2, 60, 60

    boxes, index = rows[1:BOXES], np.arange(BOXES - 1)
    turn = 0.7 * index + 0.05 * step
    boxes[:, :3] = np.transpose([index % 20 * 2 - 19, 0.1 * np.sin(turn), index // 20 * 2 - 19])
    boxes[:, 4], boxes[:, 6] = np.sin(turn / 2), np.cos(turn / 2)

    eyes, turn = rows[BOXES:], 2 * np.pi * np.arange(cameras) / cameras + 0.01 * step
    eyes[:, 0], eyes[:, 1], eyes[:, 2] = 28 * np.sin(turn), 22, 28 * np.cos(turn)
    sin, cos, dip = np.sin(turn / 2), np.cos(turn / 2), -np.arctan2(22, 28) / 2
    eyes[:, 3:7] = np.transpose(
        [cos * np.sin(dip), sin * np.cos(dip), -sin * np.sin(dip), cos * np.cos(dip)]
    )
    return rows


def race(program: str, cameras: int, width: int, height: int, steps: int) -> Numbers:
    """Seconds, by step, by language (C++ and Python) and by clock (CPU and wall)."""
    scene, moved = make_scene(cameras, width, height)
    renderer = sf.Renderer(samples=1)
    seconds = np.empty((WARM_UP_STEPS + steps, 2, 2))
    command = [program, str(cameras), str(width), str(height)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as peer:
        assert peer.stdin
        assert peer.stdout
        for step in range(len(seconds)):
            rows = transforms_at(step, cameras)
            peer.stdin.write(rows.tobytes())
            peer.stdin.flush()
            seconds[step, 0] = np.frombuffer(peer.stdout.read(16))
            pixels = peer.stdout.read(8 * cameras * width * height)

            cpu_start, start = time.process_time(), time.perf_counter()
            scene.set_transform(
                moved, position=rows[:, :3], rotation=rows[:, 3:7], scale=rows[:, 7:]
            )
            images = renderer.render(scene, channels=["color", "depth"])
            seconds[step, 1] = time.process_time() - cpu_start, time.perf_counter() - start

            if images["color"].tobytes() + images["depth"].tobytes() != pixels:
                sys.exit(f"Python and C++ drew different pixels in step {step}")
            if np.isfinite(images["depth"]).mean() < 0.5:
                sys.exit(f"The cameras miss the boxes in step {step}")
    return seconds[WARM_UP_STEPS:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="stillframe-bench-step")
    parser.add_argument("--steps", type=int, help="how many to time in each case")
    options = parser.parse_args()

    print("| Cameras | Clock | C++ ms | Python ms | Python's over C++'s | Middle half |")
    print("| --- | --- | --: | --: | --: | --: |")
    for cameras, width, height, steps in CASES:
        seconds = race(options.program, cameras, width, height, options.steps or steps)
        for clock, name in enumerate(["CPU", "wall"]):
            native, python = 1000 * seconds[:, :, clock].T
            low, middle, high = np.percentile(python / native, [25, 50, 75])
            print(
                f"| {cameras} of {width}x{height} | {name} | {np.median(native):.2f}"
                f" | {np.median(python):.2f} | {middle:.2f} | {low:.2f} to {high:.2f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
