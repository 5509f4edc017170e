"""The page of a rating."""

from arena.report.failures import Failure
from arena.report.templates import template
from arena.runs.rating.result import (
    Rating,
    about_scale,
    other_remarks,
    preflop_remarks,
    rows,
    table_remarks,
    tables,
)


def render_rating(rating: Rating, failure: Failure | None) -> str:
    return template("rating.html.j2", "arena.runs.rating").render(
        title=rating._summary().heading,
        rows=rows(rating),
        about_scale=about_scale(rating),
        name=rating.name,
        failure=failure,
        tables=[
            (name, table_remarks(name, table), preflop_remarks(name, table))
            for name, table in tables(rating).items()
        ],
        remarks=other_remarks(rating),
    )
