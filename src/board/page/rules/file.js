// A rule file as data. The server writes each key on its own line, with a value that is also JSON.

/** @import { RuleFile } from "../model.js" */

/** @param {string} text as the server writes it @returns {RuleFile} */
export function readRuleFile(text) {
  /** @type {any} */
  const file = { quotas: [] };
  let table = file;
  for (const line of text.split("\n").filter(Boolean)) {
    const at = line.indexOf(" = ");
    if (at >= 0) table[line.slice(0, at)] = JSON.parse(line.slice(at + 3));
    else if (line === "[[quotas]]") file.quotas.push((table = {}));
    else file[line.slice(1, -1)] = table = {};
  }
  return file;
}

/**
 * The lines of a file, each with the field that it comes from, such as `zones.pawn` or `quotas.0`.
 * @param {RuleFile} file
 * @returns {{text: string, field: string}[]}
 */
export function writeRuleFile({ zones, quotas, allow, play, ...top }) {
  /** @type {(table: object, field: (key: string) => string) => {text: string, field: string}[]} */
  const keys = (table, field) =>
    Object.entries(table).map(([key, value]) => ({
      text: `${key} = ${JSON.stringify(value)}`,
      field: field(key),
    }));
  return [
    ...keys({ ...top, ...(quotas.length === 0 && { quotas }) }, (key) => key),
    ...Object.entries({ zones, allow, play }).flatMap(([name, table]) => [
      { text: `[${name}]`, field: name },
      ...keys(table, (key) => `${name}.${key}`),
    ]),
    ...quotas.flatMap((quota, index) => [
      { text: "[[quotas]]", field: `quotas.${index}` },
      ...keys(quota, () => `quotas.${index}`),
    ]),
  ];
}
