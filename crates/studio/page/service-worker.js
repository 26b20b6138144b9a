// Keeps one whole edition of the site, so that it works offline and its parts always match.

const scope = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
/** @type {{ version: string, files: string[] }} */
// @ts-expect-error: the build fills it in
const { version, files } = self.EDITION;
/** Another copy of the studio may be under another path of the same site. */
const prefix = `scn studio ${scope.registration.scope} `;

scope.addEventListener("install", (event) => {
  const fresh = files.map((name) => new Request(name, { cache: "no-cache" }));
  event.waitUntil(caches.open(prefix + version).then((cache) => cache.addAll(fresh)));
});

scope.addEventListener("activate", (event) => {
  const tidy = async () => {
    const old = (await caches.keys()).filter(
      (name) => name.startsWith(prefix) && name !== prefix + version,
    );
    await Promise.all(old.map((name) => caches.delete(name)));
    await scope.clients.claim();
  };
  event.waitUntil(tidy());
});

scope.addEventListener("message", () => scope.skipWaiting());

scope.addEventListener("fetch", (event) => {
  const url = new URL(event.request.url);
  if (url.pathname.endsWith("/")) url.pathname += "index.html";
  const kept = async () => {
    const found = await caches.match(url, { cacheName: prefix + version, ignoreSearch: true });
    // Some hosts redirect to an address without `.html`, and a page may not come from a redirect.
    return found?.redirected ? new Response(found.body, found) : (found ?? fetch(event.request));
  };
  event.respondWith(kept());
});
