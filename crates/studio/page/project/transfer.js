// Files from the disk and to it, and in a link.

import { errands, Trouble } from "../core/client.js";
import { h } from "../dom.js";
import { MOST_BYTES, withoutSharedFolder } from "./archive.js";

/** Longer links are cut short by mail and chat programs. */
const LONGEST_LINK = 32_000;

/** @param {string} base64 */
export function fromBase64(base64) {
  const plain = atob(base64.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = new Uint8Array(plain.length);
  for (let index = 0; index < plain.length; index++) bytes[index] = plain.charCodeAt(index);
  return bytes;
}

/** @param {NewFile[]} made by the core @returns {Promise<Files>} */
export function fromCore(made) {
  return errands.call(
    "open",
    made.map(({ name, base64 }) => ({ name, bytes: fromBase64(base64) })),
  );
}

/** @param {[string, File][]} chosen each with its path @returns {Promise<Files>} */
export async function fromDisk(chosen) {
  if (chosen.reduce((size, [, file]) => size + file.size, 0) > MOST_BYTES)
    throw new Trouble(`That is more than ${MOST_BYTES >> 20} MB, which is the limit.`);
  const names = withoutSharedFolder(chosen.map(([path]) => path));
  const read = async (/** @type {string} */ name, /** @type {number} */ index) => {
    const buffer = await chosen[index][1].arrayBuffer().catch(() => {
      throw new Trouble(`\`${name}\` cannot be read.`);
    });
    return { name, bytes: new Uint8Array(buffer) };
  };
  return errands.call("open", await Promise.all(names.map(read)));
}

/** @returns {Promise<[string, File][]>} */
export function chooseFiles() {
  const input = /** @type {HTMLInputElement} */ (h("input", { type: "file", multiple: true }));
  input.click();
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () =>
      resolve([...(input.files ?? [])].map((file) => [file.name, file]));
  });
}

/** With all that is in any folders among them. @param {DataTransfer} dropped @returns {Promise<[string, File][]>} */
export async function droppedFiles({ items }) {
  /** @param {FileSystemEntry} entry @returns {Promise<[string, File][]>} */
  const walk = async (entry) => {
    if (entry.name.startsWith(".")) return [];
    if (entry.isFile) {
      const file = await new Promise((...ends) =>
        /** @type {FileSystemFileEntry} */ (entry).file(...ends),
      );
      return [[entry.fullPath.slice(1), file]];
    }
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    /** @type {FileSystemEntry[]} */
    const found = [];
    for (;;) {
      const some = await new Promise((...ends) => reader.readEntries(...ends));
      if (!some.length) return (await Promise.all(found.map(walk))).flat();
      found.push(...some);
    }
  };
  const each = [...items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry ? walk(entry) : file ? [/** @type {[string, File]} */ ([file.name, file])] : [];
  });
  return (await Promise.all(each)).flat();
}

/** @param {string} name @param {BlobPart} contents */
export function download(name, contents) {
  // With no type, the browser would never show it as a page of this site.
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {Files} files */
export async function linkTo(files) {
  /** @type {Uint8Array} */
  const zip = await errands.call("zip", files);
  if ((zip.length * 4) / 3 > LONGEST_LINK)
    throw new Trouble("This scenario is too large for a link. Download it, and send the file.");
  const base64 = btoa(String.fromCharCode(...zip))
    .replaceAll("+", "-")
    .replaceAll("/", "_");
  return `${location.href.split("#")[0]}#share=${base64.replace(/=+$/, "")}`;
}

/** @param {string} shared what follows `#share=` @returns {Promise<Files>} */
export async function fromLink(shared) {
  if (!/^[\w-]+$/.test(shared) || shared.length % 4 === 1 || shared.length > LONGEST_LINK + 4)
    throw new Trouble("This link is damaged or cut short.");
  const zip = { name: "The link's scenario.zip", bytes: fromBase64(shared) };
  return errands.call("open", [zip]).catch((error) => {
    throw new Trouble(error.message.replace(zip.name, "This link"));
  });
}
