// Has the browser keep the site, and offers a newer edition when there is one.

import { button } from "./dom.js";
import { alarm } from "./dialogs.js";

export async function keepOffline() {
  const workers = navigator.serviceWorker;
  // A page that is not served over HTTPS has none, and works only online.
  const registration = await workers?.register("service-worker.js").catch(() => null);
  if (!registration) return;
  let isKept = Boolean(workers.controller);
  workers.addEventListener("controllerchange", () =>
    isKept ? location.reload() : (isKept = true),
  );
  const offer = () => {
    if (!registration.waiting || !registration.active) return;
    const reload = button("plain", "Reload", () => registration.waiting?.postMessage("start"));
    alarm("edition", "A newer studio is ready. Your work stays as it is. ", reload);
  };
  registration.addEventListener("updatefound", () =>
    registration.installing?.addEventListener("statechange", offer),
  );
  offer();
}
