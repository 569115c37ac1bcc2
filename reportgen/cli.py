"""Flags in, one job, a few lines out."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any

import click

from reportgen.errors import OutputFailure, Refusal
from reportgen.settings import ABOUT, REPEATABLE, Settings, flag
from reportgen.text import printable
from reportgen.version import __version__

_PATH = click.Path(path_type=Path)
_INTERRUPTED = threading.Event()


class _Option(click.Option):
    group = "Output"


class _Command(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = [option for option in self.params if isinstance(option, _Option)]
        for group, members in groupby(options, lambda option: option.group):
            with formatter.section(group):
                formatter.write_dl([record for option in members if (record := option.get_help_record(ctx))])


def _options(command: str) -> Iterator[click.Parameter]:
    """Values stay text here: one place checks them, whether they come from flags, TOML or Python."""
    for name, about in ABOUT.items():
        if about.is_flag and command in about.commands:
            default = getattr(Settings, name)
            help = f"{about.help} Default: {default}." if type(default) in (int, float, str) else about.help
            help += " Repeatable." * (name in REPEATABLE)
            if about.placeholder:
                option = _Option(
                    [flag(name)], metavar=about.placeholder, multiple=name in REPEATABLE, help=help
                )
            else:
                switch = "--day-first/--month-first" if name == "day_first" else flag(name)
                option = _Option([switch], is_flag=True, default=None, help=help)
            option.group = about.group
            yield option
    yield _Option(["--config"], type=_PATH, metavar="FILE.toml", help="Settings file. Flags win over it.")
    yield _Option(["--force"], is_flag=True, help="Replace the report in --out, and touch nothing else.")


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="reportgen")
def commands() -> None:
    """Fit a logistic regression on a workbook; get a live Excel report with a matching HTML and PDF."""


def _add_reporting_command(name: str, help: str, *leading: click.Argument) -> None:
    files = click.Argument(["files"], nargs=-1, required=True, type=_PATH, metavar="FILE...")
    params = [*leading, files, *_options(name)]
    commands.add_command(
        _Command(name, params=params, help=help, callback=lambda **given: _report(name, **given))
    )


_add_reporting_command("build", "Fit a model and report on it. Only --target is needed.")
_add_reporting_command(
    "score",
    "Apply a model to new rows, with no refit.",
    click.Argument(["model"], type=_PATH, metavar="REPORT_DIR"),
)
_add_reporting_command("evaluate", "Report on scores made elsewhere. Needs --target and --score.")


def _report(
    job: str,
    files: tuple[Path, ...],
    config: Path | None,
    force: bool,
    model: Path | None = None,
    **flags: Any,
) -> None:
    from reportgen.archive.folder import free_name, require_room
    from reportgen.configuration import settings_for
    from reportgen.web import Press

    settings = settings_for(job, {name: value for name, value in flags.items() if value != ()}, config)
    _catch_slips(files, model)
    folder = settings.out or free_name(files[0])
    model = model / "model.json" if model and model.is_dir() else model
    require_room(folder, force, files, model)
    with ExitStack() as stack:
        # Started first, so that it loads on another core while this one reads and fits.
        press = stack.enter_context(Press()) if "pdf" in settings.formats else None
        progress = stack.enter_context(_progress(settings.quiet))
        from reportgen import terminal
        from reportgen.jobs.build import run_build
        from reportgen.jobs.evaluate import run_evaluate
        from reportgen.jobs.saving import Destination, save
        from reportgen.jobs.score import run_score, unaltered_model

        if model:
            run = run_score(unaltered_model(model), files, settings, progress)
        else:
            run = (run_build if job == "build" else run_evaluate)(files, settings, progress)
        warnings = save(run, Destination(folder, force, files, model), press, progress)
    _say(terminal.problem_lines(run) if settings.quiet else terminal.lines(run, folder), err=settings.quiet)
    _say(warnings, err=True)


def _catch_slips(files: tuple[Path, ...], model: Path | None) -> None:
    if model and model.is_file() and files[0].is_dir():
        raise Refusal(f"The report folder comes first: reportgen score {files[0]} {model}")
    for file in files[1:]:
        if not file.suffix and not file.exists():
            raise Refusal(
                f"There is no file {file}. To give a flag several values, repeat the flag before each."
            )


@commands.command()
@click.argument("report_dir", type=_PATH)
@click.argument("files", nargs=-1, type=_PATH, metavar="[FILE]...")
def verify(report_dir: Path, files: tuple[Path, ...]) -> int:
    """Check a report folder; with its input, rerun and compare."""
    with _progress(quiet=False) as progress:
        from reportgen.jobs.verify import run_verify

        result = run_verify(report_dir, files, progress)
    _say([*result.differences, *result.notes, "Verified." if result else "Not verified."])
    return 0 if result else 1


@contextmanager
def _progress(quiet: bool) -> Iterator[Callable[[str], object]]:
    def checkpoint(stage: str) -> str:
        if _INTERRUPTED.is_set():  # a library that was being imported swallowed the first one
            raise KeyboardInterrupt
        return stage

    if quiet or not sys.stderr.isatty():
        yield checkpoint
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

    columns = (SpinnerColumn(), "{task.description}", TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as display:
        task = display.add_task("Starting", total=None)
        yield lambda stage: display.update(task, description=checkpoint(stage))


def _say(lines: list[str], err: bool = False) -> None:
    for line in lines:
        click.echo(printable(line), err=err)


def run(arguments: list[str] | None = None) -> int:
    """The exit status: 0 done, 1 a difference or a file that could not be made, 2 refused."""
    try:
        return commands.main(arguments, "reportgen", standalone_mode=False) or 0
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except (Refusal, OutputFailure) as error:
        _say(str(error).splitlines(), err=True)
        return 2 if isinstance(error, Refusal) else 1
    except Exception as error:  # an interrupted import can surface as any error
        if not (isinstance(error, click.Abort) or _INTERRUPTED.is_set()):
            raise
        _say(["Interrupted."], err=True)
        return 130


def _interrupt(*_: object) -> None:
    _INTERRUPTED.set()
    raise KeyboardInterrupt


def main() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):  # so that being stopped also undoes a write
        signal.signal(number, _interrupt)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    # The second core is better spent on the PDF, and one thread sums in the same order on any machine.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Collecting garbage and tearing down the libraries would take a fifth of a small run, for nothing.
    gc.disable()
    os._exit(run())
