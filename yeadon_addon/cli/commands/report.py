"""Write a printable page on a body: drawings, tables, 95% intervals, findings and method."""

import argparse
from pathlib import Path

from ...body.uncertainty import DEFAULT_SAMPLES, ErrorModel
from ...errors import YeadonError
from ...formats.output import write_file
from ...reports.body_report import body_report
from ...reports.body_review import review_body
from ...reports.body_tables import table_csv, write_tables
from ..body_arguments import add_body_arguments, body_from, refuse_to_replace_body
from ..quantities import millimeters


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_body_arguments(parser)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help="the page (.html), or the table of segments alone (.csv)",
    )
    parser.add_argument(
        "--tables", type=Path, metavar="FOLDER", help="write every table there, as CSV"
    )
    parser.add_argument(
        "--tape-error",
        type=millimeters,
        default=ErrorModel.tape,
        metavar="MM",
        help=f"standard deviation of a taped value (default: {1000 * ErrorModel.tape:g})",
    )
    parser.add_argument(
        "--density-error",
        type=float,
        default=100 * ErrorModel.density,
        metavar="PERCENT",
        help="standard deviation of a region's density (default: %(default)g)",
    )
    parser.add_argument(
        "--samples",
        type=int,
        default=DEFAULT_SAMPLES,
        help="random bodies behind the intervals (default: %(default)s)",
    )
    parser.add_argument("--seed", type=int, default=0, help="of those bodies (default: 0)")


def run(options: argparse.Namespace) -> None:
    output = options.output
    if output is None and options.tables is None:
        raise YeadonError("Say what to write: -o report.html, --tables FOLDER, or both.")
    if output is not None and output.suffix.lower() not in (".html", ".htm", ".csv"):
        raise YeadonError(
            f"Cannot write a report as {output}; use .html or .csv. A browser prints it to PDF."
        )
    refuse_to_replace_body(options)
    errors = ErrorModel(options.tape_error, options.density_error / 100)
    review = review_body(body_from(options), errors, samples=options.samples, seed=options.seed)
    written = write_tables(review, options.tables) if options.tables else []
    if output is not None:
        is_table = output.suffix.lower() == ".csv"
        content = table_csv(review, "segments") if is_table else body_report(review)
        written.append(write_file(output, content))
    for path in written:
        print(f"Wrote {path}")
