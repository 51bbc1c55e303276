"""Holds the fake to picamera2's own source, which is parsed because it can be imported only on a Pi."""

import ast
import os
from importlib.machinery import PathFinder
from pathlib import Path

import pytest

from tests.hardware.camera import fake_picamera2

REAL_FILES = {"Picamera2": "picamera2.py", "MappedArray": "request.py", "CompletedRequest": "request.py"}
FAKE_FILE = Path(fake_picamera2.__file__)


@pytest.fixture(scope="module")
def package():
    named = os.environ.get("PICAMERA2_SOURCE")
    spec = PathFinder.find_spec("picamera2", [named] if named else None)
    if spec is None:
        missing = "picamera2's source is missing. `make test` fetches it, and names it in PICAMERA2_SOURCE."
        (pytest.fail if named or os.environ.get("CI") else pytest.skip)(missing)
    return Path(spec.origin).parent


def methods(path, name):
    """Of a method with overloads, the last is the one that runs."""
    (found,) = (node for node in ast.parse(path.read_bytes()).body if getattr(node, "name", "") == name)
    return {node.name: node for node in found.body if isinstance(node, ast.FunctionDef)}


def defaults(method):
    """Each parameter's default as text, or None if it must be given."""
    given = method.args
    values = [None] * (len(given.args) - len(given.defaults)) + given.defaults + given.kw_defaults
    names = [arg.arg for arg in given.args + given.kwonlyargs]
    return {name: value and ast.unparse(value) for name, value in zip(names, values, strict=True)}


def decorators(method):
    return [ast.unparse(decorator).split(".")[-1] for decorator in method.decorator_list]


@pytest.mark.parametrize("name", REAL_FILES)
def test_every_call_that_the_fake_accepts_the_real_class_accepts(package, name):
    real_methods = methods(package / REAL_FILES[name], name)
    for method, fake in methods(FAKE_FILE, name).items():
        private = method.startswith("_") and not method.endswith("__")
        # The referee is handed requests, and never makes one.
        if private or (name, method) == ("CompletedRequest", "__init__"):
            continue
        real = real_methods[method]
        assert decorators(fake) == decorators(real), method
        in_order = [arg.arg for arg in fake.args.args]
        assert in_order == [arg.arg for arg in real.args.args][: len(in_order)], method
        assert defaults(fake).items() <= defaults(real).items(), method
        assert None not in [value for arg, value in defaults(real).items() if arg not in defaults(fake)], (
            method
        )


def test_the_fakes_dictionaries_have_the_real_keys(package):
    real = methods(package / "picamera2.py", "Picamera2")
    keys = {
        "sensor_modes": set(fake_picamera2.MODULE_3[0]),
        "global_camera_info": {"Id"},
        "_make_libcamera_config": {"sensor", "output_size", "bit_depth"},
        "_update_stream_config": {"format", "size", "stride"},
    }
    for method, wanted in keys.items():
        assert wanted <= {node.value for node in ast.walk(real[method]) if isinstance(node, ast.Constant)}


def test_the_package_exports_what_the_referee_imports(package):
    tree = ast.parse((package / "__init__.py").read_bytes())
    exported = {alias.name for node in tree.body if isinstance(node, ast.ImportFrom) for alias in node.names}
    assert {"Picamera2", "MappedArray"} <= exported
