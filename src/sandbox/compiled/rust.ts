import { join } from "node:path";
import { askToolchain } from "../ask-toolchain.js";
import { BINARY, buildBinary, type FindBuilder } from "./builder.js";
import { runNative } from "./run-native.js";

const INSTALL = "install Rust 1.56 or later (on Debian or Ubuntu: apt install rustc), and put rustc on PATH";
const FLAGS = ["--edition=2021", "-O", "-Awarnings", "-Cstrip=symbols", "-Ccodegen-units=1"];

export const findRust: FindBuilder = async () => {
  const root = (await askToolchain(["rustc", "--print", "sysroot"], INSTALL)).stdout.trim();
  const rustc = join(root, "bin", "rustc");
  const version = (await askToolchain([rustc, "--version"], INSTALL)).stdout.trim();
  return {
    version: `${version}, with ${FLAGS.slice(0, 2).join(" ")}`,
    sample: "fn main() {}",
    build: (jail, { code, files }) =>
      buildBinary(jail, [rustc, ...FLAGS, "main.rs", "-o", BINARY], {
        files: { ...files, "main.rs": code },
        readable: [rustc, join(root, "lib")],
      }),
    run: (request, binary, jail) =>
      runNative(request, { binary, outOfMemory: /^memory allocation of \d+ bytes failed/m }, jail),
  };
};
