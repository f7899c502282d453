/** Properties of points in the plane. */
import type { Random } from "../../domain/random.js";
import { extremes } from "../expression.js";
import { compareScalars } from "../values.js";
import { type Property, refill, type Subject } from "./property.js";

type Point = [x: bigint, y: bigint];

/** Checks that try every pair or triple go up to this many points. Beyond it, only a convex polygon passes. */
const MAX_COMPARED = 60;

const pointsOf = ({ columns: [xs = [], ys = []] }: Subject): Point[] =>
  xs.map((x, at) => [x as bigint, ys[at] as bigint]);
const minus = (a: Point, b: Point): Point => [a[0] - b[0], a[1] - b[1]];
const cross = (a: Point, b: Point): bigint => a[0] * b[1] - a[1] * b[0];
/** 1 where the way from a over b to c turns left, -1 where it turns right. */
const turn = (a: Point, b: Point, c: Point): number => compareScalars(cross(minus(b, a), minus(c, a)), 0n);
const isUpper = ([x, y]: Point): boolean => y > 0n || (y === 0n && x > 0n);
const byAngle = (a: Point, b: Point): number =>
  Number(isUpper(b)) - Number(isUpper(a)) || compareScalars(0n, cross(a, b));
const sidesOf = (points: Point[]): [Point, Point][] =>
  points.map((point, at) => [point, points[(at + 1) % points.length] as Point]);
const counterclockwise = (subject: Subject): Point[] =>
  subject.args.includes("clockwise") ? pointsOf(subject).reverse() : pointsOf(subject);

/** It turns left at every corner, and goes round once. */
function isConvex(points: Point[]): boolean {
  const steps = sidesOf(sidesOf(points).map(([from, to]) => minus(to, from)));
  return steps.every(([a, b]) => cross(a, b) > 0n) && steps.filter(([a, b]) => byAngle(a, b) > 0).length === 1;
}

function isSimple(points: Point[]): boolean {
  const sides = sidesOf(points);
  const meets = ([a, b]: [Point, Point], [c, d]: [Point, Point]): boolean =>
    turn(a, b, c) * turn(a, b, d) <= 0 && turn(c, d, a) * turn(c, d, b) <= 0 && !inLineButApart(a, b, c, d);
  return (
    sides.reduce((area, [a, b]) => area + cross(a, b), 0n) > 0n &&
    sidesOf(sides.map(([from, to]) => minus(to, from))).every(([a, b]) => cross(a, b) !== 0n) &&
    sides.every((side, at) => sides.slice(at + 2).every((other) => side[0] === other[1] || !meets(side, other)))
  );
}

function inLineButApart(a: Point, b: Point, c: Point, d: Point): boolean {
  return ([0, 1] as const).some((axis) => {
    const [[low, high] = [0n, 0n], [from, to] = [0n, 0n]] = [
      extremes([a[axis], b[axis]]),
      extremes([c[axis], d[axis]]),
    ];
    return high < from || to < low;
  });
}

/** Steps that go from the least value to the greatest and back, through each of the others once. */
function roundTrip(values: bigint[], random: Random): bigint[] {
  const [first = 0n, ...later] = values.toSorted(compareScalars);
  const [out, back] = [[first], [first]];
  for (const value of later.slice(0, -1)) random.pick([out, back]).push(value);
  const tour = [...out, ...later.slice(-1), ...back.reverse()];
  return tour.slice(1).map((value, at) => value - (tour[at] as bigint));
}

/** Valtr's construction: a convex polygon in the same bounding box as the points. */
function convexFrom(points: Point[], random: Random): Point[] {
  const [xs = [], ys = []] = ([0, 1] as const).map((axis) => points.map((point) => point[axis]));
  const rises = random.shuffled(roundTrip(ys, random));
  const steps = roundTrip(xs, random).map((run, at): Point => [run, rises[at] as bigint]);
  let here: Point = [0n, 0n];
  const corners = steps.sort(byAngle).map(([run, rise]) => {
    here = [here[0] + run, here[1] + rise];
    return here;
  });
  const corner = (of: Point[]): Point => [
    extremes(of.map(([x]) => x))?.[0] ?? 0n,
    extremes(of.map(([, y]) => y))?.[0] ?? 0n,
  ];
  const shift = minus(corner(corners), corner(points));
  return corners.map((one) => minus(one, shift));
}

/** The points in the order of their angles, as seen from their mean. */
function starFrom(points: Point[]): Point[] {
  const count = BigInt(points.length);
  const total = points.reduce((sum, [x, y]) => [sum[0] + x, sum[1] + y], [0n, 0n]);
  const fromMean = ([x, y]: Point): Point => minus([x * count, y * count], total);
  return points.toSorted((a, b) => byAngle(fromMean(a), fromMean(b)));
}

function putPoints({ columns }: Subject, points: Point[]): void {
  for (const axis of [0, 1] as const)
    refill(
      columns[axis] ?? [],
      points.map((point) => point[axis]),
    );
}

export const GEOMETRY_PROPERTIES: Record<string, Property> = {
  polygon: {
    usage: 'polygon(x, y) or polygon(x, y, "convex", "clockwise")',
    meaning: "the corners of a simple polygon, counterclockwise by default, and none of them straight",
    columns: 2,
    takes: /^nnt{0,2}$/,
    reads: "values",
    holds(subject) {
      const points = counterclockwise(subject);
      const compared = !subject.args.includes("convex") && points.length <= MAX_COMPARED;
      return points.length > 2 && (compared ? isSimple(points) : isConvex(points));
    },
    mend(subject) {
      const points = pointsOf(subject);
      const starred = !subject.args.includes("convex") && points.length <= MAX_COMPARED;
      const corners = starred ? starFrom(points) : convexFrom(points, subject.random);
      putPoints(subject, subject.args.includes("clockwise") ? corners.reverse() : corners);
    },
  },
  general_position: {
    usage: "general_position(x, y)",
    meaning: "no two points are the same, and no three lie on a line",
    columns: 2,
    takes: /^nn$/,
    reads: "values",
    holds(subject) {
      const points = pointsOf(subject);
      if (points.length > MAX_COMPARED) return isConvex(starFrom(points));
      const inLine = (a: Point, b: Point, from: number): boolean => points.slice(from).some((c) => !turn(a, b, c));
      return (
        new Set(points.map(String)).size === points.length &&
        points.every((a, first) => points.every((b, second) => second <= first || !inLine(a, b, second + 1)))
      );
    },
    mend: (subject) => putPoints(subject, subject.random.shuffled(convexFrom(pointsOf(subject), subject.random))),
  },
};
