"""What all our operators share: errors become reports, and a greyed-out button says why."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, cast

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Context, Event, Object
from bpy_extras import io_utils

from ...errors import Finding, Severity, YeadonError
from ..data import overrides
from ..data.compat import PATH_OPTIONS
from ..data.results import Results
from ..data.selection import active_armature, is_generated
from ..workflows.wording import FIELDS, with_fields
from .lazy import LazyModule
from .panels import redraw

if TYPE_CHECKING:
    from ...formats import backups
else:
    backups = LazyModule("...formats.backups", __package__)


class Operator(bpy.types.Operator):
    """Subclasses implement `run`, and `unavailable` if they cannot always run."""

    bl_options = {"REGISTER", "UNDO"}
    cited_fields = FIELDS

    @classmethod
    def unavailable(cls, context: Context) -> str | None:
        return None

    @classmethod
    def poll(cls, context: Context) -> bool:
        reason = cls.unavailable(context)
        if reason is not None:
            cls.poll_message_set(reason)
        return reason is None

    def run(self, context: Context) -> None:
        raise NotImplementedError

    def execute(self, context: Context) -> set[Any]:
        try:
            with self.working():
                self.run(context)
        except YeadonError as error:
            return self.refuse(error)
        return {"FINISHED"}

    @contextmanager
    def working(self) -> Iterator[None]:
        """Surrounds all of an operator's work, or each slice of it."""
        with backups.recording() as warnings:
            yield
        self.report_findings(warnings)
        overrides.remember()  # now, since an autosave or a library's reload gives no notice
        redraw()  # Blender does not know of results and previews

    def browse(self, context: Context) -> set[Any]:
        """Opens the file browser, which then runs the operator. Call it from `invoke`."""
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def refuse(self, error: YeadonError) -> set[Any]:
        self.report({"ERROR"}, with_fields(str(error), self.cited_fields))
        return {"CANCELLED"}

    def report_findings(self, findings: Iterable[Finding]) -> None:
        for finding in findings:
            text = with_fields(str(finding), self.cited_fields)
            self.report({"INFO" if finding.severity is Severity.NOTE else "WARNING"}, text)


def path_field(name: str, description: str, *options: Any, subtype: Any = "FILE_PATH") -> Any:
    return StringProperty(
        name=name, description=description, subtype=subtype, options=PATH_OPTIONS | set(options)
    )


def full_path(path: str) -> str:
    """The path in a `path_field`, where "//" means the .blend file's folder."""
    if path.startswith("//") and not bpy.data.filepath:
        raise YeadonError(f"{path} is relative to this .blend file, which is not saved yet.")
    return bpy.path.abspath(path)


def chosen_path(operator: Any) -> str:
    return full_path(operator.filepath)


class ImportHelper(io_utils.ImportHelper):
    filepath: path_field("File Path", "The file to read", "SKIP_PRESET", "HIDDEN")


class ExportHelper(io_utils.ExportHelper):
    filepath: path_field("File Path", "The file to write")


class FigureOperator(Operator):
    """The base of operators on the active armature's body."""

    @classmethod
    def unavailable(cls, context: Context) -> str | None:
        return None if active_armature(context) else "Select a rig that has a Yeadon body"

    def armature(self, context: Context) -> Object:
        armature = active_armature(context)
        assert armature is not None  # by `poll`
        return armature


class ResultOperator(FigureOperator):
    """Needs the figure's entry in `results`."""

    results = cast("Results[Any]", None)  # Blender takes annotations for properties

    @classmethod
    def unavailable(cls, context: Context) -> str | None:
        armature = active_armature(context)
        if armature is not None and cls.results.of(armature) is None:
            return cls.results.first_step
        return super().unavailable(context)


class GeneratedRigOperator(FigureOperator):
    @classmethod
    def unavailable(cls, context: Context) -> str | None:
        armature = active_armature(context)
        return None if armature and is_generated(armature) else "Select a generated Yeadon rig"


class ReportOperator(FigureOperator):
    """Asks where to save a page or a table. `file_title` ends the name that it offers."""

    file_title = "report"

    filepath: path_field("File", "A name that ends in .html or .csv")
    filter_glob: StringProperty(
        description="The files that the browser lists", default="*.html;*.csv", options={"HIDDEN"}
    )
    check_existing: BoolProperty(
        description="Warn before overwriting a file", default=True, options={"HIDDEN"}
    )

    def invoke(self, context: Context, event: Event) -> set[Any]:
        name = bpy.path.clean_name(self.armature(context).name)
        self.filepath = self.filepath or f"{name}_{self.file_title}.html"
        return self.browse(context)
