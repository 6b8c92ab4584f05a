"""Parse the commonest syntax of Python 3.12, such as f"{row["name"]}", on an older Python.

Students write on Colab's Python, and the grader's may be older. Each expression that the older
parser cannot take between an f-string's braces is swapped for a name, and put back in the parsed
tree. The new ways to write types are simply taken out.
"""

import ast
import re
from contextlib import suppress

OLDEST_PYTHON = (3, 10)  # that of Gradescope's image
_COMMENT_OR_QUOTE = re.compile(r"""#.*|(?:\b([A-Za-z]{1,2}))?('''|\"\"\"|'|")""")
_IN_EXPRESSION = re.compile(_COMMENT_OR_QUOTE.pattern + r"|!=|=\s*(?=[}!:])|[][(){}!:]")
_NEW_TYPING = re.compile(r"^( *)type +(?=\w+ *=)|^( *def \w+)\[[^\n\]]*\](?=\()", re.MULTILINE)
_STAND_IN = "_f_string_field_"


def parse_python(source: str) -> ast.Module:
    """The same syntax is accepted on every version, so that all machines give one score."""
    try:
        return ast.parse(source, feature_version=OLDEST_PYTHON)
    except SyntaxError as error:
        with suppress(SyntaxError):
            scanner = _Scanner(_NEW_TYPING.sub(r"\1\2", source))
            if scanner.expressions or scanner.source != source:
                tree = ast.parse(scanner.with_stand_ins(), feature_version=OLDEST_PYTHON)
                return ast.fix_missing_locations(_PutBack(scanner).visit(tree))
        raise error from None


class _Scanner:
    """Finds the spans of the expressions that hold a quote, a backslash, a `#` or a new line."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.expressions: list[tuple[int, int]] = []
        position = 0
        while found := _COMMENT_OR_QUOTE.search(source, position):
            position = self._after(found)

    def with_stand_ins(self) -> str:
        parts, position = [], 0
        for number, (start, end) in enumerate(self.expressions):
            parts += [self.source[position:start], f"{_STAND_IN}{number}"]
            position = end
        return "".join([*parts, self.source[position:]])

    def _after(self, opening: re.Match[str]) -> int:
        """Where the comment or string that `opening` starts is over."""
        prefix, quote, position = (opening[1] or "").lower(), opening[2], opening.end()
        if quote is None:
            return position
        is_formatted = prefix in ("f", "fr", "rf")
        while not self.source.startswith(quote, position):
            pair = self._pair(position)
            if is_formatted and "r" not in prefix and self.source.startswith("\\N{", position):
                position += 3
            elif (pair[0] == "\\" and pair != "\\{") or pair == "{{":
                position += 2
            elif is_formatted and pair[0] == "{":
                position = self._after_field(position + 1)
            else:
                position += 1
        return position + len(quote)

    def _after_field(self, start: int) -> int:
        known = len(self.expressions)
        position = self._end_of_expression(start)
        del self.expressions[known:]  # those of an f-string inside it are found when it is parsed
        if re.search(r"""['"\\#\n]""", self.source[start:position]):
            self.expressions.append((start, position))
        while (character := self._pair(position)[0]) != "}":
            position = self._after_field(position + 1) if character == "{" else position + 1
        return position + 1

    def _end_of_expression(self, position: int) -> int:
        depth = 0
        while found := _IN_EXPRESSION.search(self.source, position):
            mark, position = found[0], found.end()
            if found[2] or mark[0] == "#":
                position = self._after(found)
            elif mark in "([{":
                depth += 1
            elif depth == 0 and mark != "!=":
                return found.start()
            elif mark in ")]}":
                depth -= 1
        raise SyntaxError("an f-string is never closed")

    def _pair(self, position: int) -> str:
        if position >= len(self.source):
            raise SyntaxError("a string is never closed")
        return self.source[position : position + 2]


class _PutBack(ast.NodeTransformer):
    def __init__(self, scanner: _Scanner) -> None:
        self.texts = [scanner.source[start:end] for start, end in scanner.expressions]

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if not node.id.startswith(_STAND_IN):
            return node
        text = self.texts[int(node.id.removeprefix(_STAND_IN))]
        statement = parse_python(f"({text}\n)").body[0]
        assert isinstance(statement, ast.Expr)
        for inner in ast.walk(statement.value):
            ast.copy_location(inner, node)
        return statement.value

    def visit_Constant(self, node: ast.Constant) -> ast.Constant:
        """f"{x=}" has the expression's text among its constants."""
        if isinstance(node.value, str):
            node.value = re.sub(rf"{_STAND_IN}(\d+)", lambda m: self.texts[int(m[1])], node.value)
        return node
