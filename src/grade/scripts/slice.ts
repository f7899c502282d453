import type { Facts } from "./facts.js";
import type { Step, Wrapper } from "./steps.js";

/** Helpers that call helpers can make the work quadratic. */
const MAX_NAMES_FOLLOWED = 2_000_000;
/** By convention this class only holds the entry point, so sharing an instance ties no tests together. */
const SOLUTION_INSTANCE = /^[\w ]{1,80}= *(?:new )?Solution\(\);?$/;

/** What one or more names refer to. Names that may share an object share a cell. */
interface Cell {
  /** The steps that gave it its present state. */
  sources: Link[];
  mutable: boolean;
  solution?: boolean;
  /** A function's body, which reads its names only when it is called. */
  body?: { facts: Facts; scope: Scope };
  mergedInto?: Cell;
}

interface Scope {
  cells: Map<string, Cell>;
  outer?: Scope;
  /** Steps that all later ones of this scope need. */
  ambient: Link[];
}

interface Link {
  order: number;
  step?: Step;
  needs: Link[];
  touchesSolution: boolean;
  checks: boolean;
}

export interface Names {
  /** Whether a name that the script does not bind is the solution's. */
  isSolution(name: string): boolean;
  /** Whether these steps, of one function or of the module, act on state that no variable shows. */
  isStateful(steps: Step[]): boolean;
}

export interface Slices {
  /** For each test, the steps that it needs, in order. */
  tests: Step[][];
  /** The solution's names that the script mentions. */
  used: Set<string>;
}

function lookUp(name: string, scope: Scope | undefined): Cell | undefined {
  if (!scope) return undefined;
  let cell = scope.cells.get(name);
  if (!cell) return lookUp(name, scope.outer);
  while (cell.mergedInto) cell = cell.mergedInto;
  scope.cells.set(name, cell);
  return cell;
}

/** Links each step to the earlier ones that it depends on. */
function linkSteps(steps: Step[], names: Names, used: Set<string>): Link[] | undefined {
  const links: Link[] = [];
  let work = 0;
  const module: Scope = { cells: new Map(), ambient: [] };
  const scopes = new Map<Wrapper, Scope>();

  function add(facts: Facts, scope: Scope, step?: Step): void {
    const kind = step?.kind ?? "assign";
    const needs = [...module.ambient, ...(scope === module ? [] : scope.ambient)];
    const link: Link = { order: links.length, step, needs, touchesSolution: false, checks: false };
    const read = new Set<Cell>();
    const changed = new Set<Cell>();
    const pending = [{ facts, scope }];
    links.push(link);
    if (kind === "noise") return;
    for (const { facts: from, scope: within } of pending) {
      const called = from !== facts;
      work += from.reads.size;
      link.checks ||= from.checks;
      for (const name of from.reads) {
        const cell = lookUp(name, within);
        if (cell ? cell.solution : names.isSolution(name)) {
          link.touchesSolution = true;
          if (!cell) used.add(name);
        }
        if (!cell) continue;
        if (from.writes.has(name) || (cell.mutable && (called || from.passes.has(name)))) changed.add(cell);
        if (read.has(cell)) continue;
        read.add(cell);
        needs.push(...cell.sources);
        link.touchesSolution ||= cell.sources.some((source) => source.touchesSolution);
        if (cell.body && kind !== "define") pending.push(cell.body);
      }
    }
    if (kind === "define" || kind === "import") {
      const shared = { sources: [link], solution: step?.fromSolution, mutable: facts.words.has("random") };
      const cell = kind === "define" ? { sources: [link], mutable: false, body: { facts, scope } } : shared;
      for (const name of facts.binds) scope.cells.set(name, cell);
      if (step?.fromSolution) for (const name of facts.binds) used.add(name);
      if (step?.ambient) scope.ambient.push(link);
      Object.assign(link, { touchesSolution: false, checks: false });
      return;
    }
    const assigns = facts.binds.size > 0 || facts.writes.size > 0;
    const aliased = assigns || changed.size > 0 ? [...read].filter((cell) => cell.mutable) : [];
    const mutable = (facts.builds && !SOLUTION_INSTANCE.test(step?.node.text ?? "")) || aliased.length > 0;
    const result: Cell = { sources: [link], mutable };
    const changesVariable = [...changed].some((cell) => cell.mutable || kind === "assign");
    for (const cell of assigns ? [...changed, ...aliased] : changed) {
      if (cell.body || cell.solution) cell.sources = [link];
      else if (cell !== result) cell.mergedInto = result;
    }
    for (const name of facts.binds) {
      // A branch or a loop may leave the old value in place.
      const old = kind === "assign" ? undefined : lookUp(name, scope);
      if (old && old !== result && !link.checks) needs.push(...old.sources);
      scope.cells.set(name, result);
    }
    if (!link.checks && facts.binds.size === 0 && (!changesVariable || step?.facts.words.has("seed"))) {
      scope.ambient = [link];
    }
  }

  for (const step of steps) {
    if (work > MAX_NAMES_FOLLOWED) return undefined;
    const wrapped = step.owner?.scope;
    if (step.owner && wrapped && !scopes.has(step.owner)) {
      const scope: Scope = { cells: new Map(), outer: module, ambient: [] };
      scopes.set(step.owner, scope);
      add({ ...wrapped.facts, builds: true, checks: false }, scope);
      scope.ambient = links.slice(-1);
      if (wrapped.candidate) scope.cells.set(wrapped.candidate, { sources: [], mutable: false, solution: true });
    }
    add(step.facts, (step.owner && scopes.get(step.owner)) ?? module, step);
  }
  return links;
}

/** Makes each step of a stateful function need the one before it. */
function chainStateful(links: Link[], names: Names): void {
  const groups = new Map<Wrapper["scope"], Link[]>();
  for (const link of links) {
    const { step } = link;
    if (!step || step.kind === "noise" || step.kind === "define" || step.facts.reads.size === 0) continue;
    const key = step.owner?.scope;
    const group = groups.get(key) ?? [];
    group.push(link);
    groups.set(key, group);
  }
  for (const group of groups.values()) {
    if (!names.isStateful(group.map((link) => link.step as Step))) continue;
    group.forEach((link, at) => {
      const before = group[at - 1];
      if (before) link.needs.push(before);
      link.touchesSolution ||= before?.touchesSolution === true;
    });
  }
}

function closureOf(root: Link): Link[] {
  const found = new Set([root]);
  for (const link of found) for (const need of link.needs) found.add(need);
  return [...found].sort((left, right) => left.order - right.order);
}

/**
 * Splits a script's steps into tests: one for each check that involves the solution and that no later check depends
 * on. Gives up, with undefined, when that takes too long or the tests would pass `budget` characters in all.
 */
export function sliceSteps(steps: Step[], names: Names, budget: number): Slices | undefined {
  const used = new Set<string>();
  const links = linkSteps(steps, names, used);
  if (!links) return undefined;
  chainStateful(links, names);
  const covered = new Set<Link>();
  const tests: Step[][] = [];
  let size = 0;
  for (const link of links.toReversed()) {
    if (covered.has(link) || !link.touchesSolution || !(link.checks || link.step?.kind === "other")) continue;
    const closure = closureOf(link);
    for (const member of closure) {
      covered.add(member);
      size += member.needs.length + (member.step?.node.text.length ?? 0);
    }
    if (size > budget) return undefined;
    tests.push(closure.flatMap((member) => member.step ?? []));
  }
  return { tests: tests.reverse(), used };
}
