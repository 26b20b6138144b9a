// The author's pictures. The server defines each once, and the map and the cards refer to it.

import { drawn, part, s } from "./dom.js";

/** @param {string | undefined} markup the definitions that came with an update or a moment */
export function keepPictures(markup) {
  if (!markup) return;
  const stock = part("pictures");
  for (const definition of drawn(markup).querySelectorAll("defs > g")) {
    const id = definition.querySelector("image")?.id ?? "";
    if (!document.getElementById(id)) stock.append(definition);
  }
}

/** The whole of a picture, for a card. @param {PictureView | undefined} picture */
export function plate(picture) {
  if (!picture) return null;
  const frame = { viewBox: `0 0 ${picture.size.join(" ")}`, "aria-hidden": true };
  return s("svg.plate", frame, s("use", { href: `#${picture.id}` }));
}
