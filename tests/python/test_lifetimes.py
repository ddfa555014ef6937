import itertools
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import stillframe as sf
from numpy.testing import assert_allclose
from support import add_eye, run_python, square, write_robot


def test_things_may_be_dropped_in_any_order(tmp_path):
    path = write_robot(tmp_path)
    for order in itertools.permutations(["scene", "level", "snapshot", "renderer"]):
        held = {"scene": sf.Scene(), "renderer": sf.Renderer(samples=1)}
        held["level"] = held["scene"].instantiate(sf.load(path), position=(0, 0, -5))
        add_eye(held["scene"])
        held["snapshot"] = held["scene"].snapshot()
        images = held["renderer"].render(held["scene"], channels="depth")
        for name in order:
            del held[name]
            if "level" in held:
                held["level"].set_animation(0, 1)
            if "renderer" in held and "snapshot" in held:
                images = held["renderer"].render(held["snapshot"], channels="depth")
            assert_allclose(images["depth"][0, 16, 24], 5, 1e-5)


def test_threads_that_share_a_scene_and_a_renderer_see_whole_edits(scene, renderer):
    model = square()
    pair = scene.spawn_many(model, 2, position=[(-1, 0, -3), (1, 0, -3)])
    cameras = [add_eye(scene, width=48 + i) for i in range(2)]
    finished = threading.Event()

    def edit(depth):
        while not finished.is_set():
            scene.set_transform(pair, position=[(-1, 0, -depth), (1, 0, -depth)])
            scene.destroy(scene.spawn_many(model, 200, position=(0, 0, 50)))
            assert scene.cast_rays((1, 0.5, 0), (0, 0, -1))["object"] == pair[1]

    def draw(i):
        for _ in range(40):
            depth = renderer.render(scene, cameras[i], channels="depth")["depth"]
            assert depth.shape == (32, 48 + i, 1)
            assert_allclose(depth[16, 20], depth[16, 28], 1e-5)

    with ThreadPoolExecutor(4) as pool:
        editors = pool.map(edit, (4, 5))
        try:
            list(pool.map(draw, range(2)))
        finally:
            finished.set()
        list(editors)


def test_other_threads_run_during_a_long_call(scene):
    scene.spawn(square())
    # Lists, because NumPy itself lets go of the GIL as it converts a large array.
    origins = [(0.0, 0.5, 1.0)] * 100
    ran = []
    go = threading.Event()
    other = threading.Thread(target=lambda: ran.append(go.wait()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        go.set()
        # The other thread can now get the GIL only if a call gives it up.
        for _ in range(100_000):
            if ran:
                break
            assert np.all(scene.cast_rays(origins, (0, 0, -1))["distance"] == 1)
        assert ran
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_python_may_exit_while_daemon_threads_are_in_calls():
    for _ in range(3):
        run_python("""
            import threading
            scene, renderer, model = sf.Scene(), sf.Renderer(samples=1), square()
            cards = scene.spawn_many(model, 2000, position=(0, 0, -5))
            add_eye(scene)
            calls = [
                lambda: renderer.render(scene),
                lambda: sf.Renderer(samples=1).render(scene, channels="depth"),
                lambda: scene.set_transform(cards, scale=np.ones((2000, 3), np.float32)),
                lambda: len(scene),
            ]
            started = threading.Barrier(len(calls) + 1)

            def repeat(call):
                call()
                started.wait()
                while True:
                    call()

            for call in calls:
                threading.Thread(target=repeat, args=[call], daemon=True).start()
            started.wait()
            renderer.render(scene)
        """)


def test_an_exit_handler_may_still_draw():
    printed = run_python("""
        import atexit
        scene, renderer = sf.Scene(), sf.Renderer(samples=1)
        add_eye(scene)
        cycle = [renderer, scene.snapshot()]
        cycle.append(cycle)
        atexit.register(lambda: print(renderer.render(scene)["color"].shape))
    """)
    assert printed == "(1, 32, 48, 4)\n"


def test_a_forked_process_is_refused_its_parents_renderer_and_can_make_its_own():
    printed = run_python("""
        import os, warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        scene, renderer = sf.Scene(), sf.Renderer(samples=1)
        add_eye(scene)
        renderer.render(scene)
        if os.fork() == 0:
            with refused(sf.ErrorCode.DEVICE_LOST, "fork"):
                renderer.render(scene)
            renderer = sf.Renderer(samples=1)
            print(renderer.render(scene)["color"].shape, flush=True)
            os._exit(0)
        sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
    """)
    assert printed == "(1, 32, 48, 4)\n"
