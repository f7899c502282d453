// Loaded into every thread of a process under test. It keeps what a disk is sure to hold after a power cut: each file
// as it was when it was last synced, and each folder's names likewise. See power-cut.test.ts.
const fs = require("node:fs");
const { join } = require("node:path");

const { WATCHED_FOLDER, SYNCED_FOLDER } = process.env;

function idOf(path) {
  const { ino, birthtimeNs } = fs.statSync(path, { bigint: true });
  return `${ino}-${birthtimeNs}`;
}

function keep(descriptor) {
  const path = fs.readlinkSync(`/proc/self/fd/${descriptor}`);
  if (!path.startsWith(WATCHED_FOLDER)) return;
  while (fs.existsSync(join(SYNCED_FOLDER, "stall"))) {
    fs.writeFileSync(join(SYNCED_FOLDER, "stalled"), "");
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
  }
  const draft = join(SYNCED_FOLDER, "draft");
  if (fs.fstatSync(descriptor).isDirectory()) {
    const entries = fs.readdirSync(path, { withFileTypes: true }).filter((one) => one.isFile() || one.isDirectory());
    const listed = entries.map((one) => [one.name, idOf(join(path, one.name)), one.isDirectory()]);
    fs.writeFileSync(draft, JSON.stringify(listed));
  } else fs.copyFileSync(path, draft);
  fs.renameSync(draft, join(SYNCED_FOLDER, path === WATCHED_FOLDER ? "root" : idOf(path)));
  fs.appendFileSync(join(SYNCED_FOLDER, "log"), `${path}\n`);
}

fs.fsyncSync = keep;
fs.fsync = (descriptor, done) => done(keep(descriptor));
require("node:module").syncBuiltinESMExports();
