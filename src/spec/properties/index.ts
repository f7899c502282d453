import { GEOMETRY_PROPERTIES } from "./geometry.js";
import { GRAPH_PROPERTIES } from "./graphs.js";
import { GRID_PROPERTIES } from "./grids.js";
import { MEMBER_PROPERTIES } from "./members.js";
import { ORDER_PROPERTIES } from "./order.js";
import type { Property } from "./property.js";
import { TEXT_PROPERTIES } from "./texts.js";

/** Inputs are mended in this order: what each value is, then which values there are, then where they stand. */
export const PROPERTIES: Record<string, Property> = {
  ...TEXT_PROPERTIES,
  ...MEMBER_PROPERTIES,
  ...GRAPH_PROPERTIES,
  ...ORDER_PROPERTIES,
  ...GRID_PROPERTIES,
  ...GEOMETRY_PROPERTIES,
};
