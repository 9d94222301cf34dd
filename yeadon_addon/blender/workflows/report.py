"""What the report's buttons do."""

from pathlib import Path

from bpy.types import Object, Scene

from ...body.uncertainty import ErrorModel
from ...errors import Finding, Severity, YeadonError
from ...formats.output import write_file
from ...reports.body_report import body_report
from ...reports.body_review import BodyReview, review_body
from ...reports.body_tables import write_tables
from ..data import keys
from ..data.settings.report import settings_of
from ..data.storage import named_body
from ..data.units import as_typed
from ..figure.kinds import figure_of


def save_report(scene: Scene, armature: Object, path: str) -> Path:
    if not Path(path).name:
        raise YeadonError("Give the report a file name.")
    target = path if Path(path).suffix.lower() in (".html", ".htm") else f"{path}.html"
    return write_file(target, body_report(_review(scene, armature)))


def save_tables(scene: Scene, armature: Object, folder: str) -> list[Path]:
    if not folder:
        raise YeadonError("Choose a folder for the tables.")
    return write_tables(_review(scene, armature), Path(folder))


def error_model(scene: Scene) -> ErrorModel:
    settings = settings_of(scene)
    return ErrorModel(as_typed(settings.tape_error) / 1000, as_typed(settings.density_error) / 100)


def unapplied_edits(armature: Object) -> list[Finding]:
    message = "Some edits are not applied, so this describes the last valid body."
    return [Finding(Severity.WARNING, message)] if armature.get(keys.DRAFT) else []


def _review(scene: Scene, armature: Object) -> BodyReview:
    return review_body(named_body(armature, figure_of(armature, scene).body), error_model(scene))
