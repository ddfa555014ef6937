"""Draws colour, depth, labels and optical flow from many cameras at once, with no display.

Fill a `Scene` with models, lights and cameras, and give it to `Renderer.render`. Lengths are in
metres, angles in radians and colours linear. Quaternions are (x, y, z, w).
"""

from ._native import (
    Z_UP,
    Environment,
    Error,
    ErrorCode,
    Level,
    Material,
    Mesh,
    Model,
    Renderer,
    Scene,
    Snapshot,
    Texture,
    __version__,
    load,
    load_environment,
    look_at,
)

__all__ = [
    "Z_UP",
    "Environment",
    "Error",
    "ErrorCode",
    "Level",
    "Material",
    "Mesh",
    "Model",
    "Renderer",
    "Scene",
    "Snapshot",
    "Texture",
    "__version__",
    "load",
    "load_environment",
    "look_at",
]
