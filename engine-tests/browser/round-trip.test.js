// Any tree with comments and marks survives the store, PGN and a link.

import assert from "node:assert/strict";
import { test } from "node:test";

import { useBoard } from "./harness.js";
import { roundTrips } from "./random-games.js";

const GAMES = Number(process.env.TABIYA_RANDOM_TREES ?? 40);

const openBoard = useBoard();

test(`${GAMES} seeded trees come back the same`, async () => {
  const { page } = await openBoard();
  const seeds = Array.from({ length: GAMES }, (_, index) => Math.imul(index + 1, 2654435761));
  const trips = await page.evaluate(roundTrips, seeds);
  for (const { seed, original, copies } of trips) {
    for (const [way, copy] of Object.entries(copies)) {
      assert.deepEqual({ seed, way, game: copy }, { seed, way, game: original });
    }
  }
  const all = JSON.stringify(trips);
  for (const part of ["comment", "preface", "glyphs"]) assert.ok(all.includes(`"${part}"`), part);
});
