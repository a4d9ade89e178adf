// Keeps the whole site, so that it works offline. vite.config.js fills in the two values.
const files = "@FILES@";
const cacheName = "@CACHE@";

self.addEventListener("install", (event) => {
  event.waitUntil(caches.open(cacheName).then((cache) => cache.addAll(files)));
});

self.addEventListener("activate", (event) => {
  const isOld = (name) => name.startsWith("gobo-") && name !== cacheName;
  event.waitUntil(caches.keys().then((names) => Promise.all(names.filter(isOld).map((name) => caches.delete(name)))));
  event.waitUntil(self.clients.claim());
});

// The network comes first, so that a reload gives a newer Gobo.
self.addEventListener("fetch", (event) => {
  const kept = async () =>
    (await caches.match(event.request, { ignoreSearch: true, ignoreVary: true })) ?? Response.error();
  event.respondWith(fetch(event.request).catch(kept));
});
