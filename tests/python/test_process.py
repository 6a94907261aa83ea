"""Imports, forks and signals, each in an interpreter of its own."""

import os
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

FORK = """
    def in_fork(work):
        if (child := os.fork()) == 0:
            work()
            sys.stdout.flush()
            os._exit(0)
        assert os.waitpid(child, 0)[1] == 0
"""


def run(*scripts):
    """The words that the scripts print. The time limit only ends a deadlock."""
    script = "import os, sys\n" + "\n".join(map(textwrap.dedent, scripts))
    with subprocess.Popen(
        [sys.executable, "-c", script],
        cwd=Path(__file__).parent,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            output = process.communicate(timeout=120)[0]
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise
    assert process.returncode == 0
    return output.split()


def test_import_starts_no_thread_and_loads_only_numpy():
    assert run("""
        import goku
        print(len(os.listdir("/proc/self/task")), *{"torch", "scipy", "cupy"} & set(sys.modules))
    """) == ["1"]


def test_ctrl_c_interrupts_and_other_threads_run_meanwhile():
    # These exact resistances take seconds.
    assert run("""
        import signal, threading, time
        import goku, graphs

        def interrupt():
            while True:
                frame = sys._current_frames()[threading.main_thread().ident]
                if frame.f_code.co_name == "run":
                    time.sleep(0.2)
                    return os.kill(os.getpid(), signal.SIGINT)
                time.sleep(0.01)

        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Thread(target=interrupt, daemon=True).start()
        try:
            goku.effective_resistance(graphs.grid(700), error=0)
        except KeyboardInterrupt:
            print("interrupted", round(goku.fiedler(graphs.petersen()).eigenvalue, 5))
    """) == ["interrupted", "2.0"]


def test_a_fork_runs_on_one_thread_even_with_the_parents_solver():
    script = """
        import warnings
        import goku, graphs

        solver = goku.LaplacianSolver(graphs.grid(400), threads=2)
        expected = solver.resistances([[0], [999]])
        assert len(os.listdir("/proc/self/task")) > 1

        def work():
            graphs.assert_equal(solver.resistances([[0], [999]]), expected)
            with warnings.catch_warnings(record=True) as caught:
                goku.LaplacianSolver(graphs.grid(400), threads=2, device="cuda")
            assert "runs on the CPU" in str(caught[0].message)
            print(len(os.listdir("/proc/self/task")))

        in_fork(work)
    """
    assert run(FORK, script) == ["1"]


def test_goku_can_first_be_imported_in_a_fork_of_threaded_pytorch():
    script = """
        import graphs, torch

        torch.set_num_threads(2)
        given = torch.from_numpy(graphs.grid(200))
        torch.ones(10**6).exp()
        assert len(os.listdir("/proc/self/task")) > 1

        def work():
            import goku

            result = goku.sparsify(given, edges=60000, threads=2)
            print(result.graph.shape[1], torch.get_num_threads())

        in_fork(work)
    """
    assert run(FORK, script) == ["120000", "2"]


@pytest.mark.parametrize("imports", ["import goku, torch", "import torch, goku"])
def test_goku_shares_pytorchs_threads_and_forks_in_either_order_of_imports(imports):
    script = """
        import graphs

        def work():
            given = torch.from_numpy(graphs.grid(200))
            print(goku.sparsify(given, edges=60000).graph.shape[1])
            print(len(os.listdir("/proc/self/task")))

        torch.set_num_threads(1)
        work()
        torch.set_num_threads(2)
        torch.ones(10**6).exp()
        goku.LaplacianSolver(graphs.grid(400), threads=2)
        work()
        sys.stdout.flush()
        torch.set_num_threads(1)  # As a DataLoader's worker does.
        in_fork(work)
    """
    assert run(imports, FORK, script) == ["120000", "1", "120000", "2", "120000", "1"]
