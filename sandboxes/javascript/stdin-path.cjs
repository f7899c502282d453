// Loaded before a stdio program. Most read their input as "/dev/stdin", a path that not every kind of jail can show.

const fs = require("node:fs");

const { readFileSync, createReadStream } = fs;
const isStdin = (path) => path === "/dev/stdin";

fs.readFileSync = (path, options) => readFileSync(isStdin(path) ? 0 : path, options);
fs.createReadStream = (path, options) => {
  if (!isStdin(path)) return createReadStream(path, options);
  return createReadStream("", { ...(typeof options === "string" ? { encoding: options } : options), fd: 0 });
};
