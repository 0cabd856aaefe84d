// A rule file as data. The server writes each key on its own line, with a value that is also JSON.

/** @import { RuleFile, RuleSide } from "../model.js" */

/** @param {string} text as the server writes it @returns {RuleFile} */
export function readRuleFile(text) {
  /** @type {any} */
  const file = { quotas: [] };
  let table = file;
  for (const line of text.split("\n").filter(Boolean)) {
    const at = line.indexOf(" = ");
    if (at >= 0) {
      table[line.slice(0, at)] = JSON.parse(line.slice(at + 3));
      continue;
    }
    const [name, side] = line.replace(/[[\]]/g, "").split(".").reverse();
    const parent = side ? (file[side] ??= {}) : file;
    if (name === "quotas") (parent.quotas ??= []).push((table = {}));
    else parent[name] = table = {};
  }
  return file;
}

/** A line, with the field that it comes from, such as `black.zones.pawn` or `quotas.0`. @typedef {{text: string, field: string}} Line */

/** @type {(table: object, field: (key: string) => string) => Line[]} */
const keys = (table, field) =>
  Object.entries(table)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => ({ text: `${key} = ${JSON.stringify(value)}`, field: field(key) }));

/** @type {(name: string, table: object) => Line[]} */
const section = (name, table) => [
  { text: `[${name}]`, field: name },
  ...keys(table, (key) => `${name}.${key}`),
];

/** Its other keys come first. @type {(prefix: string, side: RuleSide) => Line[]} */
const sideLines = (prefix, { zones, quotas, ...others }) => [
  ...keys({ ...others, ...(quotas.length === 0 && { quotas }) }, (key) => prefix + key),
  ...section(`${prefix}zones`, zones),
  ...quotas.flatMap((quota, index) => [
    { text: `[[${prefix}quotas]]`, field: `${prefix}quotas.${index}` },
    ...keys(quota, () => `${prefix}quotas.${index}`),
  ]),
];

/** @param {RuleFile} file with all of Black's keys, or none */
export const writeRuleFile = ({ allow, play, black, ...top }) => [
  ...sideLines("", top),
  ...section("allow", allow),
  ...section("play", play),
  ...(black ? [...section("black", {}), ...sideLines("black.", black)] : []),
];
