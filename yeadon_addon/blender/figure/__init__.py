"""An armature bound to a subject: a generated rig, or the user's own character."""
