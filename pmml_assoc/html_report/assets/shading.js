// The colours that stand for the strength of a rule.
import { strengths } from "strongest.js";

export const SHADES = [[0, "#d9e8b0"], [0.35, "#6fbfb0"], [0.7, "#2a7ab0"], [1, "#182c66"]];

const between = (weak, strong) => (share) => `color-mix(in oklab, ${strong} ${Math.round(100 * share)}%, ${weak})`;
export const paleShade = between("#d9ecc6", "#6db4e0"); // to print numbers on
export const deepShade = between("#9bd6c6", "#182c66");

/**
 * A scale for these rules, which is logarithmic if their strengths span a power of ten.
 * It gives each rule a `level`, and that level's `share` of the way from the weakest to the strongest.
 */
export function shading(rows) {
  const values = rows.map((row) => strengths[row]);
  const [low, high] = [Math.min(...values.filter((value) => value > 0)), Math.max(...values)];
  const isLogarithmic = high >= 10 * low;
  const scaled = (value) => (isLogarithmic ? Math.log10(Math.max(value, low)) : value);
  const level = (row) => scaled(strengths[row]);
  const share = (row) => (high > low ? Math.max(0, (level(row) - scaled(low)) / (scaled(high) - scaled(low))) : 0.5);
  return { low, high, isLogarithmic, level, share };
}
