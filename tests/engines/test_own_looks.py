"""A character's materials keep their looks in an export, or a warning says that they do not."""

import bpy
import mujoco
import numpy as np
import pytest

from yeadon_addon.blender.features.export.choices import last_outcome
from yeadon_addon.blender.figure.character.meshes import character_meshes
from yeadon_addon.blender.figure.character.surfaces import read_own_skeleton
from yeadon_addon.blender.headless.loading import Request, load_figure
from yeadon_addon.body.colors import linear_color

BLUE = 0.1, 0.2, 0.8, 1.0


class Painter:
    """A character with one material, whose nodes a test joins."""

    def __init__(self, path):
        self.figure, _ = load_figure(Request(path))
        (skin,) = character_meshes(self.figure.armature, bpy.context.scene)
        self.mesh, material = skin.data, bpy.data.materials.new("paint")
        if bpy.app.version < (5, 0):
            material.use_nodes = True
        self.mesh.materials.clear()
        self.mesh.materials.append(material)
        self.tree = material.node_tree
        self.shader = next(node for node in self.tree.nodes if node.type == "BSDF_PRINCIPLED")

    def node(self, kind, into, **settings):
        node = self.tree.nodes.new(f"ShaderNode{kind}")
        for name, value in settings.items():
            setattr(node, name, value)
        self.tree.links.new(next(output for output in node.outputs if output.enabled), into)
        return node

    def image(self, into):
        return self.node("TexImage", into, image=bpy.data.images.new("checks", 8, 4))

    def tinted(self):
        """The socket of what is multiplied by blue."""
        mix = self.node("Mix", self.shader.inputs[0], data_type="RGBA", blend_type="MULTIPLY")
        factor, first, second = (socket for socket in mix.inputs if socket.enabled)
        factor.default_value, second.default_value = 1, BLUE
        return first

    def uv_map(self, name, place):
        self.mesh.uv_layers.new(name=name).uv.foreach_set("vector", place * len(self.mesh.loops))

    def surface(self):
        (surface,) = read_own_skeleton(bpy.context, self.figure).surfaces
        return surface

    def exported(self, path):
        bpy.ops.yeadon.export_model(filepath=str(path), skeleton="OWN")
        return " ".join(finding.message for finding in last_outcome(self.figure.armature))


@pytest.fixture
def painter(addon, sample):
    return Painter(sample("a_pose.glb"))


@pytest.mark.parametrize("domain", ["POINT", "CORNER"])
def test_vertex_colors_tint_the_color(painter, domain):
    layer = painter.mesh.color_attributes.new("shade", "FLOAT_COLOR", domain)
    layer.data.foreach_set("color", [0.5] * 4 * len(layer.data))
    painter.node("VertexColor", painter.tinted(), layer_name="shade")
    surface = painter.surface()
    assert linear_color(surface.color) == pytest.approx([0.05, 0.1, 0.4], abs=1e-4)
    assert surface.is_exact


def test_a_texture_keeps_its_map_its_mapping_and_its_tint(painter, tmp_path):
    painter.uv_map("first", [0.0, 0.0])
    painter.uv_map("second", [0.1, 0.2])
    mapping = painter.node("Mapping", painter.image(painter.tinted()).inputs["Vector"])
    mapping.inputs["Location"].default_value = 0.5, 0, 0
    mapping.inputs["Scale"].default_value = 2, 3, 1
    painter.node("UVMap", mapping.inputs["Vector"], uv_map="second")
    surface = painter.surface()
    assert np.allclose(surface.uvs, (0.7, 0.6))
    assert linear_color(surface.color) == pytest.approx(BLUE[:3], abs=1e-4)
    said = painter.exported(tmp_path / "human.usda")
    assert "with 1 texture in" in said
    assert "look different" not in said
    assert "inputs:scale = (0.1, 0.2, 0.8, 1" in (tmp_path / "human.usda").read_text("utf-8")


def test_the_shader_is_the_one_that_is_joined_to_the_output(painter):
    output = painter.tree.get_output_node("EEVEE")
    painter.node("BsdfDiffuse", output.inputs["Surface"]).inputs["Color"].default_value = BLUE
    assert linear_color(painter.surface().color) == pytest.approx(BLUE[:3], abs=1e-4)


def test_glass_stays_clear(painter, tmp_path):
    painter.shader.inputs["Alpha"].default_value = 0.25
    for suffix in "xml", "usda", "glb":
        painter.exported(tmp_path / f"human.{suffix}")
    model = mujoco.MjModel.from_xml_path(str(tmp_path / "human.xml"))
    assert model.material("skin_1").rgba[3] == 0.25
    assert "inputs:opacity = 0.25" in (tmp_path / "human.usda").read_text("utf-8")
    assert b"BLEND" in (tmp_path / "human.glb").read_bytes()


@pytest.mark.parametrize("fault", ["procedural", "adjusted", "missing"])
def test_a_color_that_cannot_be_kept_is_named(painter, tmp_path, fault):
    base = painter.shader.inputs[0]
    if fault == "procedural":
        painter.node("TexChecker", base)
    elif fault == "adjusted":
        painter.image(painter.node("HueSaturation", base).inputs["Color"])
    else:
        image = painter.image(base).image
        image.source, image.filepath = "FILE", str(tmp_path / "gone.png")
    assert "look different" in painter.exported(tmp_path / "human.glb")
    assert bool(painter.surface().texture) == (fault == "adjusted")
