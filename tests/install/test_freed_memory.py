import os
import subprocess
import sys
from pathlib import Path

import bpy
import pytest

# With these, glibc overwrites what is freed, so that reading it crashes every time.
POISONED = {"GLIBC_TUNABLES": "glibc.malloc.tcache_count=0", "MALLOC_PERTURB_": "165"}
RAGDOLL_TWICE = """
import bpy, os, yeadon_addon
yeadon_addon.register()
bpy.ops.yeadon.add_rig()
bpy.context.scene.frame_end = 8
for _ in range(2):
    bpy.ops.yeadon.add_ragdoll()
    bpy.ops.yeadon.remove_ragdoll()
os._exit(0)
"""


def test_removing_a_ragdoll_reads_no_freed_memory():
    command, root = [sys.executable, "-c", RAGDOLL_TWICE], Path(__file__).parents[2]
    assert subprocess.run(command, cwd=root, env=os.environ | POISONED, check=False).returncode == 0


@pytest.mark.skipif(bpy.app.version < (4, 5), reason="any property with a getter crashes its exit")
def test_a_script_may_end_with_the_add_on_registered():
    script = "import bpy, yeadon_addon; yeadon_addon.register(); bpy.ops.yeadon.add_rig()"
    assert subprocess.run([sys.executable, "-c", script], check=False, timeout=120).returncode == 0
