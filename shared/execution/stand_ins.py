"""What a graded notebook gets in place of the things that need a person or a browser."""

import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from shared.feedback.datasets import BANK_FILE, Dataset, load_dataset


class QuietChecker:
    """Stands in for the notebook's `grader`: its checks, guesses and export do nothing."""

    home = Path()
    unit = ""

    def __init__(self, *unit: Any, **options: Any) -> None:
        pass

    def ready(self, *questions: str, data: str | None = None) -> bool:
        answers = [getattr(sys.modules["__main__"], name, None) for name in questions]
        return not any(map(only_raises, answers)) and (data is None or self.data(data).exists())

    def data(self, name: str) -> Path:
        return self.home / "data" / name

    def dataset(self, student_id: object) -> Dataset | None:
        return load_dataset(self.data(BANK_FILE), self.unit, student_id)

    def debug(self, *question: Any, **options: Any) -> "_NoCase":
        return _NoCase()

    def __getattr__(self, name: str) -> Callable[..., None]:
        return lambda *args, **kwargs: None


class _NoCase:
    def __bool__(self) -> bool:
        return False

    def __getattr__(self, name: str) -> Any:
        raise AttributeError("`grader.debug` gives no case here, so no answer may depend on one")


class _PlainProgressBars:
    """Imports `tqdm.notebook`, which needs widgets, as tqdm's plain bars."""

    def find_spec(self, name: str, *where: Any) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name == "tqdm.notebook" else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        from tqdm.std import tqdm, trange

        vars(module).update(tqdm=tqdm, tqdm_notebook=tqdm, trange=trange, tnrange=trange)


def install_stand_ins(names: dict[str, Any], home: Path, unit: str) -> None:
    """Put the stand-ins among the notebook's `names`, and where its imports will find them."""
    QuietChecker.home, QuietChecker.unit = home, unit
    desk = sys.modules["shared.desk"] = ModuleType("shared.desk")
    vars(desk)["Checker"] = QuietChecker
    names["grader"] = QuietChecker()
    sys.meta_path.insert(0, _PlainProgressBars())


def only_raises(value: Any) -> bool:
    """Return True for a function that does nothing but raise NotImplementedError."""
    if type(value) is not FunctionType:
        return False
    code = value.__code__
    return code.co_names == ("NotImplementedError",) and len(code.co_code) <= 32
