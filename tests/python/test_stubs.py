"""Holds the stubs to the module. mypy's stubtest cannot read pybind11's signatures."""

import ast
import re
from pathlib import Path

import pytest
import stillframe as sf
from support import CORNERS, add_eye, square, write_robot

STUB = ast.parse(Path(sf.__file__).with_suffix(".pyi").read_text())
CLASSES = {node.name: node for node in STUB.body if isinstance(node, ast.ClassDef)}
PUBLIC_CLASSES = [name for name in CLASSES if not name.startswith("_")]
FUNCTIONS = {
    f"{owner}.{node.name}".lstrip("."): (getattr(sf, owner, sf), node)
    for owner, body in [("", STUB.body)] + [(name, CLASSES[name].body) for name in PUBLIC_CLASSES]
    for node in body
    if isinstance(node, ast.FunctionDef) and owner != "ErrorCode"
}


def declared(body):
    functions = {n.name for n in body if isinstance(n, ast.FunctionDef | ast.ClassDef)}
    return functions | {n.target.id for n in body if isinstance(n, ast.AnnAssign)}


def public(names):
    return {name for name in names if not name.startswith("_")}


def keywords_of(name):
    bases = [base.id for base in CLASSES[name].bases if base.id in CLASSES]
    return declared(CLASSES[name].body).union(*map(keywords_of, bases))


def test_the_stubs_have_the_names_that_the_module_has():
    assert public(declared(STUB.body)) == public(sf.__all__) == public(vars(sf._native))
    for name in set(PUBLIC_CLASSES) - {"Error"}:
        assert public(declared(CLASSES[name].body)) == public(vars(getattr(sf, name)))


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_has_the_parameters_of_its_stub_and_a_docstring(name):
    owner, stub = FUNCTIONS[name]
    doc = getattr(owner, stub.name).__doc__
    if stub.decorator_list:
        assert doc
        return
    signature, _, text = doc.partition("\n")
    stub_names = [each.arg for each in stub.args.args + stub.args.kwonlyargs]
    assert re.findall(r"(?:\(|, )(\w+): ", signature) == stub_names
    assert signature.count(" = ") == len(stub.args.defaults + stub.args.kw_defaults)
    assert ("**kwargs" in signature) == bool(stub.args.kwarg)
    assert text.strip() or name == "Scene.__init__"


@pytest.mark.parametrize("name", [n for n, (_, stub) in FUNCTIONS.items() if stub.args.kwarg])
def test_a_function_takes_the_keywords_of_its_stub(name, scene, tmp_path):
    owner, stub = FUNCTIONS[name]
    card, robot = scene.spawn(square()), sf.load(write_robot(tmp_path))
    vector = (0, 0, 1)
    samples = {
        "self": scene.instantiate(robot) if owner is sf.Level else scene,
        "camera": add_eye(scene),
        "light": scene.add_light(),
        "objects": card,
        "model": robot,
        "positions": CORNERS[:3],
        **dict.fromkeys(["clip", "count", "radius"], 0),
        **dict.fromkeys(["origins", "directions", "center"], vector),
    }
    arguments = [samples[each.arg] for each in stub.args.args if each.arg in samples]
    call = getattr(owner, stub.name)
    if stub.name == "__init__":
        call, arguments = owner, arguments[1:]

    with pytest.raises(TypeError, match="this call takes") as caught:
        call(*arguments, nonsense=1)

    taken = set(str(caught.value).partition("takes ")[2].split(", "))
    positional = {each.arg for each in stub.args.args}
    assert taken - positional == keywords_of(stub.args.kwarg.annotation.slice.id)
