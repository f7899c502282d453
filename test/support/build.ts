import { execFileSync } from "node:child_process";

/** Tests start the real command, so `dist` must match `src`. */
export default function build() {
  execFileSync("npm", ["run", "--silent", "build"], { stdio: "inherit" });
}
