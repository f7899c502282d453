// Installs and builds what a checkout lacks. It runs before anything is installed, so it uses Node alone.
import { spawnSync } from "node:child_process";
import { existsSync, lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const modules = join(root, "node_modules");

function fail(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}

function readJson(path) {
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined;
}

function npm(...args) {
  // An outer `npm install --global` or `npm pack --dry-run` passes its settings down, and they are not meant for this.
  const outer = /^npm_config_(global|location|prefix|local_prefix|dry_run|omit|json)$/i;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !outer.test(name)));
  // Stdout is left to the command that comes next.
  const { status } = spawnSync("npm", args, { cwd: root, env, stdio: ["ignore", 2, 2] });
  if (status !== 0) fail(`npm ${args.join(" ")} failed`);
}

/** The packages that are absent, or at another version than the lock file's. */
function missingPackages(manifest) {
  const locked = readJson(join(root, "package-lock.json"))?.packages ?? {};
  return Object.keys({ ...manifest.dependencies, ...manifest.devDependencies }).filter((name) => {
    const installed = readJson(join(modules, name, "package.json"))?.version;
    return !installed || installed !== (locked[`node_modules/${name}`]?.version ?? installed);
  });
}

function install(missing) {
  // `npm ci` would empty the folder that the link points to, which other checkouts may be using.
  if (lstatSync(modules, { throwIfNoEntry: false })?.isSymbolicLink()) {
    fail(`node_modules is a link and lacks ${missing.join(", ")}: install them where it points, or remove the link`);
  }
  console.error("Installing dependencies. On Node 20 this compiles isolated-vm, which takes a minute or two.");
  npm("ci", "--include=dev", "--no-audit", "--no-fund");
}

const manifest = readJson(join(root, "package.json"));
const least = manifest.engines.node.replace(">=", "");
if (process.versions.node.localeCompare(least, "en", { numeric: true }) < 0) {
  fail(`nearmiss needs Node ${least} or later, and this is ${process.versions.node}`);
}

const missing = missingPackages(manifest);
// As `prepare`, this runs at the end of an install, whose choice of packages stands.
const justInstalled = process.env.npm_lifecycle_event === "prepare" && existsSync(modules);
if (missing.length > 0 && !justInstalled) install(missing);
if (existsSync(join(modules, "typescript"))) npm("run", "--silent", "build");
else if (!existsSync(join(root, manifest.bin.nearmiss))) fail("the build needs the dev dependencies: run npm ci");
