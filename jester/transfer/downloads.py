"""The exports, as staff download them."""

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, StreamingHttpResponse

from jester.ratings.models import RaterGroup
from jester.transfer import answer_export, joke_export, rating_export

EXPORT_RATINGS = "ratings.view_rating"


def download(request: HttpRequest, name: str) -> StreamingHttpResponse:
    if not request.user.has_perm("jokes.view_joke" if name == "jokes.csv" else EXPORT_RATINGS):
        raise PermissionDenied
    group = RaterGroup.with_code(request.GET["group"]) if "group" in request.GET else None
    streams = {  # none does anything until it is read
        "jokes.csv": joke_export.jokes_table(),
        "ratings.csv": rating_export.rating_rows(group=group),
        "ratings-matrix.csv": rating_export.rating_matrix(group=group),
        "answers.csv": answer_export.answer_rows(group=group),
        "answers-dictionary.csv": answer_export.dictionary(),
    }
    if name not in streams:
        raise Http404
    saved_as = f"{group.code}-{name}" if group else name
    headers = {"Content-Disposition": f'attachment; filename="{saved_as}"'}
    return StreamingHttpResponse(streams[name], "text/csv; charset=utf-8", headers=headers)
