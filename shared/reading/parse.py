"""A cell's top-level statements, with magics unwrapped and syntax errors kept to their own."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

MAX_JOINED_CHUNKS = 100
_WRAPPING_MAGICS = {"time", "timeit", "capture", "prun", "debug", "memit"}
_STARTS_STATEMENT = re.compile(r"(?!else\b|elif\b|except\b|finally\b)[^\s#)\]}]")
_UNFINISHED = ("never closed", "triple-quoted", "EOF")


@dataclass(frozen=True)
class Broken:
    """Lines that Python cannot read."""

    source: str
    line: int
    text: str
    message: str


@dataclass(frozen=True)
class WrittenFile:
    """What a %%writefile cell saves."""

    name: str
    content: str


Piece = ast.stmt | Broken | WrittenFile


def parse(source: str, first_line: int = 1) -> Iterator[Piece]:
    if magic := re.match(r"(\s*)%%(\w+)(.*)\n?", source):
        line = first_line + magic[1].count("\n") + 1
        yield from _cell_magic(magic[2], magic[3], source[magic.end() :], line)
        return
    parsed = _parse_whole(source, first_line)
    for piece in _parse_chunks(source, first_line) if isinstance(parsed, Broken) else parsed:
        yield from _unwrap(piece) if isinstance(piece, ast.stmt) else [piece]


def _parse_whole(source: str, first_line: int) -> list[ast.stmt] | Broken:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                tree = ast.parse(source)
            except SyntaxError:
                from IPython.core.inputtransformer2 import TransformerManager

                # IPython drops leading blank lines, and would shift the line numbers.
                first_line += source[: len(source) - len(source.lstrip())].count("\n")
                source = re.sub(r"\A\s*\n", "", source)
                tree = ast.parse(TransformerManager().transform_cell(source))
    except SyntaxError as error:
        line = first_line + (error.lineno or 1) - 1
        message = f"{type(error).__name__}: {error.msg}"
        return Broken(source, line, (error.text or "").strip(), message)
    except Exception as error:  # a null byte, nesting past Python's limit, IPython's tokenizer
        return Broken(source, first_line, "", f"{type(error).__name__}: {error}")
    return ast.increment_lineno(tree, first_line - 1).body


def _parse_chunks(source: str, first_line: int) -> Iterator[ast.stmt | Broken]:
    """Parse from one unindented line to the next, so that an error costs one statement."""
    lines = source.split("\n")
    starts, decorated = [0], False
    for index, line in enumerate(lines):
        if _STARTS_STATEMENT.match(line):
            if index and not decorated:
                starts.append(index)
            decorated = line.startswith("@")
    starts.append(len(lines))
    chunk = 0
    while chunk < len(starts) - 1:
        attempts = []
        for end in starts[chunk + 1 : chunk + 1 + MAX_JOINED_CHUNKS]:
            text = "\n".join(lines[starts[chunk] : end]) + "\n"
            attempts.append(parsed := _parse_whole(text, first_line + starts[chunk]))
            # A string or a bracket may hold unindented lines.
            if not (isinstance(parsed, Broken) and any(s in parsed.message for s in _UNFINISHED)):
                break
        if not isinstance(attempts[-1], Broken):
            yield from attempts[-1]
            chunk += len(attempts)
        elif isinstance(attempts[0], Broken):
            yield attempts[0]
            chunk += 1


def _unwrap(node: ast.stmt) -> Iterator[Piece]:
    if isinstance(node, ast.Import | ast.ImportFrom) and len(node.names) > 1:
        # One name that cannot be imported must not take the others with it.
        for alias in node.names:
            yield ast.copy_location(
                type(node)(**{**dict(ast.iter_fields(node)), "names": [alias]}), node
            )
    elif isinstance(node, ast.If) and ast.unparse(node.test).startswith("grader.ready("):
        for child in node.body:
            yield from _unwrap(child)
    else:
        yield from _unwrap_magic(node)


def _unwrap_magic(node: ast.stmt) -> Iterator[Piece]:
    match node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython")), method), args)):
            texts = [str(arg.value) for arg in args if isinstance(arg, ast.Constant)]
        case _:
            yield node
            return
    match method, texts:
        case "run_cell_magic", [magic, options, body]:
            yield from _cell_magic(magic, options, body, node.lineno)
        case "run_line_magic", ["time", statement]:
            yield from parse(statement, node.lineno)
        case "run_line_magic", ["run", options] if script := re.search(r"(\w+)\.py", options):
            yield from parse(f"from {script[1]} import *", node.lineno)


def _cell_magic(magic: str, options: str, body: str, line: int) -> Iterator[Piece]:
    if magic in _WRAPPING_MAGICS:
        yield from parse(body, line)
    elif magic in ("writefile", "file") and (name := re.search(r"\w+\.py", options)):
        yield WrittenFile(name[0], body)
