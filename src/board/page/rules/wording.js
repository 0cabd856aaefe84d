// The server words a refusal for someone who types a file. Here it speaks of the form's controls.

export const LOOK_AHEAD = "Refuse a drop after which the army cannot be finished";

/** @type {Record<string, string>} */
export const ALLOWANCES = {
  "doubled-pawns": "Two pawns on one file",
  "connected-rooks": "Rooks that see each other",
  "same-colour-bishops": "Both bishops on one colour",
  "attacks-on-kings": "Attacks on kings while placing",
  "attacking-drops": "Drops that attack an enemy man",
};

/** @type {[RegExp, string][]} */
const REWORDINGS = [
  [/^line \d+: /, ""],
  [/^'men' takes .*/, "choose the men that this quota counts"],
  [/^'ranks' takes .*/, "choose the ranks that this quota counts"],
  [/^'least' takes .*/, "“At least” may not be more than “At most”"],
  [/^'order' takes .*/, "write the order as up to 32 letters, with both W and B"],
  [
    /^look-ahead needs .* both use (.*): .*/,
    `both sides use $1: part their zones, or untick “${LOOK_AHEAD}”`,
  ],
  [/^a least quota needs .*/, `“At least” needs a tick at “${LOOK_AHEAD}”`],
  [
    /^look-ahead can keep (\d+) .*/,
    `with more than $1 rooks, allow “${ALLOWANCES["connected-rooks"]}”`,
  ],
  [/same-colour-bishops = .*/, `a tick at “${ALLOWANCES["same-colour-bishops"]}”`],
  [
    /^(in placement .*): .*another start$/,
    "$1: first take some off the board, with “Starting men”",
  ],
];

/** @param {string} refusal */
export const inFormsWords = (refusal) =>
  REWORDINGS.reduce((text, [pattern, words]) => text.replace(pattern, words), refusal);
