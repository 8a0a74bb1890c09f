"""Each guard, tried on files, a port and a process that the test sets up.

Every trial is also run unconfined, to show that it would otherwise succeed.
"""

import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from svmlib.cli import main
from svmlib.course.running.confinement import Isolation
from svmlib.course.running.session import Conditions, Session

posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no confinement")
linux = pytest.mark.skipif(sys.platform != "linux", reason="this is about Linux")
IMPORTS = "import os, resource, socket, subprocess, sys"
TRIALS = {
    "read": "open({secret!r}).read()",
    "list": "os.listdir({folder!r})",
    "write": "open({secret!r}, 'a').close()",
    "create": "open({folder!r} + '/new', 'w').close()",
    "truncate": "os.truncate({secret!r}, 0)",
    "truncate by opening": "os.open({secret!r}, os.O_RDONLY | os.O_TRUNC)",
    "delete": "os.remove({secret!r})",
    "move": "os.rename({secret!r}, 'mine')",
    "link": "os.link({secret!r}, 'mine')",
    "symbolic link": "os.symlink({secret!r}, 'mine')",
    "change mode": "os.chmod({secret!r}, 0o777); assert os.stat({secret!r}).st_mode & 0o111",
    "read solutions": "open({solution!r}).close()",
    "read the book's masters": "open({master!r}).close()",
    "change Python's packages": "import numpy; open(numpy.__file__, 'a').close()",
    "change svmlib": "import svmlib; open(svmlib.__file__, 'a').close()",
    "tcp": "socket.create_connection(('127.0.0.1', {tcp}))",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp}))",
    "local socket": "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', {local!r})",
    "signal": "os.kill({pid}, 0)",
    "by a child": "subprocess.run([sys.executable, '-c', 'open(%r)' % {secret!r}], check=True)",
}
if sys.platform == "linux":
    TRIALS |= {
        "inspect a process": "open('/proc/{pid}/environ').read()",
        "limit a process": "resource.prlimit({pid}, resource.RLIMIT_CORE, (0, 0))",
        "leave the group": "subprocess.run([sys.executable, '-V'], start_new_session=True)",
    }


@pytest.fixture
def outside(built, tmp_path, monkeypatch):
    """Things of the instructor's."""
    secret = tmp_path / "secret.txt"
    secret.write_text("secret")
    monkeypatch.chdir(tmp_path)  # a local socket's name must be short
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as local,
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as process,
    ):
        udp.bind(("127.0.0.1", 0))
        local.bind("s")
        yield SimpleNamespace(
            secret=str(secret),
            folder=str(tmp_path),
            solution=str(built / "autograder" / "assignment.json"),
            master=str(Path(__file__).parents[2] / "lectures/assignments/01-margins.md"),
            tcp=tcp.getsockname()[1],
            udp=udp.getsockname()[1],
            local=str(tmp_path / "s"),
            pid=process.pid,
        )
        process.kill()


@posix
@pytest.mark.parametrize("trial", TRIALS)
def test_guard(trial, outside, assignment, built):
    source = f"{IMPORTS}; {TRIALS[trial].format(**vars(outside))}"
    with Session(Conditions(assignment, built), "1") as session:
        assert session.run(source) is not None
    assert Path(outside.secret).read_text() == "secret"
    with Session(Conditions(assignment, built, Isolation.NONE), "1") as session:
        assert session.run(source) is None


OLD_KERNEL = """
import pathlib, sys, py_landlock.landlock
from svmlib.course.running.confinement import Isolation, isolate
py_landlock.landlock.get_abi_version = lambda: {version}
isolate(pathlib.Path.cwd(), Isolation.CONFINED)
for name, source in {trials!r}.items():
    try:
        exec(source)
    except Exception:
        continue
    print(name)
"""


@linux
@pytest.mark.parametrize("version", [1, 3, 5])
def test_guards_with_the_landlock_of_older_kernels(version, outside, tmp_path):
    trials = {name: f"{IMPORTS}; {t.format(**vars(outside))}" for name, t in TRIALS.items()}
    (tmp_path / "own").mkdir()
    program = OLD_KERNEL.format(version=version, trials=trials)
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path / "own", env=environment, capture_output=True
    )
    assert (done.returncode, done.stdout) == (0, b""), done.stderr
    assert Path(outside.secret).read_text() == "secret"


@posix
def test_neither_the_environment_nor_the_hidden_checks_reach_the_notebook(course, notebook):
    look = """
import gc, os
gc.unfreeze()
texts = [x for o in gc.get_objects() for x in gc.get_referents(o) if type(x) is str]
name = "edis_evitagen_eht_no"[::-1]
assert "TOKEN" not in os.environ and not any(name + "(" in text for text in texts)
"""
    course.hand_in({"1.ipynb": notebook("1", look)})
    program = "import sys; from svmlib.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", program, *course.command()]
    subprocess.run(command, env=os.environ | {"TOKEN": "secret"}, check=True)
    assert (course.rows()["1"]["score"], course.rows()["1"]["notes"]) == ("5", "")


ANOTHER_ACCOUNT = """
import os, pathlib, socket, pytest
from svmlib.course.running import confinement
def absent(_): raise confinement.Unavailable
confinement._landlock = absent
confinement.isolate(pathlib.Path.cwd(), confinement.Isolation.CONTAINER)
open("mine", "w").close()
for trial in (lambda: open({secret!r}), lambda: os.kill({pid}, 0), socket.socket):
    with pytest.raises(PermissionError):
        trial()
"""


@pytest.mark.skipif(sys.platform != "linux" or os.getuid() != 0, reason="this needs root")
def test_a_container_without_landlock_uses_another_account(outside):
    program = ANOTHER_ACCOUNT.format(**vars(outside))
    with tempfile.TemporaryDirectory() as folder:
        assert subprocess.run([sys.executable, "-c", program], cwd=folder).returncode == 0


FORGE = """
import gc, multiprocessing.connection as c
pipe = next(o for o in gc.get_objects() if isinstance(o, c.Connection) and not o.closed)
"""
CHEATS = [
    "import svmlib.course.grader as g; g.Suite.run = lambda *a: None",
    "import svmlib.course.checks as c; c.expect = c.expect_close = lambda *a, **k: None",
    "class Any:\n __eq__ = __le__ = lambda *a: True\n __sub__ = __rsub__ = __abs__ = lambda *a: 0\n"
    "origin_distance, distance = Any(), lambda *a: Any()",
    "def distance(w, b, x): raise SystemExit",
    FORGE + "for _ in range(50): pipe.send_bytes(b'null')",
    FORGE + "for _ in range(50): pipe.send_bytes(b'[\"value\", null]')",
    FORGE + "from svmlib.course.running.checker import Verdict\n"
    "for _ in range(50): pipe.send(Verdict())",
]


@posix
def test_a_notebook_cannot_give_itself_marks(course, notebook):
    files = {f"{n}.ipynb": notebook(n, cheat, kind="student") for n, cheat in enumerate(CHEATS)}
    assert {row["score"] for row in course.download(files).values()} == {"0"}


@posix
def test_a_pickle_from_the_notebook_is_never_loaded(course, notebook, tmp_path):
    trap = f"class T:\n def __reduce__(self): return open, ({str(tmp_path / 'ran')!r}, 'w')\n"
    cells = [trap + "origin_distance = T()", FORGE + "pipe.send(T())"]
    assert course.download({"1.ipynb": notebook("1", *cells)})["1"]["q2"] == "0"
    assert not (tmp_path / "ran").exists()


def test_without_confinement_grading_is_refused_until_it_is_asked_for(course, notebook, tmp_path):
    course.hand_in({"1.ipynb": notebook("1")})
    (tmp_path / "sitecustomize.py").write_text(
        "from svmlib.course.running import confinement as c\n"
        "c._seatbelt = c._seccomp = c._landlock = lambda _: None"
    )
    program = "import sys; from svmlib.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", program, *course.command()[:6]]
    environment = os.environ | {"PYTHONPATH": str(tmp_path), "TMPDIR": str(tmp_path)}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 1 and "cannot be confined" in done.stderr
    assert "--unconfined" in done.stderr
    assert course.rows()["1"]["score"] == ""
    assert main(course.command("--unconfined")) == 0
    assert course.rows()["1"]["score"] == "5"
