"""The generated rig: an armature with one bone per segment, its solids and its soles."""
