#!/usr/bin/env python3
"""Writes a CMake project of the manual's C and C++ examples, with a program for each page that has any.

Usage: manual_examples.py DOCS_FOLDER PROJECT_FOLDER
"""

import re
import sys
from pathlib import Path

INCLUDE = re.compile(r"^#include .*\n", re.MULTILINE)
# An example states a result as in: const Outcome outcome = ...;  // Outcome::win
STATED_RESULT = re.compile(r"^(\s*(?:const )?\S+ (\w+) = .*;) +// (\w+::\w+)$", re.MULTILINE)
TARGETS = {"probe", "generator", "verify", "search", "oracle", "analysis", "hub", "notation", "rules", "indexing"}


def program_of(fragments: list[str]) -> str:
    """A page's fragments run one after another, and each sees the names of those before it."""
    text = "\n{\n".join(fragments)
    body = STATED_RESULT.sub(r'\1\nif (\2 != \3) throw std::logic_error("\2 is not \3");', INCLUDE.sub("", text))
    return f"#include <stdexcept>\n{''.join(INCLUDE.findall(text))}int main() {{\n{body}{'}' * len(fragments)}\n"


def programs_of(page: str, language: str) -> list[str]:
    blocks = re.findall(rf"^```{language}\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    fragments = [block for block in blocks if "int main(" not in block]
    return [block for block in blocks if block not in fragments] + ([program_of(fragments)] if fragments else [])


def main() -> None:
    docs, project = map(Path, sys.argv[1:])
    project.mkdir()
    # A project that was written for the first release asks for that version.
    lines = ["cmake_minimum_required(VERSION 3.22)", "project(manual C CXX)", "find_package(crownhead 0.1 REQUIRED)"]
    for path in sorted(docs.glob("*.md")):
        page = path.read_text(encoding="utf-8")
        named = sorted(TARGETS & set(re.findall(r"crownhead::(\w+)", page)))
        for language, targets in (("c", ["c"]), ("cpp", named)):
            for number, program in enumerate(programs_of(page, language), 1):
                name = f"example-{path.stem}-{language}{number}"
                (project / f"{name}.{language}").write_text(program, encoding="utf-8")
                lines.append(f"add_executable({name} {name}.{language})")
                lines += [f"target_link_libraries({name} PRIVATE crownhead::{target})" for target in targets]
    (project / "CMakeLists.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
