import bpy


def without_tooltip(properties):
    for item in properties:
        if item.is_runtime and not item.is_hidden:
            nested = getattr(item, "fixed_type", None)
            if isinstance(nested, bpy.types.PropertyGroup):
                yield from without_tooltip(nested.properties)
            else:
                shown = item, *getattr(item, "enum_items", ())
                yield from (each.identifier for each in shown if not each.description)


def test_every_button_field_and_choice_has_one(addon):
    operators = [getattr(bpy.ops.yeadon, name).get_rna_type() for name in dir(bpy.ops.yeadon)]
    assert [each.identifier for each in operators if len(each.description.split()) < 4] == []
    owners = bpy.types.Object, bpy.types.Scene, bpy.types.ViewLayer, bpy.types.WindowManager
    fields = [p for owner in owners for p in owner.bl_rna.properties if "yeadon" in p.identifier]
    fields += [field for each in operators for field in each.properties]
    assert list(without_tooltip(fields)) == []
