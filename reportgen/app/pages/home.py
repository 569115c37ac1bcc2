"""The first page, and what belongs to no draft or report."""

from flask import Blueprint, Response, render_template

from reportgen.app import guard
from reportgen.app.controller import controller
from reportgen.report.document import theme

pages = Blueprint("home", __name__)


@pages.get("/")
def show() -> str:
    store = controller().store
    reports = store.reports()
    drafts = [(draft, controller().running(draft)) for draft in store.drafts()]
    replaced = {report.draft.replaces for report in reports}
    return render_template("home.html", reports=reports, drafts=drafts, replaced=replaced)


@pages.get("/theme.css")
def colours() -> Response:
    """The report's own, so that the two cannot drift apart."""
    return Response(render_template("theme.css", theme=theme), mimetype="text/css")


@pages.post("/quit")
def close() -> Response:
    response = Response(render_template("closed.html", theme=theme))
    response.headers["Content-Security-Policy"] = guard.SANDBOX
    response.call_on_close(controller().closing.set)
    return response
