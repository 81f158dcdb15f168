"""Fills templates with random expressions."""

import re
from random import Random

from datatypes import TYPES, quote
from schema import COLUMNS
from session import Parameter, Statement
from templates import FROM_ANY_TYPE, SAFE, SAME_TYPE, WORDS

PLACEHOLDER = re.compile(r"([$#~])([a-z_]+)")
TYPE_VARIABLE = re.compile(r"(?<=[$#])T\b")


class Builder:
    """Builds the expressions of one statement, and collects the parameters that they use."""

    def __init__(self, random: Random, takes_parameters: bool = True) -> None:
        self.random = random
        self.takes_parameters = takes_parameters and self.chance(0.3)
        self.parameters: list[Parameter] = []
        # These are the aliases of the table samples whose columns expressions may read.
        self.aliases: list[str] = []

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def any_type(self) -> str:
        return self.random.choice(list(TYPES))

    def statement(self, sql: str) -> Statement:
        binary_results = self.takes_parameters and self.chance(0.3)
        return Statement(sql, tuple(self.parameters), binary_results)

    def fill(self, template: str, depth: int = 0, name: str | None = None) -> str:
        """Replaces the placeholders, and takes the type called name, or any type, for T."""

        def replace(match: re.Match[str]) -> str:
            mark, word = match.groups()
            if mark == "~":
                return self.random.choice(WORDS[word])
            if mark == "#":
                return quote(self.random.choice(TYPES[word].ordinary))
            return self.operand(word, depth)

        template = TYPE_VARIABLE.sub(name or self.any_type(), template)
        template = template.replace("#char", "$char")
        return PLACEHOLDER.sub(replace, template)

    def expression(self, name: str, depth: int) -> str:
        """Returns an expression that cannot fail, with up to depth more levels inside it."""
        if self.chance(0.15):
            return self.fill(self.random.choice(SAME_TYPE), depth, name)
        if name in FROM_ANY_TYPE and self.chance(0.3):
            return self.fill(self.random.choice(FROM_ANY_TYPE[name]), depth)
        return self.fill(self.random.choice(SAFE[name]), depth)

    def operand(self, name: str, depth: int) -> str:
        if depth > 0 and self.chance(0.6):
            return f"({self.expression(name, depth - 1)})"
        if self.aliases and self.chance(0.65):
            return f"{self.random.choice(self.aliases)}.{COLUMNS[name]}"
        if self.chance(0.05):
            return f"CAST(NULL AS {TYPES[name].sql})"
        return self.constant(name, self.random.choice(TYPES[name].ordinary))

    def constant(self, name: str, text: str, is_ordinary: bool = True) -> str:
        """Returns the value as a literal or a parameter of the type."""
        datatype = TYPES[name]
        if self.takes_parameters and self.chance(0.6):
            return self.parameter(name, text, is_ordinary)
        is_bare = name in ("bool", "int") or (name == "numeric" and "." in text)
        if is_bare and is_ordinary:
            return f"({text})" if text.startswith("-") else text
        return f"({quote(text)}::{datatype.sql})"

    def parameter(self, name: str, text: str, is_ordinary: bool) -> str:
        datatype = TYPES[name]
        marker = f"${len(self.parameters) + 1}"
        # A char parameter gets its length from the cast.
        if self.chance(0.3) or name == "char":
            self.parameters.append(Parameter(text, oid=0, is_binary=False))
            return f"({marker}::{datatype.sql})"
        is_binary = is_ordinary and self.chance(0.5)
        self.parameters.append(Parameter(text, datatype.oid, is_binary))
        return marker
