// Keeps a whole version of the site, so that it opens with no network. The build puts the list of
// its files above this.
//
// A version takes over only once all of it has arrived, and only for pages that open later. One that
// is open goes on with its own files, whose addresses no other version shares.

/** @typedef {{version: string, files: string[], networks: Record<string, {path: string}>}} Listing */

const worker = /** @type {ServiceWorkerGlobalScope & {tabiyaRelease: Listing}} */ (
  /** @type {unknown} */ (self)
);
const { version, files, networks } = worker.tabiyaRelease;
const ROOT = worker.registration.scope;
/** Other sites may share the origin. The page's `site/files.js` keeps networks under this name too. */
const CACHE = `${ROOT} ${version}`;

const ourCaches = async () => (await caches.keys()).filter((name) => name.startsWith(`${ROOT} `));

/** The successors of the networks that have been kept, so that an update leaves them all at hand. */
async function networksInUse() {
  const kept = await Promise.all(
    (await ourCaches()).map(async (name) => (await caches.open(name)).keys()),
  );
  const isKept = (/** @type {string} */ name) =>
    kept.flat().some(({ url }) => url.startsWith(`${ROOT}networks/${name}-`));
  return Object.entries(networks).flatMap(([name, { path }]) => (isKept(name) ? path : []));
}

async function install() {
  const [cache, paths] = [await caches.open(CACHE), [...files, ...(await networksInUse())]];
  const keep = async (/** @type {string} */ path) => {
    const known = await caches.match(path);
    await (known ? cache.put(path, known) : cache.add(path));
  };
  await Promise.all(paths.map(keep));
  await worker.skipWaiting();
}

/** A page of this version has opened. If it is the only one, no other version is in use. */
async function tidy() {
  const others = (await ourCaches()).filter((name) => name !== CACHE);
  const pages = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  const { installing, waiting } = worker.registration;
  if (installing || waiting || pages.filter(({ url }) => url.startsWith(ROOT)).length > 1) return;
  await Promise.all(others.map((name) => caches.delete(name)));
}

/** @param {Request} request */
async function page(request) {
  const kept = await caches.match(`app/${version}/index.html`);
  // Some hosts redirect from that name, and no redirected answer may open a page.
  return kept ? new Response(kept.body, kept) : fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));
worker.addEventListener("message", (event) => event.data === version && event.waitUntil(tidy()));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const [address] = request.url.split(/[?#]/);
  if (request.method !== "GET") return;
  if (request.mode === "navigate" && [ROOT, `${ROOT}index.html`].includes(address)) {
    event.respondWith(page(request));
  } else if (address.startsWith(`${ROOT}app/`)) {
    event.respondWith(caches.match(address).then((kept) => kept ?? fetch(request)));
  }
});
