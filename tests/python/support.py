"""Small models and files whose right pictures are known."""

import base64
import contextlib
import json
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest
import stillframe as sf

ROOT = Path(__file__).parents[2]
CORNERS = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)], np.float32)
TRIANGLES = np.array([(0, 1, 2), (0, 2, 3)], np.uint32)
UVS = np.array([(0, 1), (1, 1), (1, 0), (0, 0)])


def square(**material):
    """Two metres across, and facing +Z."""
    return sf.Model(sf.Mesh(CORNERS, TRIANGLES, uvs=UVS), sf.Material(**material))


def add_eye(scene, **keywords):
    """At the origin, facing -Z. At a depth of 5 m, a metre is 8 pixels."""
    lens = {"width": 48, "height": 32, "fx": 40, "fy": 40, "cx": 23.5, "cy": 15.5}
    look = {"shading": "base_color", "background": (0, 0, 0)}
    return scene.add_camera(**lens | look | keywords)


def turn_about_z(angle):
    return (0, 0, np.sin(angle / 2), np.cos(angle / 2))


@contextlib.contextmanager
def refused(code, match=None):
    with pytest.raises(sf.Error, match=match) as caught:
        yield
    assert caught.value.code == code


def write_robot(folder):
    """A square named Arm, on a node named Base. The clip Slide takes it 4 m along X in 2 s, and its
    morph target takes it 1 m along Z."""
    arrays = [
        (CORNERS, "VEC3"),
        (TRIANGLES.reshape(-1, 1), "SCALAR"),
        (np.float32([[0], [2]]), "SCALAR"),
        (np.float32([(0, 0, 0), (4, 0, 0)]), "VEC3"),
        (np.float32([(0, 0, 1)] * 4), "VEC3"),
    ]
    prefix = "data:application/octet-stream;base64,"
    primitive = {"attributes": {"POSITION": 0}, "indices": 1, "targets": [{"POSITION": 4}]}
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}, {"name": "Empty"}],
        "nodes": [{"name": "Base", "children": [1]}, {"name": "Arm", "mesh": 0}],
        "meshes": [{"primitives": [primitive]}],
        "animations": [
            {
                "name": "Slide",
                "samplers": [{"input": 2, "output": 3}],
                "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}],
            }
        ],
        "buffers": [
            {"uri": prefix + base64.b64encode(a.tobytes()).decode(), "byteLength": a.nbytes}
            for a, _ in arrays
        ],
        "bufferViews": [{"buffer": i, "byteLength": a.nbytes} for i, (a, _) in enumerate(arrays)],
        "accessors": [
            {
                "bufferView": i,
                "componentType": 5126 if a.dtype == np.float32 else 5125,
                "count": len(a),
                "type": kind,
                "min": a.min(axis=0).tolist(),
                "max": a.max(axis=0).tolist(),
            }
            for i, (a, kind) in enumerate(arrays)
        ],
    }
    path = folder / "robot.gltf"
    path.write_text(json.dumps(document))
    return path


def run_python(source):
    """Runs it in a new process, which must end well and in silence. It may use this module."""
    preamble = f"import sys; sys.path.append({str(Path(__file__).parent)!r})\n"
    preamble += "from support import *\n"
    command = [sys.executable, "-B", "-c", preamble + textwrap.dedent(source)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    complaints = [line for line in done.stderr.splitlines() if "XDG_RUNTIME_DIR" not in line]
    assert (done.returncode, complaints) == (0, [])
    return done.stdout
