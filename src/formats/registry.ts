import { acecode } from "./acecode.js";
import { apps } from "./apps.js";
import { bigcodebench } from "./bigcodebench.js";
import { codecontests } from "./codecontests.js";
import { codecontestsO } from "./codecontests-o.js";
import { codecontestsPlus } from "./codecontests-plus.js";
import { codeforces } from "./codeforces.js";
import { deepcoder } from "./deepcoder.js";
import { evalplus } from "./evalplus.js";
import { evolvecoder } from "./evolvecoder.js";
import { folder } from "./folder.js";
import type { Format } from "./format.js";
import { humaneval } from "./humaneval.js";
import { humanevalpack } from "./humanevalpack.js";
import { klear } from "./klear.js";
import { kodcode } from "./kodcode.js";
import { leetcodedataset } from "./leetcodedataset.js";
import { livecodebench } from "./livecodebench.js";
import { mbpp } from "./mbpp.js";
import { multiplE } from "./multipl-e.js";
import { nearmiss } from "./nearmiss.js";
import { nemoGym } from "./nemo-gym.js";
import { openR1 } from "./open-r1.js";
import { preference } from "./preference.js";
import { table } from "./table.js";
import { taco } from "./taco.js";
import { trl } from "./trl.js";
import { skyrl, verl } from "./verl.js";

/** Detection takes the first that recognises a row, so a format stands before those whose columns it extends. */
export const FORMATS: Format[] = [
  deepcoder,
  multiplE,
  nearmiss,
  verl,
  skyrl,
  nemoGym,
  openR1,
  trl,
  evalplus,
  leetcodedataset,
  bigcodebench,
  humanevalpack,
  mbpp,
  humaneval,
  livecodebench,
  codeforces,
  codecontestsO,
  codecontests,
  codecontestsPlus,
  klear,
  taco,
  apps,
  evolvecoder,
  acecode,
  kodcode,
  table,
  folder,
  preference,
];
