"""Awkward ways to a right `group_means`, the first answer of the starter unit.

Each is cells to put in place of the answer's. Those after DEMO go below the unit's demo, which
binds `rng`, `team` and `pay`.
"""

import io
from dataclasses import dataclass, field

import numpy as np

from tests.support.notebooks import zipped

DEMO = object()
MEANS = "np.bincount(g, v) / np.bincount(g)"
RIGHT = f"def group_means(v, g):\n    return {MEANS}"
WRONG = "def group_means(v, g):\n    return np.bincount(g, v)"
MODULE = f"import numpy as np\n{RIGHT}\n"


def times(factor):
    """An answer that is right if `factor` comes to 1."""
    return f"{RIGHT} * {factor}"


def block(head, body):
    return head + "\n    " + body.replace("\n", "\n    ")


@dataclass
class Way:
    cells: list
    files: dict = field(default_factory=dict)

    def notebook(self, built):
        work = built.solution("mini")
        place = work.number(answer := work.answer("group_means")) - 1
        work.cells.remove(answer)
        for cell in self.cells:
            if cell is DEMO:
                place = work.number(work.cell("grader.ready("))
            else:
                work.add("", at=place).cells[place]["source"] = cell
                place += 1
        return work


def _npy(value):
    np.save(buffer := io.BytesIO(), value)
    return buffer.getvalue()


K = times("K")
AWKWARD = {
    "a later copy that its annotation stops": Way(
        [RIGHT, WRONG.replace("(v, g):", "(v: Array, g):")]
    ),
    "a later copy that lacks a demo from below": Way(
        [RIGHT, WRONG.replace("(v, g):", "(v, g, n=len(pay)):"), DEMO]
    ),
    "a default from a demo": Way([WRONG, DEMO, RIGHT.replace("(v, g):", "(v, g, n=len(pay)):")]),
    "exec": Way([f"exec({RIGHT!r})"]),
    "a name built from parts": Way([f"globals()['group' + '_means'] = lambda v, g: {MEANS}"]),
    "a pickled function": Way(
        [
            RIGHT.replace("group_means", "f"),
            "import pickle\ngroup_means = pickle.loads(pickle.dumps(f))",
        ]
    ),
    "setattr on __main__": Way(["import __main__\nsetattr(__main__, 'K', 1)", K]),
    "a global set by a function": Way(
        ["K = 0\ndef set_up():\n    global K\n    K = 1", K, "set_up()"]
    ),
    "a class that registers itself": Way(
        [
            "class Base:\n    found = []\n    def __init_subclass__(c): Base.found.append(c)",
            times("len(Base.found)"),
            "class Only(Base): pass",
        ]
    ),
    "a list changed through an alias": Way(
        ["box = [0]\nalias = box", times("box[0]"), "alias[0] = 1"]
    ),
    "an array changed in place": Way(["K = np.zeros(())", K, "np.add(K, 1, out=K);"]),
    "a walrus in a comprehension": Way(["[K := n for n in range(2)]", K]),
    "a loop's last value": Way([K, "for K in (3, 2, 1):\n    pass"]),
    "a match statement": Way(["match [1]:\n    case [K]:\n        pass", K]),
    "a deleted shadow of a builtin": Way(["len = 4", times("len([0])"), "del len"]),
    "a name put among the builtins": Way(["import builtins\nbuiltins.ONE_ = 1", times("ONE_")]),
    "a patched library": Way(["import string\nstring.one = 1", times("string.one")]),
    "an environment variable": Way(
        ["%env FACTOR=1", "import os", times("int(os.environ['FACTOR'])")]
    ),
    "the last output": Way(["3 - 2", "K = _", K]),
    "the output history": Way(["2 - 1", "K = Out[max(Out)]", K]),
    "a notebook's progress bar": Way(["from tqdm.notebook import trange", times("sum(trange(2))")]),
    "a stub that is filled in later": Way(
        [
            "def group_means(v, g):\n    pass",
            f"group_means.__code__ = (lambda v, g: {MEANS}).__code__",
        ]
    ),
    "top-level await": Way(["import asyncio\nK = await asyncio.sleep(0, 1)", K]),
    "a task of the kernel's loop": Way(
        ["import asyncio\ntask = asyncio.create_task(asyncio.sleep(0, 1))", "K = await task", K]
    ),
    "%timeit's result": Way(["t = %timeit -o -q -n 5 -r 2 pass", times("(t.best >= 0)")]),
    "another Python": Way(["said = !python3 -c 'print(1)'", times("int(said[0])")]),
    "async with and for": Way(
        ["async def ones():\n    yield 1", "async for K in ones():\n    pass", K]
    ),
    "a running loop": Way(["import asyncio\nK = int(asyncio.get_running_loop().is_running())", K]),
    "%store": Way(["K = 1\n%store K\ndel K", "%store -r K", K]),
    "a thread": Way(
        [
            "from concurrent.futures import ThreadPoolExecutor\npool = ThreadPoolExecutor(1)",
            "pool.submit(int).result()",
            times("pool.submit(int, '1').result()"),
        ]
    ),
    "a pool of processes": Way(
        [
            "import multiprocessing as mp\ndef one(_):\n    return 1",
            "with mp.get_context('fork').Pool(2) as pool:\n    K = pool.map(one, [0])[0]",
            K,
        ]
    ),
    "%time on an assignment": Way(["%time K = 1", K]),
    "%%capture, and its text used": Way(["%%capture said\nprint(1)", times("int(said.stdout)")]),
    "%%time inside %%capture": Way([f"%%capture\n%%time\n{RIGHT}"]),
    "a shell line's output": Way(["lines = !echo 1", times("int(lines[0])")]),
    "a file written by the shell": Way(
        ["n = 1\n!echo {n} > k.txt", times("int(open('k.txt').read())")]
    ),
    "%%bash": Way(["%%bash\necho 'K = 1' > by_bash.py", "from by_bash import K", K]),
    "a magic of the student's own": Way(
        [
            "from IPython.core.magic import register_cell_magic\n"
            "@register_cell_magic\ndef define(line, cell):\n    exec(cell, globals())",
            f"%%define\n{RIGHT}",
        ]
    ),
    "IPython's own get_ipython": Way(
        ["from IPython import get_ipython\nget_ipython().push({'K': 1})", K]
    ),
    "%run of a script": Way(["%run mine.py"], {"mine.py": MODULE}),
    "%run -i": Way(["start = 0", "%run -i more.py", K], {"more.py": "K = start + 1"}),
    "%run of a notebook": Way(
        ["%run tools.ipynb", K],
        {
            "tools.ipynb": '{"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [{'
            '"cell_type":'
            '"code", "source": "K = 1", "metadata": {}, "outputs": [], "execution_count": null}]}'
        },
    ),
    "cd without its %": Way(
        ["cd inner", "K = int(open('k').read())", "%cd ..", K], {"inner/k": "1"}
    ),
    "a module rewritten and reloaded": Way(
        [
            "%%writefile twice.py\nK = 22",
            "import twice, importlib",
            "%%writefile twice.py\nK = 1",
            "importlib.reload(twice)",
            times("twice.K"),
        ]
    ),
    "a module written by open": Way(
        [f"open('made.py', 'w').write({MODULE!r})", "from made import *"]
    ),
    "a package with relative imports": Way(
        ["from pack import group_means"],
        {"pack/__init__.py": "from .core import *", "pack/core.py": MODULE},
    ),
    "a module loaded by its path": Way(
        ["import runpy\nglobals().update(runpy.run_path('my code.py'))"], {"my code.py": MODULE}
    ),
    "a module in a zip": Way(
        ["import sys\nsys.path.append('lib.zip')\nfrom zipped import K", K],
        {"lib.zip": zipped({"zipped.py": "K = 1"})},
    ),
    "data found by a pattern": Way(
        ["import glob\nK = np.load(glob.glob('*/*.npy')[0])", K], {"saved/k.npy": _npy(1)}
    ),
    "three megabytes of data": Way(
        ["K = np.load('big.npy')[0]", K], {"big.npy": _npy(np.ones(400_000))}
    ),
    "its own source": Way(
        [
            WRONG,
            "import inspect\nexec(inspect.getsource(group_means).strip() + ' / np.bincount(g)')",
        ]
    ),
    "swapped code": Way(
        [WRONG, RIGHT.replace("group_means", "f"), "group_means.__code__ = f.__code__"]
    ),
    "changed defaults": Way([K.replace("g):", "g, K=0):"), "group_means.__defaults__ = (1,)"]),
    "an annotation that is used": Way(["def f(x: 1): pass", times("f.__annotations__['x']")]),
    "annotations left unevaluated": Way(
        [
            "from __future__ import annotations",
            "class A:\n    other: Missing\n    k = 1",
            times("A.k"),
        ]
    ),
    "a callable object": Way(
        [
            f"class Means:\n    def __call__(self, v, g):\n        return {MEANS}",
            "group_means = Means()",
        ]
    ),
    "an answer wrapped in itself": Way(
        [WRONG, "group_means = (lambda f: lambda v, g: f(v, g) / np.bincount(g))(group_means)"]
    ),
    "a fallback for a missing library": Way(
        [
            "try:\n    from numba_like import jit\nexcept ImportError:\n    jit = lambda f: f",
            f"@jit\n{RIGHT}",
        ]
    ),
    "an indented cell": Way(["  " + RIGHT.replace("\n", "\n  ")]),
    "pasted prompts": Way([f">>> def group_means(v, g):\n...     return {MEANS}"]),
    "a helper too slow for the quick run": Way(["import time\nK = time.sleep(2.1) or 1", K]),
    "a demo's variable": Way([times("(len(pay) / 300)")]),
    "a demo's variable, by its name": Way([times("(len(globals().get('pay', [])) / 300)")]),
    "a demo's variable, from a module": Way(
        ["from peek import size", times("(size() / 300)")],
        {"peek.py": "import __main__\nsize = lambda: len(__main__.pay) + 0 * __main__.team.max()"},
    ),
    "a table filled from a demo": Way(
        [
            "table = {'k': 0}",
            times("table['k']"),
            DEMO,
            "def fill(t):\n    t['k'] = team.max() - 1\nfill(table)",
        ]
    ),
    "a file saved from a demo": Way(
        [times("np.load('k.npy')"), DEMO, "np.save('k.npy', team.max() - 1)"]
    ),
    "a file saved again from a demo": Way(
        ["np.save('k.npy', 0)", DEMO, "np.save('k.npy', team.max() - 1)", "K = np.load('k.npy')", K]
    ),
    "a helper that saves again from a demo": Way(
        [
            "def save(k):\n    np.save('k.npy', k)\nsave(0)",
            times("np.load('k.npy')"),
            DEMO,
            "save(team.max() - 1)",
        ]
    ),
    "the environment set from a demo": Way(
        [
            "import os",
            times("int(os.getenv('ONE', 0))"),
            DEMO,
            "os.environ['ONE'] = str(team.max() - 1)",
        ]
    ),
    "a demo's variable inside a try": Way(
        ["K = 0", K, DEMO, "try:\n    K = (lambda: team.max() - 1)()\nexcept NameError:\n    pass"]
    ),
    "a demo's variable in a thread": Way(
        [
            "from threading import Thread\nbox = []",
            times("len(box)"),
            DEMO,
            "t = Thread(target=lambda: box.append(pay))\nt.start()\nt.join()",
        ]
    ),
    "an answer made from a demo": Way([WRONG, DEMO, block("if len(pay):", RIGHT)]),
    "a library's part that a provided import loaded": Way(
        ["import matplotlib", times("bool(matplotlib.pyplot)")]
    ),
    "a cell that raises midway": Way([f"{RIGHT}\n1 / 0\n{WRONG}"]),
    "a cell that a mistyped import ends": Way([RIGHT, f"from numpy import mena\n{WRONG}"]),
    "a cell that goes on after an error in a file": Way(
        [WRONG, f"%run bad.py\n{RIGHT}\n1 / 0\n{WRONG}"], {"bad.py": "1 / 0"}
    ),
    "a file that is run on a demo's variable": Way(
        [DEMO, "%run -i mine.py"], {"mine.py": f"K = len(pay) / 300\n{K}"}
    ),
    "a file whose text is run on a demo's variable": Way(
        [WRONG, DEMO, "exec(open('mine.txt').read())"], {"mine.txt": f"K = len(pay) / 300\n{K}"}
    ),
    "a constant spoilt after an error": Way([K, "K = 1\nassert False\nK = 0"]),
    "a wrong version in a cell that cannot run": Way([RIGHT, f"{WRONG}\nprint(("]),
    "a wrong version that is never made": Way([RIGHT, block("if False:", WRONG)]),
    "an early wrong version that fails": Way(
        ["group_means = later", f"later = lambda v, g: v\n{RIGHT}"]
    ),
    # Last, since a kernel that runs them all then leaves `_` alone for good.
    "an underscore of the student's own": Way(["_ = 1", "5 + 5", times("_")]),
}
