// A move's comment and marks. A comment holds commands such as `[%clk 0:04:58]` as PGN does.

/** @import { Ply, WhiteScore } from "../model.js" */

const COMMAND = /\[%[^\]]*\]/g;
const CLOCK = /\[%clk\s+(\d+):(\d+):(\d+(?:\.\d+)?)\s*\]/;

/** PGN's numeric annotation glyphs. A move has one of each group at most. */
export const GLYPH_GROUPS = [
  [
    { code: 1, sign: "!", name: "Good move" },
    { code: 2, sign: "?", name: "Mistake" },
    { code: 3, sign: "!!", name: "Brilliant move" },
    { code: 4, sign: "??", name: "Blunder" },
    { code: 5, sign: "!?", name: "Interesting move" },
    { code: 6, sign: "?!", name: "Dubious move" },
    { code: 7, sign: "□", name: "Only move" },
  ],
  [
    { code: 18, sign: "+−", name: "White is winning" },
    { code: 16, sign: "±", name: "White is better" },
    { code: 14, sign: "+=", name: "White is slightly better" },
    { code: 10, sign: "=", name: "Equal" },
    { code: 13, sign: "∞", name: "Unclear" },
    { code: 15, sign: "=+", name: "Black is slightly better" },
    { code: 17, sign: "∓", name: "Black is better" },
    { code: 19, sign: "−+", name: "Black is winning" },
  ],
];

export const JUDGEMENT_SIGNS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

/** @param {number} code */
export function glyphSign(code) {
  const [ofMove, ofPosition] = GLYPH_GROUPS.map((all) => all.find((one) => one.code === code));
  return ofMove?.sign ?? ` ${ofPosition?.sign ?? `$${code}`}`;
}

/** @type {(glyphs: number[] | undefined, code: number) => number[] | undefined} */
export function toggled(glyphs = [], code) {
  const group = GLYPH_GROUPS.find((all) => all.some((glyph) => glyph.code === code));
  const others = glyphs.filter((held) => !group?.some((glyph) => glyph.code === held));
  const marks = glyphs.includes(code) ? others : [...others, code].sort((one, two) => one - two);
  return marks.length > 0 ? marks : undefined;
}

/** Text on one line, as a PGN tag can hold it. @param {string} text */
export const oneLine = (text) => text.replace(/[\s\p{Cc}\p{Cs}]+/gu, " ").trim();

/** A comment as PGN can hold it, which has no way to escape a brace. @param {string[]} parts */
export const commentOf = (...parts) =>
  oneLine(parts.join(" ")).replaceAll("{", "(").replaceAll("}", ")") || undefined;

export const proseOf = (comment = "") => oneLine(comment.replace(COMMAND, ""));

/** @type {(comment?: string) => string[]} */
export const commandsOf = (comment = "") => comment.match(COMMAND) ?? [];

/** The mover's milliseconds after a move. */
export function clockOf(comment = "") {
  const [hours, minutes, seconds] = CLOCK.exec(comment)?.slice(1).map(Number) ?? [];
  return hours === undefined
    ? undefined
    : Math.round(((hours * 60 + minutes) * 60 + seconds) * 1000);
}

/** @type {(comment: string | undefined, ms: number | undefined) => string | undefined} */
export function withClock(comment = "", ms) {
  const rest = comment.replace(CLOCK, "");
  if (ms === undefined) return commentOf(rest);
  const pastTheHour = new Date(ms)
    .toISOString()
    .slice(14, 23)
    .replace(/\.?0*$/, "");
  return commentOf(rest, `[%clk ${Math.floor(ms / 3_600_000)}:${pastTheHour}]`);
}

/** @param {Ply} ply */
export const numbered = (ply) => `${ply.number}${ply.side === "white" ? "." : "…"} ${ply.san}`;

/** The moves of a line, numbered as in a book. @param {Ply[]} plies */
export const spelled = (plies) =>
  plies.map((ply, index) => (ply.number !== plies[index - 1]?.number ? numbered(ply) : ply.san));

/** @param {string} result */
export const resultText = (result) =>
  result === "*" ? "Unfinished" : result.replaceAll("1/2", "½").replace("-", "–");

/** Always from White's side. @param {WhiteScore} score */
export function scoreText({ cp, mate }) {
  return cp === null ? `#${mate}` : `${cp > 0 ? "+" : ""}${(cp / 100).toFixed(2)}`;
}
