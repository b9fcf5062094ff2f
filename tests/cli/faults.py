"""Runs the command in a process of its own, in which something goes wrong while it writes."""

import multiprocessing
import os
import shutil
import signal
import sys
import tempfile

import pmml_assoc
from pmml_assoc.cli import main

# Imported once, by the server from which each process is forked.
for _name in sorted(set(pmml_assoc.__all__) - {"testing"}):
    getattr(pmml_assoc, _name)


def full_disk():
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))


def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    os.dup2(writer, 1)


def signalled(name):
    """The signal comes when there is most to leave behind: with a draft, and any temporary files, written."""

    def signal_first(function):
        def call(*arguments):
            os.kill(os.getpid(), getattr(signal, name))
            return function(*arguments)

        return call

    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would ignore these
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    os.fsync, shutil.copyfileobj = signal_first(os.fsync), signal_first(shutil.copyfileobj)


def crash():
    os.fsync = lambda descriptor: 1 / 0


def _run(arguments, fault, folder, errors):
    os.chdir(folder)
    os.environ["TMPDIR"] = tempfile.tempdir = str(folder / "temporary [files]")
    os.dup2(errors.fileno(), 2)
    sys.dont_write_bytecode = True
    signalled(fault) if fault.startswith("SIG") else globals()[fault]()
    main(list(map(str, arguments)))


def run_with_fault(arguments, fault, folder):
    """Gives the exit status, and the text on standard error."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__])
    reader, writer = context.Pipe(duplex=False)
    process = context.Process(target=_run, args=(arguments, fault, folder, writer))
    process.start()
    writer.close()
    with open(reader.fileno(), closefd=False) as errors:
        text = errors.read()
    process.join()
    return process.exitcode, text
