"""One run of one script against a freshly loaded solution."""

from __future__ import annotations

import ast
import linecache
import random
import re
import sys
from collections.abc import Callable
from types import CodeType, FunctionType, ModuleType
from typing import Any

from .. import nodes, prelude
from ..bytecode import Bytecode
from ..program import FILENAME as SOLUTION_FILE
from ..program import Program, failure
from ..sharing import Sharing
from . import BUILTINS, collect, guard, prompt, rewrite
from .guard import owners, wildcards
from .guard.judges import Judges
from .guard.reach import Reach
from .names import Names, main_module
from .parts import FILENAME, Parts
from .uses import Uses, module_names

globals()["__builtins__"] = BUILTINS

_find_words = re.compile(r"[^\W\d]\w*").findall
# A test's name anywhere but in its own `def` or in quotes.
_find_called = re.compile(r"(?<!def )(?<![\w\"'])(?:test|setup|teardown)\w*").findall
# The last name of a string such as "os.path.exists", which may be the target of a `patch`.
_find_targets = re.compile(r"[.\"'](\w+)[\"']").findall
_LISTS_NAMES = frozenset({"globals", "locals", "vars", "dir"})
_GUARD_HOOKS = {
    "__vet__": wildcards.vet,
    "__vet_searched__": wildcards.vet_searched,
    "__vet_mock__": wildcards.vet_mock,
    "__unstoppable__": wildcards.unstoppable,
    "__own_double__": wildcards.own_double,
}


class Script:
    """Making one compiles the script, and raises `SyntaxError` if it is not Python."""

    def __init__(self, source: str, program: Program, reach: Reach, task: dict[str, Any], parts: Parts) -> None:
        self._program, self._reach, self._task, self._parts = program, reach, task, parts
        self.calls: list[Any] | None = [] if task.get("probe", {}).get("calls") else None
        self._source = source = source.removeprefix("\ufeff")
        self.words = set(_find_words(source))
        helpers = prompt.helpers_of(task.get("prompt", ""), self.words, task.get("entryPoint"))
        if helpers:
            self.words.update(_find_words(task["prompt"]))
        self._uses = Uses(source)
        self._names = Names(task.get("entryPoint"), self.words, self._uses, self.calls)
        self._module = ModuleType("__main__")
        self._called: set[str] = set()
        self._patched: set[str] = set()
        self._code = self._compile(ast.parse(source, FILENAME))
        self._helpers = [self._compile_helper(statement) for statement in helpers]

    def _compile(self, tree: ast.Module) -> CodeType:
        if "test" in self._source:
            self._called = set(_find_called(re.sub("#.*", "", self._source)))
        shared = self._shared_names(tree)
        if self._reach.can_patch:
            self._patched = rewrite.patched_names(tree)
            if not self.words.isdisjoint(("patch", "setattr")):
                self._patched.update(_find_targets(self._source))
        self._add_guards(tree)
        if shared:
            rewrite.mark_shared(tree.body, shared)
        checks = [name for name in self._parts.names if name.startswith("line ")]
        rewrite.mark_checks(tree.body, {int(line): name for name in checks for line in name[5:].split(",")})
        rewrite.mark_called_tests(tree.body, self._called)
        return compile(tree, FILENAME, "exec", dont_inherit=True)

    def _add_guards(self, tree: ast.AST) -> None:
        reach, words = self._reach, self.words
        doubles = reach.is_reflective and not words.isdisjoint(("ANY", "approx"))
        rewrite.add_guards(tree, not words.isdisjoint(rewrite.ENDING_WORDS), reach.is_watched, reach.can_patch, doubles)

    def _compile_helper(self, statement: ast.stmt) -> CodeType:
        tree = ast.Module([statement], [])
        self._add_guards(tree)
        return compile(tree, "prompt.py", "exec", dont_inherit=True)

    def _shared_names(self, tree: ast.Module) -> set[str]:
        """What the script defines for the solution to use. One that imports the solution is a file apart."""
        bytecode, entry_names = self._program.bytecode, self._names.entry_names
        bound = module_names(tree.body)
        wanted = (bound.keys() & bytecode.names) - entry_names
        if not wanted or re.search(r"\b(?:import|from) +\.?solution\b", self._source):
            return set()
        wanted &= bytecode.globals_read()
        own = bytecode.globals_written()
        wanted -= {name for name in own & wanted if type(bound[name]) in (ast.Import, ast.ImportFrom)}
        # A constant that the solution defines is a setting, which the script may change and then use.
        settings = {name for name in wanted & own if name.isupper()}
        return settings | {name for name in wanted if self._uses.may_share(name, bound[name], entry_names)}

    def _share(self, name: str) -> None:
        """A variable moves to the solution, where both then read it. The script keeps its own hold on a definition."""
        script = vars(self._module)
        if name in script:
            is_definition = isinstance(script[name], (type, FunctionType, ModuleType))
            self._names.solution[name] = script[name] if is_definition else script.pop(name)

    def _own_call(self, function: Any, name: str) -> Any:
        """Wraps the script's own way to exit or to skip, so that its exception can be told from the solution's."""
        if name == "main" and function is not getattr(sys.modules.get("unittest"), "main", None):
            return function

        def call(*args: Any, **kwargs: Any) -> Any:
            try:
                return (sys.exit if name == "_exit" else function)(*args, **kwargs)
            except BaseException as error:
                if owners.SOLUTION not in owners.in_traceback(error.__traceback__):
                    self._parts.own(error)
                raise

        return call

    def _add_hooks(self) -> None:
        parts = self._parts
        hooks: dict[str, Callable[..., Any]] = {
            "__enter__": parts.enter,
            "__leave__": parts.leave,
            "__end_check__": parts.end_check,
            "__as_test__": lambda name: collect.as_test(parts, name),
            "__own_error__": parts.own,
            "__own_call__": self._own_call,
            "__share__": self._share,
        }
        self._names.update(_GUARD_HOOKS, **hooks)
        wildcards.start_script(self._reach.is_reflective)
        parts.lacking = self._names.lacking
        if self._reach.can_patch:
            imports = Bytecode(self._code).operands("IMPORT_NAME") - {"solution", "__main__", ""}
            parts.judges = Judges(self._reach, imports, self.words, self._patched)
            self._names["__after_call__"] = parts.judges.after_call
            for name in self.words.intersection(("ListNode", "TreeNode")):
                parts.judges.add_class(getattr(nodes, name))

    def _load_solution(self) -> None:
        program, names, code = self._program, self._names, self._task["code"]
        linecache.cache[SOLUTION_FILE] = (0, None, code.splitlines(True), SOLUTION_FILE)
        if "reload" in self.words or SOLUTION_FILE in self._source or "solution.__file__" in self._source:
            with open(SOLUTION_FILE, "w", encoding="utf-8", errors="replace") as file:
                file.write(code)
            sys.path.append("")
        program.reset()
        random.seed(self._task["seed"])
        names.solution = program.load()
        if self._parts.judges:
            self._parts.judges.check()
        if "solution" in self.words:
            names.watch_module()

    def _define_helpers(self) -> None:
        script, solution, judges = vars(self._module), self._names.solution, self._parts.judges
        for piece in self._helpers:
            before = set(script)
            try:
                exec(piece, script)
            except Exception:  # The script meets a NameError if it needs this helper.
                continue
            for name in (script.keys() - before) & solution.keys():
                if script[name] is not solution[name] and prompt.is_unchanged(script[name], solution[name]):
                    script[name] = solution[name]
            for name in script.keys() - before:
                if judges and isinstance(script[name], type) and script[name].__module__ in ("solution", "__main__"):
                    judges.add_class(script[name])
        for name in self._names.entry_names:
            script.pop(name, None)
        self._names.lacking.clear()

    def _show_solution(self) -> None:
        """For a script that lists its module's names, and so would miss those that are only looked up."""
        script, names = vars(self._module), self._names
        defined = {name: it for name, it in names.solution.items() if callable(it) and name[:2] != "__"}
        if not self.words.isdisjoint(_LISTS_NAMES):
            script.update({name: names[name] for name in (defined.keys() & self.words) - script.keys()})
        if "testmod" in self.words:
            owned = [(name, it) for name, it in defined.items() if getattr(it, "__module__", "") == "solution"]
            script["__test__"] = {name: it.__doc__ for name, it in owned if type(it.__doc__) is str}

    def _run_tests(self) -> bool:
        parts = self._parts
        collect.run_tests(self._module, parts, self.words, self._called)
        return not parts.rest and bool(parts.ran) and not any("error" in it for it in parts.outcomes.values())

    def run(self) -> None:
        parts, script = self._parts, vars(self._module)
        script.update(__builtins__=self._names, __file__=FILENAME)
        owners.add_script(self._names, self.words)
        sys.modules["__main__"] = main_module(script, self._names)
        self._add_hooks()
        parts.restart_clock()
        try:
            self._load_solution()
        except BaseException as error:
            parts.rest = failure(error)
            return
        collect.runners["script"] = self._run_tests
        if "unittest" in collect.runners:
            collect.runners["unittest"].watch(parts)
        for step in (self._run_module, self._run_tests):
            try:
                step()
            except collect.NoPytestError:
                raise
            except BaseException as error:
                if not parts.fail_outside(error):
                    return

    def _run_module(self) -> None:
        self._define_helpers()
        self._show_solution()
        exec(self._code, vars(self._module))

    def left_no_trace(self) -> bool:
        """Whether the next script could not tell that it shares this process."""
        if guard.caught or not self._program.sharing.left_no_trace():
            return False
        bytecode = Bytecode(self._code)
        lent = {name: value for name, value in self._names.items() if name in prelude.NAMES}
        reached = {name: value for name, value in self._names.solution.items() if name in bytecode.names}
        stays_inside = not bytecode.operands("STORE_ATTR", "DELETE_ATTR") and "eval" not in bytecode.names
        modules = {name: value for name, value in reached.items() if type(value) is ModuleType}
        return stays_inside and Sharing(bytecode, {**lent, **modules}).left_no_trace()
