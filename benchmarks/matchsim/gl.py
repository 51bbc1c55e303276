"""Draws meshes, or their shadows on the cloth, into any window of the camera's picture, with OpenGL."""

from typing import Any

import moderngl
import numpy as np

from benchmarks.matchsim.camera import GAMMA, HEADROOM, HEIGHT, WIDTH, Camera, Light
from benchmarks.matchsim.meshes import Mesh

PLACE = f"""#version 330
uniform mat4 model; uniform mat3 axes; uniform vec3 eye, lamp; uniform vec2 lens; uniform vec4 window;
in vec3 position;
vec4 place(vec3 w) {{
    vec3 c = axes * (w - eye); vec2 n = c.xy / c.z;
    vec2 pixel = n * (1 + lens.y * min(dot(n, n), 1.5)) * lens.x + vec2({WIDTH / 2}, {HEIGHT / 2});
    return vec4(((pixel - window.xy) / window.zw * 2 - 1) * c.z, c.z * (1.1 - 400 / c.z), c.z);
}}"""
SOLID = (
    PLACE
    + """
in vec3 normal; in vec4 paint; in vec2 uv; out vec3 w, n; out vec4 p; out vec2 st;
void main() {
    w = (model * vec4(position, 1)).xyz; n = mat3(model) * normal; p = paint; st = uv;
    gl_Position = place(w);
}"""
)
SHADE = """#version 330
uniform vec3 eye, lamp; uniform float direct, size; uniform sampler2D skin;
in vec3 w, n; in vec4 p; in vec2 st; out vec4 colour;
void main() {
    vec3 v = normalize(eye - w), m = normalize(n), l = lamp - w;
    m = dot(m, v) < -0.2 ? -m : m;
    float fall = dot(lamp, lamp) / dot(l, l) * length(lamp) / lamp.z * direct; l = normalize(l);
    vec3 room = (1 - direct) * mix(vec3(0.22, 0.34, 0.24), vec3(1), 0.5 + 0.5 * m.z);
    float sharp = 2 / (0.03 + size * size);
    float shine = p.a * (sharp / 40 * fall * pow(max(dot(m, normalize(l + v)), 0), sharp) + 0.03);
    vec3 lit = p.rgb * TEXTURE * (room + fall * max(dot(m, l) + 0.1, 0) / 1.1) + shine;
    colour = vec4(ENCODE, 1);
}"""
FLAT = (
    PLACE
    + """
uniform bool overhead; out float z;
void main() {
    vec3 w = (model * vec4(position, 1)).xyz; z = max(w.z, 0);
    gl_Position = place(overhead ? vec3(w.xy, 0) : lamp + (w - lamp) * lamp.z / (lamp.z - z));
}"""
)
MASK = """#version 330
uniform bool overhead; uniform float reach; in float z; out vec4 colour;
void main() {
    colour = overhead ? vec4(0, 0, 0, exp(-z / reach))
        : vec4(1 - smoothstep(40, 90, z), 1 - smoothstep(200, 320, z), 1, 0);
}"""
Window = tuple[int, int, int, int]  # left, top, width, height
STILL = np.eye(4)


class Model:
    """A mesh on the graphics side. Its vertices may be replaced."""

    def __init__(self, painter: "Painter", mesh: Mesh) -> None:
        context = painter.context
        self.buffer = context.buffer(mesh.vertices.tobytes())
        faces = context.buffer(mesh.faces.astype(np.int32).tobytes())
        image = np.full((1, 1, 3), 255, np.uint8) if mesh.texture is None else mesh.texture
        self.texture = context.texture(image.shape[1::-1], 3, image.tobytes())
        self.texture.repeat_x = self.texture.repeat_y = False
        layout = self.buffer, "3f 3f 4f 2f", "position", "normal", "paint", "uv"
        self.arrays = {
            "solid": context.vertex_array(painter.programs["solid"], [layout], faces),
            "quick": context.vertex_array(
                painter.programs["quick"], [(self.buffer, "3f 3f 4f 8x", *layout[2:5])], faces
            ),
            "shadow": context.vertex_array(
                painter.programs["shadow"], [(self.buffer, "3f 36x", "position")], faces
            ),
        }


Placed = list[tuple[Model, np.ndarray]]
"""Models, each with the matrix that puts it in its place."""


class Painter:
    """Owns the OpenGL context, which needs no screen."""

    def __init__(self, camera: Camera, light: Light) -> None:
        # ModernGL's own types refuse a backend's name, a uniform's value and a single blend equation.
        context: Any = moderngl.create_standalone_context(backend="egl")  # type: ignore[arg-type]
        self.context = context
        solid = SHADE.replace("TEXTURE", f"pow(texture(skin, st).rgb, vec3({GAMMA}))").replace(
            "ENCODE", "lit"
        )
        quick = SHADE.replace("TEXTURE", "1").replace("ENCODE", f"pow(lit / {HEADROOM}, vec3({1 / GAMMA}))")
        self.programs = {
            "solid": context.program(SOLID, solid),
            "quick": context.program(SOLID, quick),
            "shadow": context.program(FLAT, MASK),
        }
        values = {
            "axes": tuple(camera.axes.T.ravel()),
            "eye": tuple(camera.eye),
            "lens": (camera.focal, camera.barrel),
            "lamp": tuple(light.position),
            "direct": light.direct,
            "size": light.size,
        }
        for program in self.programs.values():
            for name in values.keys() & set(program):
                program[name].value = values[name]
        self.targets: dict[tuple[tuple[int, ...], str], moderngl.Framebuffer] = {}

    def _begin(self, program: str, window: Window, scale: float) -> moderngl.Framebuffer:
        """Clear a target that is just large enough: a software renderer pays for every pixel of it."""
        size = (round(window[2] * scale), round(window[3] * scale))
        kind = "f4" if program == "solid" else "f1"
        room = tuple(-(-n // 128) * 128 for n in size)
        key = room, kind
        if key not in self.targets:
            self.targets[key] = self.context.framebuffer(
                self.context.renderbuffer(room, dtype=kind), self.context.depth_renderbuffer(room)
            )
        target = self.targets[key]
        target.use()
        target.clear()
        target.viewport = 0, 0, *size
        self.programs[program]["window"].value = window
        self.context.enable_only(moderngl.BLEND if program == "shadow" else moderngl.DEPTH_TEST)
        return target

    def _draw(self, program: str, placed: Placed) -> None:
        for model, matrix in placed:
            self.programs[program]["model"].write(matrix.T.astype(np.float32).tobytes())
            model.texture.use()
            model.arrays[program].render()

    def _read(self, target: moderngl.Framebuffer, kind: str) -> np.ndarray:
        image = np.empty(
            (target.viewport[3], target.viewport[2], 4), np.float32 if kind == "f4" else np.uint8
        )
        target.read_into(image, target.viewport, 4, dtype=kind)
        return image

    def solid(self, placed: Placed, window: Window, scale: float) -> np.ndarray:
        """Linear light and coverage, as floats."""
        target = self._begin("solid", window, scale)
        self._draw("solid", placed)
        return self._read(target, "f4")

    def quick(self, placed: Placed, in_front: Placed, window: Window) -> np.ndarray:
        """Encoded light and coverage as bytes, without textures, leaving holes where `in_front` is nearer."""
        target = self._begin("quick", window, 1)
        target.color_mask = (False,) * 4
        target.use()
        self._draw("quick", in_front)
        target.color_mask = (True,) * 4
        target.use()
        self._draw("quick", placed)
        return self._read(target, "f1")

    def shadow(self, placed: Placed, window: Window, scale: float, reach: float) -> np.ndarray:
        """Four masks: the shadows of low parts, low and middling parts and all parts; nearness overhead."""
        target, program = self._begin("shadow", window, scale), self.programs["shadow"]
        self.context.blend_equation, program["reach"].value = moderngl.MAX, reach
        for overhead in (False, True):
            program["overhead"].value = overhead
            self._draw("shadow", placed)
        return self._read(target, "f1")
