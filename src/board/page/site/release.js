// `scripts/build-site.sh` replaces this file with a description of the site that it builds.

/** @typedef {{path: string, size: number}} Packed a gzipped file, from the site's root */
/** @typedef {{version: string, engine: Packed, networks: Record<string, Packed>, settings: object}} Release */

/** Null on a page of `tabiya serve`. */
export const release = /** @type {Release | null} */ (null);
