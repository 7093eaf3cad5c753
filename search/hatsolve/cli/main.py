"""The entry point: finds the command, and turns errors into messages and exit codes."""

import gc
import logging
import os
import signal
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NoReturn

from hatsolve.cli.output import (
    Exit,
    Notices,
    guarded_streams,
    long_notice,
    notice,
    print_json,
    reserve_standard_descriptors,
)
from hatsolve.cli.stopping import alarm, stopping_gently
from hatsolve.cli.vetting import (
    flattened,
    require_inputs_kept,
    require_known_options,
    require_open_streams,
    require_whole_numbers,
)
from hatsolve.model.errors import InputError, InternalError
from hatsolve.runtime.deadline import Deadline, Overdue
from hatsolve.version import __version__

# Each command lives in hatsolve.cli.<name> as `command`, and is imported only when it is run.
COMMANDS = {
    "solve": "Find the best strategy, or prove that none wins.",
    "number": "Find the hat guessing number of a graph.",
    "frontier": "Find the maximal lists of colors with which a graph wins.",
    "engines": "List the engines, and say which can take a game.",
    "verify": "Check a result, a strategy or a folder of results, with no solver.",
    "replay": "Find the proofs that an outline leaves out, and check them.",
    "show": "Describe a game or a result.",
    "explain": "Give the shortest description that fits a strategy.",
    "play": "Show each player's guess on one deal.",
    "export": "Write a result as tables, code, a page or a proof.",
    "build": "Write an explicit strategy.",
    "compare": "Put the optimum beside every construction and bound.",
    "groups": "List the groups that build knows.",
    "count": "Count winning strategies or their classes.",
    "classify": "Say what kind of N-suit strategy a file holds.",
    "latin": "Count, sample and complete Latin hypercubes.",
    "census": "Find the hat guessing number of each graph in a file.",
    "penney": "Solve Penney's coin game exactly.",
}

# Ctrl-C, SIGTERM and SIGHUP end these as a time limit would.
KEEP_THEIR_WORK = ("solve", "number", "frontier", "count", "latin", "census", "replay")

# These seldom need a worker or a verdict. The others start a fork server.
WORK_ALONE = ("engines", "play", "groups", "count", "latin", "penney")

GC_THRESHOLD = 200_000

OVERVIEW = """Solve hat guessing games, with proofs.

Example: hatsolve solve winkler --players 12 -o f12.json"""


def main(arguments: Sequence[str], *, owns_process: bool = False) -> int:
    """Run one command and return its exit code. It forks only a process that it owns."""
    log, notices = logging.getLogger("hatsolve"), Notices()
    log.addHandler(notices)
    try:
        with guarded_streams():
            return _dispatch(arguments, owns_process)
    except InputError as error:
        notice(f"error: {error}")
        return Exit.BAD_INPUT
    except MemoryError:
        notice("error: out of memory: this input is too large for this machine")
        return Exit.BAD_INPUT
    except InternalError as error:
        long_notice(f"internal error: {error}")
        return Exit.INTERNAL
    except KeyboardInterrupt:
        notice("interrupted")
        return Exit.INTERRUPTED
    except Exception:
        import traceback

        long_notice(f"{traceback.format_exc()}internal error: this is a fault in hatsolve; please report it")
        return Exit.INTERNAL
    finally:
        log.removeHandler(notices)
        log.setLevel(logging.NOTSET)


def _dispatch(arguments: Sequence[str], owns_process: bool) -> int:
    from cyclopts import App, CycloptsError, Parameter

    app = App(
        name="hatsolve",
        help=OVERVIEW,
        help_format="plaintext",
        version=__version__,
        default_parameter=Parameter(negative=()),
    )
    for order, (name, summary) in enumerate(COMMANDS.items()):
        # The summary would replace the command's own, longer help.
        short_help = None if name in arguments[:1] else summary
        app.command(f"hatsolve.cli.{name}:command", name=name, help=short_help, sort_key=order)
    try:
        command, bound, _ = app.parse_args(list(arguments), print_error=False, exit_on_error=False)
    except (CycloptsError, OverflowError) as error:
        require_known_options(app, arguments)
        raise InputError(str(error).strip()) from None
    values = flattened(bound.arguments)
    # This takes as long as parsing, so it is done only if an unknown option may have passed for a value.
    if any("--" in str(value) for value in values.values()):
        require_known_options(app, arguments)
    require_whole_numbers(values, arguments)
    require_open_streams(values)
    require_inputs_kept(values)
    # Help and the version are printed by cyclopts' own functions.
    if owns_process and command.__module__.startswith("hatsolve.") and arguments[0] not in WORK_ALONE:
        from hatsolve.runtime.forking import start_server

        start_server()
    if arguments[:1] and arguments[0] in KEEP_THEIR_WORK:
        with stopping_gently(ring=arguments[0] != "census") as signals:
            code = _run(partial(command, *bound.args, **bound.kwargs), values, arguments)
        return Exit.INTERRUPTED if signal.SIGINT in signals else code
    return _run(partial(command, *bound.args, **bound.kwargs), values, arguments)


def _run(command: Callable[[], Any], values: Mapping[str, Any], arguments: Sequence[str]) -> int:
    try:
        # The limit of a census is for each graph.
        with alarm(None if "census" in arguments[:1] else values.get("time_limit")):
            return int(command() or Exit.ANSWERED)
    except Overdue:
        reason = "interrupted" if Deadline.cut_short else "out of time"
        unknown = {"status": "unknown", "certified": False, "reason": reason}
        if values.get("json"):
            print_json(unknown | {"valid": False} if "verify" in arguments[:1] else unknown)
        else:
            print(f"Unknown: {reason}.")
        return Exit.UNDECIDED


def run() -> NoReturn:
    reserve_standard_descriptors()
    # Start-up is mostly imports, which make no garbage; nor do we need a pool of threads for linear algebra.
    gc.set_threshold(GC_THRESHOLD)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Exact answers can have more digits than Python prints by default.
    sys.set_int_max_str_digits(1_000_000)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    code = main(sys.argv[1:], owns_process=True)
    gc.freeze()  # Spares the collections at exit.
    sys.exit(code)
