"""A finished report: read it, take its files, answer its questions, use it again, check it, delete it."""

import io
import zipfile
from pathlib import Path

from flask import Blueprint, Response, abort, flash, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from reportgen.app import fields, guard, purposes
from reportgen.app.controller import controller
from reportgen.app.pages import drafts
from reportgen.app.records import Draft
from reportgen.app.store import INPUT, PAGE_COPY, RECORD, StoredReport
from reportgen.archive.folder import FILES
from reportgen.jobs import JOBS
from reportgen.utils import shell

# What a report is for and how it looks carry over to the next. How its file was read does not.
_CARRIED = {
    *(fields.INTENT, "no_rows", *purposes.FOR_A_PURPOSE, *purposes.ABOUT_THE_REPORT),
    *(name for name, field in fields.FIELDS.items() if field.group == "File only"),
} - {"title"}

pages = Blueprint("reports", __name__, url_prefix="/reports/<name>")


@pages.get("/")
def show(name: str) -> str:
    report = _report(name)
    parent = controller().store.report_of(report.draft.parent)
    newer = [other for other in controller().store.reports() if other.draft.replaces == report.draft.id]
    return render_template(
        "report.html",
        report=report,
        files=_files(report),
        parent=parent,
        can_change=_can_change(report),
        newer=newer,
        uses=_uses(report),
        intent=fields.intent_of(report.draft.answers),
        command=_command(report, parent),
    )


@pages.get("/files/<file>")
def file(name: str, file: str) -> Response:
    report = _report(name)
    if file not in _files(report):
        abort(404)
    stem, _, suffix = file.partition(".")
    saved_as = f"{report.name}.{suffix}" if stem == "report" else f"{report.name}-{file}"
    response = send_file(report.folder / file, as_attachment=file != "report.html", download_name=saved_as)
    response.headers["Content-Security-Policy"] = guard.SANDBOX
    return response


@pages.get("/reading")
def reading(name: str) -> Response:
    """report.html, or the copy of it that names fields in place of flags."""
    report = _report(name)
    if "report.html" not in _files(report):
        abort(404)
    copy = report.folder / PAGE_COPY
    html = (copy if copy.is_file() else report.folder / "report.html").read_text("utf-8", errors="replace")
    return Response(html, headers={"Content-Security-Policy": guard.SANDBOX})


@pages.get("/folder.zip")
def folder(name: str) -> Response:
    """Without the uploaded files, which stay where the page says they are."""
    report = _report(name)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in _files(report):
            archive.write(report.folder / file, f"{report.name}/{file}")
    content.seek(0)
    return send_file(content, as_attachment=True, download_name=f"{report.name}.zip")


@pages.post("/change")
def change(name: str) -> ResponseReturnValue:
    report = _report(name)
    if not _can_change(report):  # from a tab that was opened before; the page now says why
        return redirect(url_for(".show", name=name), 303)
    return drafts.to_draft(_redraft(report), request.form.get("field"))


@pages.post("/doubts")
def settle(name: str) -> ResponseReturnValue:
    report = _report(name)
    said = {doubt.column: request.form.get(f"known-{at}") for at, doubt in enumerate(report.summary.doubts)}
    known = [column for column in said if said[column] == "yes"]
    late = [column for column in said if said[column] == "no"]
    if not (known or late):
        flash("Answer Yes or No for at least one column.", "bad")
        return redirect(url_for(".show", name=name), 303)
    draft = _redraft(report)
    draft.replaces = report.draft.id
    answers = draft.answers
    for setting, field in fields.fields_of(draft.job).items():
        if field.group in ("Columns", "Model") and setting in answers:  # these would ask to use or shape it
            answers[setting] = _without(late, field, answers[setting])
    answers["keep"] = [*answers.get("keep", []), *known]
    answers["exclude"] = [*answers.get("exclude", []), *late]
    controller().answer(draft, answers, start=True)
    return drafts.to_draft(draft)


@pages.route("/<job>", methods=["GET", "POST"])
def use(name: str, job: str) -> ResponseReturnValue:
    report = _report(name)
    if job not in _uses(report):
        abort(404)
    if request.method == "GET":
        return render_template("upload.html", report=report, job=job)
    answers = report.draft.answers
    wanted = _CARRIED & {fields.INTENT, *fields.in_force(report.draft.job, answers)}
    carried = {setting: typed for setting, typed in answers.items() if setting in wanted}
    return drafts.start_draft(job, drafts.uploaded(), carried, back=request.path, parent=report.draft.id)


@pages.route("/verify", methods=["GET", "POST"])
def verify(name: str) -> ResponseReturnValue:
    report = _report(name)
    if request.method == "POST":
        controller().verify(report)
        return redirect(request.path, 303)
    task = controller().verifications.get(report.draft.id)
    if task and task.is_active:
        cancel = url_for(".stop_verifying", name=name)
        return render_template("progress.html", run=task, cancel=cancel, heading="Checking the report")
    completion = task.completion if task else None
    if not (completion and (completion.result or completion.problem)):
        return redirect(url_for(".show", name=name), 303)
    found = completion.result or {"differences": [str(completion.problem)], "notes": []}
    return render_template("verified.html", report=report, **found)


@pages.post("/verify/cancel")
def stop_verifying(name: str) -> ResponseReturnValue:
    controller().stop(_report(name).draft.id)
    return redirect(url_for(".show", name=name), 303)


@pages.route("/delete", methods=["GET", "POST"])
def delete(name: str) -> ResponseReturnValue:
    report = _report(name)
    if request.method == "GET":
        paths = [
            path.relative_to(report.folder) for path in sorted(report.folder.rglob("*")) if path.is_file()
        ]
        ours = {*map(Path, (*FILES, RECORD, PAGE_COPY)), *(Path(INPUT, file) for file in report.draft.files)}
        built_on = [other for other in controller().store.reports() if other.draft.parent == report.draft.id]
        others = [str(path) for path in paths if path not in ours]
        return render_template("delete.html", report=report, others=others, built_on=built_on)
    controller().stop(report.draft.id)
    controller().store.delete(report)
    flash(f"{report.name} is deleted, with its copy of your files.", "info")
    return redirect(url_for("home.show"), 303)


def _report(name: str) -> StoredReport:
    return next((report for report in controller().store.reports() if report.name == name), None) or abort(
        404
    )


def _files(report: StoredReport) -> list[str]:
    return [name for name in FILES if (report.folder / name).is_file()]


def _uses(report: StoredReport) -> list[str]:
    """The jobs that can start from it."""
    is_campaign = report.summary.has_list and fields.intent_of(report.draft.answers) == "campaign"
    suits = {"score": report.draft.job == "build", "follow-up": is_campaign}
    return [name for name, job in JOBS.items() if job.starts_from_a_report and suits.get(name)]


def _can_change(report: StoredReport) -> bool:
    """Making it again needs the report whose model or list it used."""
    return report.draft.parent is None or controller().store.report_of(report.draft.parent) is not None


def _redraft(report: StoredReport) -> Draft:
    """A new draft of the same files and answers. The report itself is never changed."""
    files = ((path.name, path.open("rb")) for path in report.inputs)
    return controller().store.create_draft(
        report.draft.job, files, dict(report.draft.answers), parent=report.draft.parent
    )


def _without(columns: list[str], field: fields.FormField, typed: list[str]) -> list[str]:
    if field.widget == "lines":
        starts = tuple(f"{column}=" for column in columns)
        return [
            "\n".join(line for text in typed for line in text.splitlines() if not line.startswith(starts))
        ]
    return [text for text in typed if text not in columns] if field.widget == "column" else typed


def _command(report: StoredReport, parent: StoredReport | None) -> str:
    """To be run in the reports folder."""
    earlier = [parent.name if parent else "REPORT_DIR"] if report.draft.parent else []
    paths = [*earlier, *(f"{report.name}/{INPUT}/{file}" for file in report.draft.files)]
    words = [*paths, "--config", f"{report.name}/settings.toml"]
    words = [f"./{word}" if word.startswith("-") and word != "--config" else word for word in words]
    return shell.command(["reportgen", report.draft.job, *words])
