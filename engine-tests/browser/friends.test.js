// Games between two devices.

/** @import { Board } from "./harness.js" */

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";

import { Wire, accept, freePort, openClub } from "./club.js";
import { PHONE, startBrowser } from "./harness.js";

const SMALL = { ...PHONE, viewport: { width: 360, height: 600 } };
const MARKUP = "<b>Bo</b>";
const DROPS = [..."RNBQKBNR"].flatMap((man, at) =>
  [1, 8].map((rank) => `${man}@${"abcdefgh"[at]}${rank}`),
);
const MATE = "e2e4 f7f6 d2d4 g7g5 d1h5".split(" ");

/** @type {Awaited<ReturnType<typeof startBrowser>>} */
let browser;
before(async () => (browser = await startBrowser()));
after(() => browser.close());

/** By the keyboard, which no double click can swallow. @type {(board: Board, id: string) => Promise<void>} */
async function press(board, id) {
  await board.sees(`#${id}:not([hidden])`);
  await board.page.press(`#${id}`, "Enter");
}

/** @type {(board: Board, choices: Record<string, string>) => Promise<string>} the link */
async function invite(board, choices) {
  await board.page.check("[name=opponent][value=friend]");
  await board.page.fill("#new-game [name=name]", "Ann");
  await board.start(choices);
  await board.sees("#invitation[open]");
  return board.page.inputValue("#game-link");
}

test("a whole game from the host's board to a phone, with a spectator and a cut", async (t) => {
  const club = await openClub(t, browser);
  const ann = await club.visitor(club.own);
  const link = await invite(ann, { variant: "placement", clock: "30+20" });
  assert.match(link, new RegExp(`^${club.address}/#game=[0-9a-f]{16}$`));
  await ann.page.waitForFunction(() => document.querySelector("img")?.naturalWidth);
  await press(ann, "invitation [data-copy=game-link]");
  await ann.sees("#invitation button", "Copied");

  const wire = new Wire();
  const [bo, cy] = [await club.visitor(link, SMALL, wire), await club.visitor(link)];
  await bo.sees("#joining[open]", /Ann invites you.*Placement. You play Black. Each has 30 min/s);
  await accept(bo, MARKUP);
  await cy.sees("#status", "Ann to dropYou are watching");
  assert.equal(await ann.page.textContent(".seat.black .name"), MARKUP);
  for (const board of [ann, bo, cy]) {
    assert.equal(await board.count("dialog[open], :is(#hint, #finish, #mode-analyse):visible"), 0);
  }
  await cy.type("Ra1");
  await cy.sees("#status.refusal", "not your turn");

  const moves = [...DROPS, ...MATE];
  const tap = (/** @type {string} */ move) =>
    bo.tap(move[1] === "@" ? `b${move[0]}` : move.slice(0, 2), move.slice(2));
  await bo.page.evaluate(() => scrollTo(0, 0));
  for (let ply = 0; ply < moves.length - 1; ply += 2) {
    const [isPremove, isCut] = [ply === 2, ply === 4];
    if (isPremove) await tap(moves[ply + 1]);
    await ann.type(moves[ply]);
    if (!isPremove) await bo.reaches(ply + 1);
    if (isCut) {
      await wire.cut();
      await bo.sees("#status.waiting", "connection is lost");
      await ann.sees("#status", `${MARKUP} is away`);
    }
    if (!isPremove) await tap(moves[ply + 1]);
    wire.isCut = false;
    await Promise.all([ann, bo].map((board) => board.reaches(ply + 2)));
  }
  await ann.type(moves[moves.length - 1]);
  await ann.sees("#status.over", "You win · 1–0You gave mate");
  await bo.sees("#status.over", "Ann wins · 1–0Ann mates");
  await cy.sees("#status.over", "Ann wins · 1–0White mates");
  assert.match((await bo.save()).pgn, /White "Ann".*TimeControl "1800\+20".*%clk 0:3.*Qh5#/s);

  await press(ann, "mode-analyse");
  await press(ann, "back");
  await ann.sees("#lines", "Qh5#");
  await press(ann, "mode-play");
  await press(bo, "mode-analyse");
  await press(bo, "back");
  await bo.sees("#depth", "no engine for visitors");
  await press(bo, "mode-play");
  await press(bo, "rematch");
  await ann.sees("#status", `${MARKUP} offers a rematch`);
  await press(ann, "accept");
  await bo.sees("#status", "You are White, against Ann");
  await cy.sees("#status", `${MARKUP} to drop`);
  await press(bo, "open-games");
  assert.equal(await bo.count("#shelf .game"), 2);
});

test("a seat in two tabs and on two devices, offers, and a move that crosses a resignation", async (t) => {
  const club = await openClub(t, browser);
  const { link, seat } = await club.invitation({});
  const wire = new Wire();
  const ann = await club.visitor(seat, {}, wire);
  const bo = await accept(await club.visitor(link, SMALL), "Bo");
  const tab = await (await bo.anotherTab()).visit(link);
  const reach = (/** @type {number} */ plies) =>
    Promise.all([ann, bo, tab].map((it) => it.reaches(plies)));
  await tab.sees("#draw:not([hidden])");
  for (const [ply, [board, move]] of /** @type {const} */ ([
    [ann, "e4"],
    [tab, "e5"],
    [ann, "Nf3"],
    [bo, "f6"],
  ]).entries()) {
    await board.type(move);
    await reach(ply + 1);
  }

  await press(bo, "take-back");
  await ann.sees("#status", "Bo asks for a take-back");
  await press(ann, "accept");
  await reach(3);
  await press(ann, "draw");
  await press(tab, "decline");
  await bo.sees("#decline[hidden]");
  await bo.type("Nc6");
  await reach(4);

  const release = wire.hold();
  await ann.drag("f1", "b5");
  await ann.sees("#board [data-square=b5] .wB");
  await press(bo, "resign");
  await bo.answer("Resign");
  await ann.sees("#status.over", "You win · 1–0Bo resigns");
  release();
  await tab.sees("#status.over", "Ann wins · 1–0You resigned");
  await press(ann, "rematch");
  await ann.sees("#status", "You offer a rematch");
  for (const board of [ann, bo, tab])
    assert.deepEqual(await board.moves(), ["e4", "e5", "Nf3", "Nc6"]);
  await ann.sees("#board [data-square=f1] .wB");
  await press(tab, "open-games");
  assert.equal(await tab.count("#shelf .game"), 1);
});

test("a game outlasts its server, and a flag falls while its player is away", async (t) => {
  const club = await openClub(t, browser);
  const { link, seat } = await club.invitation({ clock: { initial: 3000, increment: 0 } });
  const bo = await accept(await club.visitor(link, SMALL), "Bo");
  const ann = await club.visitor(seat);
  await ann.type("e4");
  await bo.reaches(1);
  await club.kill();
  await bo.sees("#status.waiting");
  await ann.page.goto("about:blank");
  await bo.tap("e7", "e5");
  await club.start();
  await bo.sees("#status.over", "You win · 0–1Ann ran out of time");
  await ann.visit(club.address);
  await ann.sees("#status.over", "Bo wins · 0–1You ran out of time");
  await ann.sees(".seat.white .clock", "0:00.0");
  assert.deepEqual(await ann.moves(), ["e4", "e5"]);
});

test("a token that comes in a link never takes a free seat", async (t) => {
  const club = await openClub(t, browser);
  const { link } = await club.invitation({});
  const planted = `${link}&seat=${"b".repeat(32)}`;
  await accept(await club.visitor(planted), "Bo");
  const planter = await club.visitor(planted);
  await planter.sees(".seat.black .name", "Bo");
  assert.ok(await planter.page.isHidden("#resign"));
});

test("a game goes on after its server was started on the wrong folder", async (t) => {
  const club = await openClub(t, browser);
  const { link, seat } = await club.invitation({});
  const bo = await accept(await club.visitor(link), "Bo");
  const ann = await club.visitor(seat);
  await ann.type("e4");
  await bo.reaches(1);
  const [games, aside] = ["games.redb", "aside"].map((name) => join(club.folder, name));
  await club.kill();
  await rename(games, aside);
  await club.start();
  await bo.sees("#status.over");
  assert.deepEqual(await bo.moves(), ["e4"]);
  await club.kill();
  await rm(games);
  await rename(aside, games);
  await club.start();
  for (const board of [ann, bo]) {
    await board.page.goto("about:blank");
    await board.visit(link);
  }
  await bo.type("e5");
  await ann.reaches(2);
});

test("a visitor invites from an even opening, and under the pie rule", async (t) => {
  const club = await openClub(t, browser);
  const ann = await club.visitor(club.address, SMALL);
  assert.ok(await ann.page.isDisabled("[name=opponent][value=engine]"));
  const first = await invite(ann, { variant: "randomopening", opening: "even" });
  await ann.reaches(4);
  await ann.page.keyboard.press("Escape");
  await press(ann, "resign");
  await ann.answer("Withdraw");
  await ann.sees("#status", "The invitation was withdrawn");

  await press(ann, "open-new-game");
  const link = await invite(ann, { opening: "pie" });
  assert.notEqual(link, first);
  const bo = await accept(await club.visitor(link), "Bo");
  await ann.sees("#status", "Bo may take your side");
  await ann.type("Nf3");
  await press(bo, "swap");
  await ann.sees("#status", "The sides are swapped: you are Black");
  await ann.type("Nf6");
  await bo.reaches(2);
  await bo.sees(".seat.white[data-edge=bottom] .name", "Bo");

  await bo.page.evaluate(() => (location.hash = `game=${"0".repeat(16)}`));
  await bo.sees("#status.refusal", "not on the server");
});

test("under the pie rule Tabiya takes a good first drop, and offers one of its own", async (t) => {
  const club = await openClub(t, browser);
  const board = await club.visitor(club.own);
  await board.start({ variant: "randomopening", opening: "pie" });
  await board.type("Kg1");
  await board.sees("#status", "The sides are swapped: you are Black");

  await press(board, "open-new-game");
  await board.start({ side: "black" });
  await press(board, "swap");
  await board.reaches(2);
  await board.sees(".seat.white[data-edge=bottom] .name", "You");
});

const SITE = process.env.TABIYA_SITE;

test(
  "with a built site, a visitor's searches run in the browser",
  { skip: !SITE && "needs TABIYA_SITE" },
  async (t) => {
    const club = await openClub(t, browser, "--site", SITE ?? "");
    const { link } = await club.invitation({ game: { variant: "placement", moves: ["Kg1"] } });
    const bo = await accept(await club.visitor(link), "Bo");
    /** @type {string[]} */
    const asked = [];
    bo.page.on("request", (request) => request.method() === "POST" && asked.push(request.url()));
    await bo.type("Kg8");
    await bo.reaches(2);
    await press(bo, "resign");
    await bo.answer("Resign");
    await press(bo, "mode-analyse");
    await bo.sees("#depth", "Depth");
    assert.deepEqual(asked, []);
  },
);

const hasCaddy = spawnSync("caddy", ["version"]).status === 0;

test(
  "the example's proxy carries a game under TLS",
  { skip: !hasCaddy && "needs caddy" },
  async (t) => {
    const domain = `127.0.0.1:${await freePort()}`;
    const club = await openClub(t, browser, "--public-url", `https://${domain}`);
    // Its own certificate, which it must not install, and nothing but the one port on loopback.
    const options =
      "admin off\nlocal_certs\nskip_install_trust\nauto_https disable_redirects\ndefault_bind 127.0.0.1";
    const config = join(club.folder, "Caddyfile");
    await writeFile(
      config,
      `{\n${options}\n}\nimport ${join(import.meta.dirname, "../../examples/Caddyfile")}\n`,
    );
    const env = {
      PATH: process.env.PATH,
      HOME: club.folder,
      TABIYA_DOMAIN: domain,
      TABIYA_LISTEN: club.listen,
    };
    const caddy = spawn("caddy", ["run", "--config", config], { env });
    const exited = once(caddy, "exit");
    try {
      for await (const line of createInterface(caddy.stderr))
        if (line.includes("obtained successfully")) break;
      caddy.stderr.resume();
      const { link, seat } = await club.invitation({});
      const bo = await accept(await club.visitor(link, { ignoreHTTPSErrors: true }), "Bo");
      const ann = await club.visitor(seat, { ignoreHTTPSErrors: true });
      await ann.sees("#status", "Your turn");
      await ann.type("e4");
      await bo.reaches(1);
    } finally {
      caddy.kill("SIGKILL");
      await exited;
    }
  },
);
