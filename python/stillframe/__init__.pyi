from collections.abc import Iterable, Sequence
from os import PathLike
from typing import Any, ClassVar, Final, Literal, TypeAlias, TypedDict, final

import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import Unpack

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

__version__: Final[str]
Z_UP: Final[tuple[float, float, float, float]]

_Path: TypeAlias = str | PathLike[str]
_Int: TypeAlias = int | np.integer[Any]
_Float: TypeAlias = float | np.floating[Any]
_Handles: TypeAlias = _Int | Sequence[_Int] | NDArray[np.integer[Any]]
_Arrays: TypeAlias = dict[str, NDArray[Any]]
_Channel: TypeAlias = Literal["color", "depth", "normals", "objects", "labels", "flow"]

class _MeshKeywords(TypedDict, total=False):
    normals: ArrayLike
    tangents: ArrayLike
    uvs: ArrayLike
    colors: ArrayLike

class _MaterialKeywords(TypedDict, total=False):
    base_color: ArrayLike
    metallic: _Float
    roughness: _Float
    emissive: ArrayLike
    unlit: bool
    double_sided: bool
    alpha_mode: Literal["opaque", "mask", "blend", "premultiplied", "additive"]
    alpha_cutoff: _Float
    filter: Literal["linear", "nearest"]
    wrap: Literal["repeat", "mirror", "clamp"]
    base_color_texture: Texture | None
    metallic_roughness_texture: Texture | None
    normal_texture: Texture | None
    occlusion_texture: Texture | None
    emissive_texture: Texture | None

class _MoveKeywords(TypedDict, total=False):
    opencv_pose: ArrayLike
    position: ArrayLike
    rotation: ArrayLike
    scale: ArrayLike

class _PlacementKeywords(_MoveKeywords, total=False):
    transform: ArrayLike

class _SettingsKeywords(TypedDict, total=False):
    label: ArrayLike
    layers: ArrayLike
    casts_shadows: ArrayLike

class _SpawnKeywords(_PlacementKeywords, _SettingsKeywords, total=False):
    mobility: Literal["moving", "still"]

class _AnimationKeywords(TypedDict, total=False):
    loop: ArrayLike
    fade: ArrayLike
    next_clip: ArrayLike | None
    next_time: ArrayLike

class _CameraKeywords(TypedDict, total=False):
    width: _Int
    height: _Int
    vertical_fov: _Float
    fx: _Float
    fy: _Float
    cx: _Float
    cy: _Float
    orthographic_height: _Float
    near: _Float
    far: _Float
    layers: _Int
    enabled: bool
    shadow_cascades: _Int
    shadow_distance: _Float
    shading: Literal["lit", "base_color", "normal", "lit_per_vertex"]
    background: Literal["sky", "transparent"] | Sequence[float] | NDArray[Any]
    exposure: _Float
    tone_mapping: Literal["neutral", "filmic", "none"]
    saturation: _Float
    vignette: _Float
    bloom: _Float
    fxaa: bool

class _NewCameraKeywords(_PlacementKeywords, _CameraKeywords): ...

class _LightKeywords(TypedDict, total=False):
    kind: Literal["directional", "spot", "point"]
    color: ArrayLike
    intensity: _Float
    range: _Float
    inner_cone: _Float
    outer_cone: _Float
    casts_shadows: bool
    shadow_resolution: _Int
    housing_size: _Float

class _NewLightKeywords(_PlacementKeywords, _LightKeywords): ...

class _SkyKeywords(TypedDict, total=False):
    zenith: ArrayLike
    horizon: ArrayLike
    ground: ArrayLike
    haze: _Float
    environment: Environment | None
    rotation: ArrayLike
    intensity: _Float

class _QueryKeywords(TypedDict, total=False):
    layers: _Int
    ignore: _Int
    against: Literal["triangles", "bounds"]

class _RayKeywords(_QueryKeywords, total=False):
    length: _Float

class ErrorCode:
    INVALID_ARGUMENT: ClassVar[ErrorCode]
    NOT_FINITE: ClassVar[ErrorCode]
    OUT_OF_RANGE: ClassVar[ErrorCode]
    UNKNOWN_NAME: ClassVar[ErrorCode]
    WRONG_TYPE: ClassVar[ErrorCode]
    STALE_HANDLE: ClassVar[ErrorCode]
    PARENT_CYCLE: ClassVar[ErrorCode]
    DEGENERATE_CAMERA: ClassVar[ErrorCode]
    SCENE_BEING_READ: ClassVar[ErrorCode]
    LIMIT_EXCEEDED: ClassVar[ErrorCode]
    UNSUPPORTED: ClassVar[ErrorCode]
    MALFORMED_FILE: ClassVar[ErrorCode]
    IO: ClassVar[ErrorCode]
    CANCELLED: ClassVar[ErrorCode]
    STALE_FRAME: ClassVar[ErrorCode]
    STALE_TARGET: ClassVar[ErrorCode]
    CONSUMER_FAILED: ClassVar[ErrorCode]
    QUEUE_CLOSED: ClassVar[ErrorCode]
    BACKLOG_FULL: ClassVar[ErrorCode]
    FENCE_ORDER: ClassVar[ErrorCode]
    STALE_LEASE: ClassVar[ErrorCode]
    NO_DEVICE: ClassVar[ErrorCode]
    OUT_OF_MEMORY: ClassVar[ErrorCode]
    DEVICE_LOST: ClassVar[ErrorCode]
    DEVICE_FAILURE: ClassVar[ErrorCode]
    @property
    def name(self) -> str: ...
    @property
    def value(self) -> int: ...

class Error(RuntimeError):
    code: ErrorCode

@final
class Texture:
    def __init__(self, pixels: ArrayLike, *, srgb: bool = True) -> None: ...

@final
class Environment:
    def __init__(self, radiance: ArrayLike) -> None: ...

@final
class Mesh:
    def __init__(
        self,
        positions: ArrayLike,
        triangles: ArrayLike | None = None,
        **kwargs: Unpack[_MeshKeywords],
    ) -> None: ...

@final
class Material:
    def __init__(self, **kwargs: Unpack[_MaterialKeywords]) -> None: ...

@final
class Model:
    def __init__(self, mesh: Mesh, material: Material | None = None) -> None: ...
    def bounds(self) -> NDArray[np.float64]: ...
    def find_clip(self, name: str) -> int: ...
    @property
    def clips(self) -> list[tuple[str, float]]: ...
    @property
    def parts(self) -> list[str]: ...
    @property
    def joints(self) -> list[str]: ...
    @property
    def notes(self) -> list[str]: ...

@final
class Level:
    @property
    def root(self) -> int: ...
    @property
    def objects(self) -> NDArray[np.int64]: ...
    @property
    def names(self) -> list[str]: ...
    def find(self, name: str, within: _Int | None = None) -> int: ...
    def set_animation(
        self, clip: _Int | None, time: _Float = 0.0, **kwargs: Unpack[_AnimationKeywords]
    ) -> None: ...

@final
class Snapshot:
    @property
    def time(self) -> float: ...
    @property
    def cameras(self) -> NDArray[np.int64]: ...

@final
class Scene:
    def __init__(self) -> None: ...
    def __contains__(self, object: _Int) -> bool: ...
    def __len__(self) -> int: ...
    def spawn(self, model: Model, **kwargs: Unpack[_SpawnKeywords]) -> int: ...
    def spawn_many(
        self, model: Model, count: _Int, **kwargs: Unpack[_SpawnKeywords]
    ) -> NDArray[np.int64]: ...
    def instantiate(self, model: Model, **kwargs: Unpack[_SpawnKeywords]) -> Level: ...
    def destroy(self, objects: _Handles) -> None: ...
    def clear(self) -> None: ...
    def set_settings(self, objects: _Handles, **kwargs: Unpack[_SettingsKeywords]) -> None: ...
    def set_visible(self, objects: _Handles, visible: ArrayLike) -> None: ...
    def set_tint(self, objects: _Handles, tint: ArrayLike) -> None: ...
    def set_model(self, object: _Int, model: Model) -> None: ...
    def set_material(self, object: _Int, material: Material, part: _Int = 0) -> None: ...
    def set_transform(
        self, objects: _Handles, transform: ArrayLike | None = None, **kwargs: Unpack[_MoveKeywords]
    ) -> None: ...
    def teleport(
        self, objects: _Handles, transform: ArrayLike | None = None, **kwargs: Unpack[_MoveKeywords]
    ) -> None: ...
    def world_transform(self, objects: _Handles) -> NDArray[np.float64]: ...
    def set_parent(self, object: _Int, parent: _Int | None, joint: str | None = None) -> None: ...
    def set_animation(
        self,
        objects: _Handles,
        clip: ArrayLike | None,
        time: ArrayLike = 0.0,
        **kwargs: Unpack[_AnimationKeywords],
    ) -> None: ...
    def set_morph_weights(self, object: _Int, weights: ArrayLike) -> None: ...
    def set_joints(self, object: _Int, joints: ArrayLike) -> None: ...
    def joints(self, object: _Int) -> NDArray[np.float64]: ...
    def add_camera(self, **kwargs: Unpack[_NewCameraKeywords]) -> int: ...
    def set_camera(self, camera: _Int, **kwargs: Unpack[_CameraKeywords]) -> None: ...
    def add_light(self, **kwargs: Unpack[_NewLightKeywords]) -> int: ...
    def set_light(self, light: _Int, **kwargs: Unpack[_LightKeywords]) -> None: ...
    def set_sky(self, **kwargs: Unpack[_SkyKeywords]) -> None: ...
    def cast_rays(
        self, origins: ArrayLike, directions: ArrayLike, **kwargs: Unpack[_RayKeywords]
    ) -> _Arrays: ...
    def overlapping(
        self, center: ArrayLike, radius: _Float, **kwargs: Unpack[_QueryKeywords]
    ) -> NDArray[np.int64]: ...
    def snapshot(self, time: _Float = 0.0, *, whole_scene: bool = False) -> Snapshot: ...

@final
class Renderer:
    def __init__(
        self, *, samples: _Int = 4, device: str | _Int | None = None, validate: bool = False
    ) -> None: ...
    @property
    def device_name(self) -> str: ...
    def render(
        self,
        scenes: Scene | Snapshot | Iterable[Scene | Snapshot],
        cameras: _Handles | Sequence[_Handles | None] | None = None,
        *,
        channels: _Channel | Iterable[str] = "color",
    ) -> _Arrays: ...

def load(
    path: _Path,
    *,
    scene: str | _Int | None = None,
    variant: str | _Int | None = None,
    root: _Path | None = None,
) -> Model: ...
def load_environment(path: _Path) -> Environment: ...
def look_at(
    eye: ArrayLike, target: ArrayLike, up: ArrayLike = (0, 1, 0)
) -> NDArray[np.float64]: ...
