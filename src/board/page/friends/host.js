// `tabiya serve --listen` answers for this file with what it offers.

/**
 * @typedef {object} Host
 * @property {string | null} address where friends come in, or null if this page came from there
 * @property {boolean} hasEngine whether this page can search
 */

/** Null where no game can be shared. */
export const host = /** @type {Host | null} */ (null);
