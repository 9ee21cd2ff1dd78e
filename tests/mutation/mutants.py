"""Makes the single-point mutants of a C source, by rules that know nothing of what it computes.

The rules read tokens, and rely on clang-format to put blanks round binary operators.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

TOKEN = re.compile(
    r"//.*|/\*[\s\S]*?\*/|#.*|(\d[\w.]*|\w+|->|\+\+|--|&&|\|\||(?:<<|>>|[-+*/%<>=!&|^])=?|\S)"
)
BINARY_SWAPS = {
    "+": ["-"],
    "-": ["+"],
    "*": ["+"],
    "/": ["*"],
    "%": ["/"],
    "<<": [">>"],
    ">>": ["<<"],
    "<": ["<=", ">"],
    ">": [">=", "<"],
    "<=": ["<", ">"],
    ">=": [">", "<"],
    "==": ["!="],
    "!=": ["=="],
    "&&": ["||"],
    "||": ["&&"],
    "+=": ["-=", "="],
    "-=": ["+=", "="],
    "*=": ["/=", "="],
}
OTHER_SWAPS = {
    "-": [""],
    "!": [""],
    "++": ["--"],
    "min": ["max"],
    "max": ["min"],
    "fmin": ["fmax"],
    "fmax": ["fmin"],
    "fminf": ["fmaxf"],
    "fmaxf": ["fminf"],
    "floor": ["ceil", "trunc"],
    "nearbyintf": ["roundf", "truncf"],
}
INDEX_TYPES = {"int", "ptrdiff_t"}
TYPE = re.compile(r"void|bool|char|short|int|long|unsigned|float|double|\w+_t|[A-Z][a-z]\w*")
NOT_DROPPED = {"const", "static", "return", "case", "default", "if", "else", "for", "while"}


@dataclass(frozen=True)
class Token:
    text: str
    start: int
    end: int
    function: str  # empty outside any


@dataclass(frozen=True)
class Edit:
    kind: str
    first: Token
    last: Token
    replacement: str


@dataclass(frozen=True)
class Kernel:
    manifest: Path
    operator: str
    source: Path
    text: str


@dataclass(frozen=True)
class Mutant:
    id: str
    kernel: Kernel
    kind: str
    line: int
    before: str
    after: str
    text: str


def read_kernels(folder: Path) -> list[Kernel]:
    kernels = []
    for manifest in sorted(folder.glob("*.yaml")):
        (operator,) = re.findall(r"(?m)^operator: (\w+)", manifest.read_text())
        source = manifest.with_suffix(".c")
        kernels.append(Kernel(manifest, operator, source, source.read_text()))
    return kernels


def read_tokens(text: str) -> list[Token]:
    tokens: list[Token] = []
    function, depth = "", 0
    for match in TOKEN.finditer(text):
        if word := match[1]:
            if word == "(" and not function and not depth:
                function = tokens[-1].text
            tokens.append(Token(word, match.start(), match.end(), function))
            depth += (word == "{") - (word == "}")
            if word in ("}", ";") and not depth:
                function = ""
    return tokens


class Rules:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = read_tokens(text)
        self.words = [token.text for token in self.tokens]

    def find(self, start: int, *wanted: str) -> int:
        """The place of the next of those words, stepping over anything in brackets."""
        depth = 0
        for at in range(start, len(self.words)):
            if not depth and self.words[at] in wanted:
                return at
            depth += (self.words[at] in ("(", "[", "{")) - (self.words[at] in (")", "]", "}"))
        raise ValueError(f"no {' or '.join(wanted)} after offset {self.tokens[start].start}")

    def places(self, word: str) -> list[int]:
        return [at for at, other in enumerate(self.words) if other == word]

    def replace(self, kind: str, at: int, replacement: str) -> Edit:
        return Edit(kind, self.tokens[at], self.tokens[at], replacement)

    def append(self, kind: str, at: int, addition: str) -> Edit:
        return self.replace(kind, at, f"{self.words[at]} {addition}")

    def bounds(self) -> Iterator[Edit]:
        """Each loop starts one late, ends one late or early, or takes steps of two."""
        for loop in self.places("for"):
            start_end = self.find(loop + 2, ";")
            test_end = self.find(start_end + 1, ";")
            step_end = self.find(test_end + 1, ")")
            yield self.append("bound", start_end - 1, "+ 1")
            for at in range(start_end, test_end):
                if self.words[at] == "<":
                    yield self.replace("bound", at, "<=")
                    yield self.append("bound", self.find(at, "&&", "||", ";") - 1, "- 1")
            if self.words[step_end - 1] == "++":
                yield self.replace("bound", step_end - 1, " += 2")

    def operators(self) -> Iterator[Edit]:
        for at, token in enumerate(self.tokens):
            is_binary = self.text[token.start - 1].isspace() and self.text[token.end].isspace()
            is_name = token.text.isidentifier()
            if is_name and (self.words[at + 1] != "(" or not token.function):
                continue
            for swap in (BINARY_SWAPS if is_binary else OTHER_SWAPS).get(token.text, []):
                yield self.replace("operator", at, swap)

    def constants(self) -> Iterator[Edit]:
        for at, word in enumerate(self.words):
            if word.isdigit():
                others = [str(int(word) + 1), str(int(word) - 1) if int(word) else "(-1)"]
            elif real := re.fullmatch(r"(\d+\.\d+)(F?)", word):
                others = [f"{float(real[1]) * factor:#.8g}{real[2]}" for factor in (2, 1.001)]
            elif re.fullmatch(r"U?INT\d+_M(AX|IN)", word):
                others = [f"({word} + 1)", f"({word} - 1)"]
            else:
                others = ["0"] if word == "INFINITY" else []
            for other in others:
                yield self.replace("constant", at, other)

    def neighbour(self, at: int) -> str | None:
        """The variable of the same type declared just before this one, or else just after."""
        declared = [
            (self.words[place - 1], token.text)
            for place, token in enumerate(self.tokens[:at])
            if token.function == self.tokens[at].function and self.words[place - 1] in INDEX_TYPES
        ]
        name = self.words[at]
        own_type = {variable: kind for kind, variable in declared}.get(name)
        alike = list(dict.fromkeys(variable for kind, variable in declared if kind == own_type))
        return alike[alike.index(name) - 1 if alike[0] != name else 1] if len(alike) > 1 else None

    def indices(self) -> Iterator[Edit]:
        """Each subscript is off by one, or has the wrong variable in one place."""
        for opening in self.places("["):
            if TYPE.fullmatch(self.words[opening - 2]):
                continue  # it declares an array
            closing = self.find(opening + 1, "]")
            yield self.append("index", closing - 1, "+ 1")
            yield self.append("index", closing - 1, "- 1")
            for at in range(opening + 1, closing):
                if self.words[at - 1] not in (".", "->") and (other := self.neighbour(at)):
                    yield self.replace("index", at, other)

    def statements(self) -> Iterator[Edit]:
        """Drops each but declarations and returns, without which the rest would mean nothing."""
        starts = {at + 1 for word in (";", "{", "}", "else") for at in self.places(word)}
        for keyword in ("if", "for", "while", "switch"):
            for at in self.places(keyword):
                closing = self.find(at + 2, ")")
                starts = (starts - set(range(at, closing + 1))) | {closing + 1}
        for at in sorted(starts - {len(self.words)}):
            word = self.words[at]
            starts_line = self.text[: self.tokens[at].start].rstrip(" ").endswith("\n")
            is_kept = word in {*NOT_DROPPED, "switch", "{", "}"} or TYPE.fullmatch(word)
            if self.tokens[at].function and starts_line and not is_kept:
                yield Edit("statement", self.tokens[at], self.tokens[self.find(at, ";")], ";")

    def edits(self) -> Iterator[Edit]:
        for rule in (self.bounds, self.indices, self.operators, self.constants, self.statements):
            yield from rule()


def make_mutants(kernel: Kernel) -> list[Mutant]:
    """An id comes from the function and the changed lines, so edits elsewhere leave it alone."""
    text = kernel.text
    mutants: dict[str, Mutant] = {}
    twins: Counter[str] = Counter()
    for edit in sorted(Rules(text).edits(), key=lambda edit: edit.first.start):
        start, end = edit.first.start, edit.last.end
        changed = text[:start] + edit.replacement + text[end:]
        if changed in mutants:
            continue
        left, right = text.rfind("\n", 0, start) + 1, text.index("\n", end)
        before = " ".join(text[left:right].split())
        after = " ".join((text[left:start] + edit.replacement + text[end:right]).split())
        change = f"{edit.first.function}\n{before}\n{after}"
        twins[change] += 1
        name = f"{kernel.source.stem}-{digest(change, str(twins[change]))[:8]}"
        line = text.count("\n", 0, start) + 1
        mutants[changed] = Mutant(name, kernel, edit.kind, line, before, after, changed)
    return list(mutants.values())


def digest(*parts: str | bytes) -> str:
    encoded = (part.encode() if isinstance(part, str) else part for part in parts)
    return hashlib.sha256(b"\0".join(encoded)).hexdigest()[:24]
