"""What is wrong with a scenario, an option, a move or a saved game."""

import json
from typing import Any, Literal, TypedDict


class Diagnostic(TypedDict):
    """One problem, as `scn check --json` lists it."""

    severity: Literal["error", "warning"]
    code: str
    message: str
    file: str | None
    line: int | None
    column: int | None
    hints: list[str]


class Error(Exception):
    """It prints as the command would, with each problem's line of source and a hint."""

    __module__ = "scn"

    def __init__(self, message: str, diagnostics: str = "[]", result: str | None = None) -> None:
        super().__init__(message, diagnostics, result)
        self.diagnostics: list[Diagnostic] = json.loads(diagnostics)
        self.result: dict[str, Any] | None = None if result is None else json.loads(result)
        """What a study found, if a mistake in the rules stopped only some of its games."""

    @property
    def code(self) -> str:
        """That of the first problem, such as `unknown-name` or `illegal-move`."""
        return self.diagnostics[0]["code"] if self.diagnostics else ""

    def __str__(self) -> str:
        return str(self.args[0])
