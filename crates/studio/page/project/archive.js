// Files in and out of a zip, within limits.

import { unzipSync, zipSync } from "fflate";

const MEGABYTE = 1 << 20;
const MOST_FILES = 400;
/** A Universal VTT map can be this large. */
export const MOST_BYTES = 128 * MEGABYTE;
const MOST_UNPACKED = 32 * MEGABYTE;
/** The compiler reads no more. */
const MOST_TEXT = 4 * MEGABYTE;

export const TEXTS = /\.(scn|csv|tsv|txt|md)$/i;

export class Refusal extends Error {}

/** Whether a file could have this name in a folder on any system. @param {string} name */
export function isFileName(name) {
  const isSound = (/** @type {string} */ step) =>
    /^[^.<>:"\\|?*\p{Cc}][^<>:"\\|?*\p{Cc}]*$/u.test(step);
  return name.length <= 200 && name.split("/").every(isSound);
}

/** @param {string} name @param {StoredFile} file */
export function bytesOf(name, { bytes, text = "" }) {
  // Without a byte order mark, a spreadsheet program may misread an army list's accents.
  const mark = /\.[ct]sv$/i.test(name) && /\P{ASCII}/u.test(text) ? "\ufeff" : "";
  return bytes ?? new TextEncoder().encode(mark + text);
}

/** @param {Files} files */
export function pack(files) {
  return zipSync(
    Object.fromEntries([...files].map(([name, file]) => [name, bytesOf(name, file)])),
    {
      level: 9,
    },
  );
}

/** @param {NamedBytes[]} given @returns {NamedBytes[]} */
export function unpack(given) {
  const files = given.flatMap((file) => (/\.zip$/i.test(file.name) ? unzip(file) : [file]));
  for (const { name, bytes } of files) {
    if (!isFileName(name)) throw new Refusal(`\`${name}\` cannot be the name of a file here.`);
    if (TEXTS.test(name) && bytes.length > MOST_TEXT)
      throw new Refusal(
        `\`${name}\` is larger than ${MOST_TEXT / MEGABYTE} MB, which is the limit for a text.`,
      );
  }
  return files.map(({ name, bytes }) => ({ name: name.normalize(), bytes }));
}

/** @param {NamedBytes} zip @returns {NamedBytes[]} */
function unzip({ name, bytes }) {
  let [count, size] = [0, 0];
  /** @param {import("fflate").UnzipFileInfo} entry */
  const filter = (entry) => {
    // Systems put hidden files of their own into a zip.
    if (/[/\\]$|(^|[/\\])(__MACOSX|\.[^./\\])/.test(entry.name)) return false;
    [count, size] = [count + 1, size + Math.max(entry.originalSize, entry.size)];
    if (count > MOST_FILES || size > MOST_UNPACKED)
      throw new Refusal(
        `${name} holds more than ${MOST_FILES} files or ${MOST_UNPACKED / MEGABYTE} MB, which is the limit.`,
      );
    return true;
  };
  try {
    const entries = Object.entries(unzipSync(bytes, { filter }));
    const names = entries.map(([path]) =>
      asMeant(path)
        .replaceAll("\\", "/")
        .replace(/^(\.\/)+/, ""),
    );
    return withoutSharedFolder(names).map((name, index) => ({
      name,
      bytes: new Uint8Array(entries[index][1]),
    }));
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal(`${name} is damaged or cut short.`);
  }
}

/** A Mac writes names in UTF-8 without saying so, and they then come as a character to each byte. @param {string} name */
function asMeant(name) {
  const bytes = Uint8Array.from(name, (letter) => letter.charCodeAt(0));
  const decoded = new TextDecoder().decode(bytes);
  return String.fromCharCode(...bytes) === name && !decoded.includes("\ufffd") ? decoded : name;
}

/** @param {string[]} names @returns {string[]} */
export function withoutSharedFolder(names) {
  const folder = names[0]?.match(/^[^./][^/]*\//)?.[0];
  const isShared = folder && names.every((name) => name.startsWith(folder));
  return isShared ? withoutSharedFolder(names.map((name) => name.slice(folder.length))) : names;
}
