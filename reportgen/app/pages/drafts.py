"""From uploaded files to a report: the form, the run, and the way back from a refusal."""

import base64
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import IO, NamedTuple

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from reportgen.app import fields
from reportgen.app.controller import controller
from reportgen.app.form import Form
from reportgen.app.records import Answers, Draft
from reportgen.jobs import JOBS


class JobWords(NamedTuple):
    noun: str
    heading: str
    button: str


JOB_WORDS = {
    "build": JobWords("Model", "Set up your report", "Build the report"),
    "score": JobWords("Scored file", "Score a new file", "Score the file"),
    "evaluate": JobWords("Outside scores", "Judge scores made elsewhere", "Judge the scores"),
    "follow-up": JobWords("Follow-up", "Follow up the campaign", "See whether it worked"),
}
_PACKAGE = Path(__file__).parents[2]
_EXAMPLES = _PACKAGE / "examples" if (_PACKAGE / "examples").is_dir() else _PACKAGE.parent / "examples"

pages = Blueprint("drafts", __name__, url_prefix="/drafts")


def uploaded() -> list[tuple[str, IO[bytes]]]:
    return [(file.filename, file.stream) for file in request.files.getlist("files") if file.filename]


def start_draft(
    job: str,
    files: Iterable[tuple[str, IO[bytes]]],
    answers: Answers,
    *,
    back: str,
    parent: str | None = None,
) -> ResponseReturnValue:
    """Files that no answer could make readable are not kept."""
    if not (files := list(files)):
        flash("Choose a file first.", "bad")
        return redirect(back, 303)
    draft = controller().store.create_draft(job, files, answers, parent=parent)
    preview = controller().preview(draft)
    has_choices = preview.columns or len(preview.sheets) > 1
    if preview.problem and not (has_choices or preview.problem.fields):
        controller().store.discard(draft)
        flash(str(preview.problem)[:1500], "bad")  # it travels in a cookie
        return redirect(back, 303)
    return to_draft(draft)


def to_draft(draft: Draft, field: str | None = None) -> ResponseReturnValue:
    return redirect(url_for("drafts.show", id=draft.id, _anchor=field), 303)


@pages.post("/new/<job>")
def new(job: str) -> ResponseReturnValue:
    if job not in JOBS or JOBS[job].starts_from_a_report:
        abort(404)
    return start_draft(job, uploaded(), {"scorecard": ["true"]}, back=url_for("home.show"))


@pages.post("/example")
def example() -> ResponseReturnValue:
    answers = fields.as_answers(tomllib.loads((_EXAMPLES / "churn.toml").read_text("utf-8")))
    answers |= {fields.INTENT: ["campaign"], "scorecard": ["true"]}
    with (_EXAMPLES / "churn.xlsx").open("rb") as file:
        return start_draft("build", [("churn.xlsx", file)], answers, back=url_for("home.show"))


@pages.get("/<id>")
def show(id: str) -> ResponseReturnValue:
    run = controller().runs.get(id)
    if run and run.is_active:  # asked first: the draft goes a moment before its run ends
        return render_template(
            "progress.html", run=run, cancel=url_for(".cancel", id=id), heading="Making your report"
        )
    draft = _draft(id)
    parent = controller().store.report_of(draft.parent)
    return render_template(
        "draft.html", draft=draft, parent=parent, form=Form(draft, controller().preview(draft))
    )


@pages.post("/<id>")
def answer(id: str) -> ResponseReturnValue:
    draft = _draft(id)
    action = request.form.get("do")
    controller().answer(draft, _answers(draft), start=action == "start")
    return ("", 204) if action == "keep" else to_draft(draft)


@pages.post("/<id>/cancel")
def cancel(id: str) -> ResponseReturnValue:
    controller().stop(id)
    draft = _draft(id)
    flash("Cancelled. Nothing was written, and your answers are kept.", "info")
    return to_draft(draft)


@pages.post("/<id>/discard")
def discard(id: str) -> ResponseReturnValue:
    controller().stop(id)
    controller().store.discard(_draft(id))
    flash("Discarded, with its copy of your files.", "info")
    return redirect(url_for("home.show"), 303)


def _draft(id: str) -> Draft:
    """A tab that still shows a finished draft is sent on to its report."""
    draft = next((draft for draft in controller().store.drafts() if draft.id == id), None)
    if draft is None:
        report = controller().store.report_of(id)
        abort(redirect(url_for("reports.show", name=report.name), 303) if report else 404)
    return draft


def _answers(draft: Draft) -> Answers:
    offered = fields.fields_of(draft.job)
    names = (fields.INTENT, fields.LIFT_SKIPS, *offered)
    answers = {name: request.form.getlist(name) for name in names if name in request.form}
    for name, field in offered.items():
        if field.widget == "picture":  # the form only says whether to keep it
            answers[name] = draft.answers.get(name, []) if name in answers else []
            if picture := request.files.get(name):
                answers[name] = [f"data:;base64,{base64.b64encode(picture.read()).decode()}"]
    return answers
