"""A cell's top-level statements, as IPython reads them. A syntax error costs one statement."""

import ast
import copy
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace

from shared.execution.syntax import parse_python

MAX_JOINS = 300  # in one cell, so that a thousand unclosed brackets are read quickly
# These only measure or silence their cell, so its statements are run as any others are.
WRAPPING_MAGIC = re.compile(r"(\s*)%%(?:time|prun.*|capture)[ \t]*(?:#.*)?\n")
_STARTS_STATEMENT = re.compile(r"(?!else\b|elif\b|except\b|finally\b)[^\s#)\]}]")
# IPython takes these without their % in a cell of one line.
_BARE_MAGIC = re.compile(r"\A\s*(?=(?:cd|cp|mv|rm|mkdir|run|time|env|pip|pylab) [^=\n]*\s*\Z)")
_UNFINISHED = ("never closed", "triple-quoted", "EOF")


@dataclass(frozen=True)
class Parsed:
    node: ast.stmt
    text: str
    waits_for: tuple[str, ...] = ()  # the answers in the `if grader.ready(...)` around it


@dataclass(frozen=True)
class Broken:
    """Lines that Python cannot read."""

    text: str
    line: int
    culprit: str  # that line's text
    message: str


def parse(source: str, first_line: int = 1) -> Iterator[Parsed | Broken]:
    if magic := WRAPPING_MAGIC.match(source):
        yield from parse(source[magic.end() :], first_line + magic[0].count("\n"))
        return
    whole = _parse_whole(source, first_line)
    yield from _parse_chunks(source, first_line) if isinstance(whole, Broken) else whole


def magic_call(node: ast.stmt) -> list[str]:
    """A cell magic's name, options and body; empty for any other statement."""
    match node:
        case ast.Expr(ast.Call(ast.Attribute(attr="run_cell_magic"), [_, _, _] as arguments)):
            return [str(getattr(argument, "value", "")) for argument in arguments]
    return []


def _parse_whole(
    source: str, first_line: int, magics: bool = True
) -> list[Parsed | Broken] | Broken:
    python = source
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                tree = parse_python(source)
            except SyntaxError:
                if not magics:
                    raise
                # IPython drops leading blank lines, and would shift the line numbers.
                first_line += source[: len(source) - len(source.lstrip())].count("\n")
                python = _as_python(re.sub(r"\A\s*\n", "", source))
                tree = parse_python(python)
    except SyntaxError as error:
        line = first_line + (error.lineno or 1) - 1
        message = f"{type(error).__name__}: {error.msg}"
        return Broken(source, line, (error.text or "").strip(), message)
    except Exception as error:  # a null byte, nesting past Python's limit, IPython's tokenizer
        return Broken(source, first_line, "", f"{type(error).__name__}: {error}")
    lines = [b""] * first_line + python.encode(errors="replace").split(b"\n")
    if first_line > 1:
        ast.increment_lineno(tree, first_line - 1)
    return list(_pieces(tree.body, lines))


def _as_python(source: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager

    return str(TransformerManager().transform_cell(_BARE_MAGIC.sub("%", source)))


def _parse_chunks(source: str, first_line: int) -> Iterator[Parsed | Broken]:
    """Parse from one unindented line to the next."""
    lines = source.split("\n")
    starts, decorated = [0], False
    for index, line in enumerate(lines):
        if _STARTS_STATEMENT.match(line):
            if index and not decorated:
                starts.append(index)
            decorated = line.startswith("@")
    starts.append(len(lines))

    def parsed(first: int, last: int) -> list[Parsed | Broken] | Broken:
        text = "\n".join(lines[starts[first] : starts[last + 1]]) + "\n"
        has_magics = first == last or bool(re.search(r"(?m)^\s*[%!]", text))
        return _parse_whole(text, first_line + starts[first], has_magics)

    chunk = joins = 0
    while chunk < len(starts) - 1:
        last = chunk
        alone = joined = parsed(chunk, last)
        # A string or a bracket may hold unindented lines.
        while _is_unfinished(joined) and last < len(starts) - 2 and joins < MAX_JOINS:
            last, joins = last + 1, joins + 1
            joined = parsed(chunk, last)
        if not isinstance(joined, Broken):
            yield from joined
            chunk = last
        elif isinstance(alone, Broken):
            yield alone
        chunk += 1


def _is_unfinished(parsed: object) -> bool:
    return isinstance(parsed, Broken) and any(sign in parsed.message for sign in _UNFINISHED)


def _pieces(nodes: list[ast.stmt], lines: list[bytes]) -> Iterator[Parsed | Broken]:
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            # One name that cannot be imported must not take the others with it.
            for alias in node.names:
                single = copy.copy(node)
                single.names = [alias]
                yield Parsed(single, ast.unparse(single))
        elif isinstance(node, ast.If) and _is_ready_check(node.test) and not node.orelse:
            answers = tuple(re.findall(r"'(\w+)'", ast.unparse(node.test)))
            for piece in _pieces(node.body, lines):
                yield replace(piece, waits_for=answers) if isinstance(piece, Parsed) else piece
        elif (magic := magic_call(node)) and WRAPPING_MAGIC.match(f"%%{magic[0]} {magic[1]}\n"):
            yield from parse(magic[2], node.lineno)  # as an exported script has it
        else:
            yield Parsed(node, _text(node, lines))


def _is_ready_check(test: ast.expr) -> bool:
    match test:
        case ast.Call(ast.Attribute(ast.Name("grader"), "ready")):
            return True
    return False


def _text(node: ast.stmt, lines: list[bytes]) -> str:
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    own = lines[first : (node.end_lineno or first) + 1]
    if len(own) == 1 and b";" in own[0]:
        return own[0][node.col_offset : node.end_col_offset].decode(errors="replace")
    indent = b" " * node.col_offset
    return b"\n".join(line.removeprefix(indent) for line in own).decode(errors="replace")
