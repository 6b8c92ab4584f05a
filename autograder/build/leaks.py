"""Refuse a student zip that holds an answer, a model answer, a hidden input or the seed.

The minimum lengths below are in characters.
"""

import ast
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from autograder.build.cache import CacheEntry
from autograder.build.draws import public_name
from autograder.build.fingerprints import OtherFiles, answers_fingerprint
from autograder.build.output import Files
from autograder.build.unit_build import UnitBuild
from autograder.build.value_files import truths_name
from autograder.course import BUNDLED, Course
from autograder.errors import FairlabError
from autograder.units.source import Definition, UnitSource, definitions_in, read_source
from autograder.units.written import read_written

# Shorter things turn up by chance. Lengths leave out spaces and commas.
MIN_BODY = 30  # all of a function
MIN_RUN = 80  # two or more of its statements in a row
MIN_SENTENCE = 60
MIN_INPUT = 100
MIN_SEED = 12
_TEXT_ENDINGS = (".py", ".md", ".txt", ".json", ".csv", ".toml")


@dataclass(frozen=True)
class _Secret:
    text: str
    origin: str
    may_be_in_library: bool = False


def check_for_leaks(build: UnitBuild, files: Files) -> None:
    """Raise an error that names the place, if the student zip's `files` hold a secret."""
    course = build.unit.course
    secrets = [*_hidden_inputs(build), *_all_answers(course), *_truths(build)]
    if len(course.settings.seed) >= MIN_SEED:
        secrets.append(_Secret(_squeezed(course.settings.seed), "the seed of the course"))
    for name, text in _texts(files):
        in_library = name.startswith("shared/") and not name.startswith("shared/demos/")
        wanted = [secret for secret in secrets if not (in_library and secret.may_be_in_library)]
        for secret, line in _found(wanted, text):
            place = f"{name}, line {line}"
            if ".ipynb" in name:
                path = build.unit.source.path
                for _, line in _found([secret], read_source(path)):
                    place = f"{path}, line {line}"
            raise FairlabError(
                f"{build.unit.name}'s student zip would leak {secret.origin}. It is in {place}. "
                "Remove it there, or reword one of the two. To give students a helper, import it "
                "in a cell that opens with `# %% given=true`."
            )


def _found(secrets: list[_Secret], text: str) -> Iterator[tuple[_Secret, int]]:
    """Yield each secret in `text`, with its line. Comments may hold one, or interrupt one."""
    lines = [re.sub(r"^[\s#]*(>>>|\.\.\.)?", "", line) for line in text.split("\n")]
    uncommented = [_without_comment(line) for line in text.split("\n")]
    for reading in dict.fromkeys([tuple(lines), tuple(uncommented)]):
        squeezed = _squeezed("".join(reading))
        for secret in secrets:
            if (start := squeezed.find(secret.text)) >= 0:
                yield secret, _line_at(reading, start)


def _texts(files: Files) -> Iterator[tuple[str, str]]:
    for name, content in files.items():
        if name.endswith(".ipynb"):
            for number, cell in enumerate(json.loads(content)["cells"], 1):
                yield f"{name}, cell {number}", "".join(cell["source"])
        elif name.endswith(_TEXT_ENDINGS):
            yield name, content.decode(errors="replace")


def _all_answers(course: Course) -> list[_Secret]:
    """Return the answers of every unit, from the cache if none has changed."""
    entry = CacheEntry("course", "answers", answers_fingerprint(course), OtherFiles(BUNDLED))
    if kept := entry.load():
        return [_Secret(**fields) for fields in json.loads(kept["answers.json"])]
    secrets = [secret for unit in course.units for secret in _answers(course, unit)]
    entry.store({"answers.json": json.dumps(list(map(vars, secrets))).encode()})
    return secrets


def _answers(course: Course, unit: str) -> Iterator[_Secret]:
    source = UnitSource(course.root_of(unit), unit)
    definitions = {d: None for answer in source.answers for d in source.own_code(answer)}
    for definition in definitions:
        yield from _runs(definition, is_bundled=source.root == BUNDLED)
    path = source.path.with_name("written.toml")
    for name, written in read_written(path).items():
        for sentence in re.split(r"(?<=[.?!])\s+", written.answer):
            if len(text := _squeezed(sentence)) >= MIN_SENTENCE:
                origin = f'the model answer to `{name}` in {path} ("{sentence[:50]}...")'
                yield _Secret(text, origin)


def _runs(definition: Definition, is_bundled: bool) -> Iterator[_Secret]:
    """Yield, from each statement on, the shortest run that is long enough to be no accident."""
    is_class = isinstance(definition.node, ast.ClassDef)
    for function in getattr(definition.node, "body", []) if is_class else [definition.node]:
        if not isinstance(function, ast.FunctionDef):
            continue
        statements = _statements(function, read_source(definition.path).split("\n"))
        if definition.starter:
            first_own = (function.body[0].end_lineno or 0) + definition.starter.count("\n") + 2
            statements = [each for each in statements if each[0] >= first_own]
        for first, (number, opening) in enumerate(statements):
            origin = f"the answer in {definition.path}, line {number} (`{opening.strip()[:60]}`)"
            run = ""
            for count, (_, statement) in enumerate(statements[first:], 1):
                run += _squeezed(statement)
                is_whole = count == len(statements) and len(run) >= MIN_BODY
                if is_whole or (count > 1 and len(run) >= MIN_RUN):
                    # A course's one-line answer must not break when fairlab's library grows.
                    yield _Secret(run, origin, may_be_in_library=count == 1 and not is_bundled)
                    break


def _statements(function: ast.FunctionDef, lines: list[str]) -> list[tuple[int, str]]:
    """Return a function's statements as written, each with its line. A loop's head is one."""
    body = function.body[bool(ast.get_docstring(function)) :]
    nodes = [node for top in body for node in ast.walk(top) if isinstance(node, ast.stmt)]
    starts = sorted({node.lineno for node in nodes})
    ends = [*starts[1:], (function.end_lineno or 0) + 1]
    statements = [
        (start, "".join(map(_without_comment, lines[start - 1 : end - 1])))
        for start, end in zip(starts, ends, strict=False)
    ]
    while statements and re.match(r"\s*(from|import) ", statements[0][1]):
        statements.pop(0)
    return statements


def _truths(build: UnitBuild) -> Iterator[_Secret]:
    """Yield an investigation's reference and generator, and the sentences that state a truth."""
    source = build.unit.source
    for name in source.references:
        generator = source.root / "autograder" / "questions" / build.unit.name / f"{name}.py"
        for definition in [*source.own_code(name), *definitions_in(generator)]:
            yield from _runs(definition, is_bundled=source.root == BUNDLED)
    for name in build.unit.kept_values:
        for truth in json.loads(build.truths[truths_name(name)]):
            if len(text := _squeezed(truth["sentence"])) >= MIN_SENTENCE:
                yield _Secret(text, f'the truth of `{name}` ("{truth["sentence"][:50]}...")')


def _hidden_inputs(build: UnitBuild) -> Iterator[_Secret]:
    public = {question: build.stored(question, "public")["cases"] for question in build.hidden}
    known = {_input_of(case) for cases in public.values() for case in cases}
    for question in build.hidden:
        names = {case["name"] for case in public[question]}
        for case in build.stored(question, "hidden")["cases"]:
            text = _input_of(case)
            # A random kind with few possible inputs may hit on a public one, and nobody can tell.
            is_chance = public_name(case["name"]) in names and text in known
            if len(text) > MIN_INPUT and not is_chance:
                origin = f'the input of {question}\'s hidden case "{case["name"]}"'
                yield _Secret(_squeezed(text[1:-1]), origin)


def _input_of(stored_case: dict[str, Any]) -> str:
    return json.dumps({key: stored_case[key] for key in ("args", "kwargs")})


def _without_comment(line: str) -> str:
    return re.sub(r"(^|\s)#.*", "", line) if "#" in line else line


def _squeezed(text: str) -> str:
    return "".join(text.replace(",", "").replace("'", '"').split())


def _line_at(lines: tuple[str, ...], squeezed_offset: int) -> int:
    for number, line in enumerate(lines, 1):
        squeezed_offset -= len(_squeezed(line))
        if squeezed_offset < 0:
            return number
    return len(lines)
