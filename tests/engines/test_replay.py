"""An action exported from Blender and replayed in each engine, and the documented lines."""

import shlex
from pathlib import Path

import bpy
import numpy as np
import pytest

from support.engines import load
from testbed.animating import export_motion, joint_path, plain_rig, tumbling_rig
from testbed.documents import code_with
from testbed.engines.catalog import ENGINES
from yeadon_addon.blender.figure.kinds import figure_of
from yeadon_addon.blender.headless.blend_files import save_blend
from yeadon_addon.formats.models.registry import FORMATS

FRAMES = 24


def engines(names):
    marks = {name: [pytest.mark.engines] if ENGINES[name].apart else [] for name in names}
    chosen = [pytest.param(ENGINES[name], id=name, marks=marks[name]) for name in names]
    return pytest.mark.parametrize("engine", chosen)


def exported(engine, folder, count=FRAMES, **options):
    path = folder / f"human{FORMATS[engine.format].extension}"
    return export_motion(bpy.context.object, path, count, format=engine.format, **options)


def table_in(path):
    """Names and rows, in meters and radians."""
    if path.suffix == ".csv":
        table = np.genfromtxt(path, delimiter=",", names=True)
    else:
        table = np.genfromtxt(path.read_text().partition("endheader\n")[2].splitlines(), names=True)
        for name in table.dtype.names[4:]:
            table[name] = np.radians(table[name])
    return table.dtype.names[1:], [row[1:] for row in table.tolist()]


def joints(engine, links, rig):
    names = figure_of(rig, bpy.context.scene).tree.names
    return [links[name]["origin"] for name in names] @ engine.axes


@pytest.mark.parametrize(("segments", "kind"), [(16, "auto"), (20, "ball")])
@engines(ENGINES)
def test_replayed_joints_are_where_blender_has_them(scene, engine, segments, kind, tmp_path):
    rig = tumbling_rig(FRAMES, segments=segments, symmetric=False)
    export = exported(engine, tmp_path, joints=kind)
    model, (names, rows) = load(engine, export), table_in(export.files[-1])
    replayed = [joints(engine, model.place(names, row), rig) for row in rows]
    misses = np.linalg.norm(replayed - joint_path(rig, 1, FRAMES), axis=-1)
    print(f"{engine.name} replays within {1000 * misses.max():.4f} mm")
    assert misses.max() < 1e-5


@engines(["mujoco", "opensim", "pinocchio"])
def test_the_documented_replay_ends_on_the_last_frame(scene, engine, tmp_path):
    rig = tumbling_rig(FRAMES)
    word = {"mujoco": "loadtxt", "opensim": "TimeSeriesTable", "pinocchio": "genfromtxt"}
    export = exported(engine, tmp_path)
    model = load(engine, export)
    lines = engine.lines() + code_with("motion.md", word[engine.name])
    model.call("load", str(tmp_path), lines)
    assert joints(engine, model.links(), rig) == pytest.approx(
        joint_path(rig, FRAMES, FRAMES)[0], abs=1e-5
    )


def test_the_documented_fall_comes_back_as_mujoco_had_it(scene, tmp_path, monkeypatch):
    import mujoco

    monkeypatch.chdir(tmp_path)
    rig, engine, names = plain_rig(), ENGINES["mujoco"], {}
    scene.render.fps, scene.frame_end = 25, 2
    exported(engine, tmp_path, 1)
    exec(engine.lines() + code_with("motion.md", "savetxt"), names)
    exec(code_with("motion.md", "import_motion"))
    assert (rig.animation_data.action.name, scene.frame_end) == ("fall", 51)

    model, data = names["model"], names["data"]
    for row, heads in zip(names["rows"][::40], joint_path(rig, 1, 51), strict=True):
        data.qpos = row[1:]
        mujoco.mj_kinematics(model, data)
        links = {model.body(i).name: {"origin": data.xpos[i]} for i in range(model.nbody)}
        assert joints(engine, links, rig) == pytest.approx(heads, abs=1e-5)
    assert heads[:, 2].max() < 0.7


@pytest.mark.engines
def test_the_states_of_an_opensim_simulation_import(scene, tmp_path):
    rig, engine = tumbling_rig(FRAMES), ENGINES["opensim"]
    model = load(engine, exported(engine, tmp_path))
    simulate = (
        "manager = opensim.Manager(model, state)\n"
        "state = manager.integrate(0.125)\n"
        "opensim.STOFileAdapter.write(manager.getStatesTable(), 'states.sto')\n"
    )
    model.call("load", str(tmp_path), engine.lines() + simulate)
    bpy.ops.yeadon.import_motion(filepath=str(tmp_path / "states.sto"))
    assert joints(engine, model.links(), rig) == pytest.approx(joint_path(rig, 4, 4)[0], abs=1e-5)


def test_the_documented_commands(scene, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tumbling_rig(30)
    save_blend(Path("walk.blend"))
    for line in code_with("motion.md", "--motion", "sh").splitlines():
        status, output, errors = cli(*shlex.split(line)[1:])
        assert status == 0
        assert "note: The fitted joints are 0.0 mm RMS" in errors
    assert "human.mot" in output
    assert [len(table_in(Path(name))[1]) for name in ("human_mjcf.csv", "human.mot")] == [30, 15]
    assert cli("export", "walk.blend", "-o", "x.xml", "--motion", "5:31")[0] == 2
    assert "has measurements only" in cli("export", "male", "-o", "x.xml", "--motion")[2]
    assert not Path("x.xml").exists()
