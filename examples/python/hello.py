from pathlib import Path

import stillframe as sf
from PIL import Image

scene = sf.Scene()
scene.spawn(sf.load(Path(__file__).parent / "../materials.glb"))
scene.add_light(transform=sf.look_at((-1, 3, 3), (0, 0, 0)))
camera = scene.add_camera(transform=sf.look_at((6, 5, 9), (0, 1, 0)), height=400, vertical_fov=0.4)
Image.fromarray(sf.Renderer().render(scene, camera)["color"]).save("hello.png")
