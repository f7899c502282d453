import { acecode } from "./acecode.js";
import { apps } from "./apps.js";
import { codecontests } from "./codecontests.js";
import { codecontestsPlus } from "./codecontests-plus.js";
import { evalplus } from "./evalplus.js";
import { evolvecoder } from "./evolvecoder.js";
import { folder } from "./folder.js";
import type { Format } from "./format.js";
import { humaneval } from "./humaneval.js";
import { humanevalpack } from "./humanevalpack.js";
import { kodcode } from "./kodcode.js";
import { leetcodedataset } from "./leetcodedataset.js";
import { livecodebench } from "./livecodebench.js";
import { mbpp } from "./mbpp.js";
import { nearmiss } from "./nearmiss.js";
import { openR1 } from "./open-r1.js";
import { taco } from "./taco.js";
import { trl } from "./trl.js";
import { verl } from "./verl.js";

/** Detection takes the first that recognises a row, so a format stands before those whose columns it extends. */
export const FORMATS: Format[] = [
  nearmiss,
  verl,
  openR1,
  trl,
  evalplus,
  leetcodedataset,
  humanevalpack,
  humaneval,
  mbpp,
  livecodebench,
  codecontests,
  codecontestsPlus,
  taco,
  apps,
  acecode,
  evolvecoder,
  kodcode,
  folder,
];
