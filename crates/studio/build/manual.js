// Sets the manual as pages for the studio, so that it is there offline too.

import { readdirSync, readFileSync } from "node:fs";
import { join, posix, sep } from "node:path";
import { Marked } from "marked";
import { gfmHeadingId } from "marked-gfm-heading-id";
import { ROOT } from "./places.js";

const INDEX = "README.md";

/** @returns {[string, string | Buffer][]} files by name */
export function manual() {
  const docs = join(ROOT, "docs");
  const names = readdirSync(docs, { recursive: true, encoding: "utf8" });
  return names
    .map((name) => name.replaceAll(sep, "/"))
    .filter((name) => /\.(md|svg|png)$/.test(name))
    .map((name) => {
      const bytes = readFileSync(join(docs, name));
      return name.endsWith(".md")
        ? [`manual/${name.replace(/md$/, "html")}`, page(name, bytes.toString())]
        : [`manual/${name}`, bytes];
    });
}

/** @param {string} name @param {string} markdown */
function page(name, markdown) {
  const up = "../".repeat(name.split("/").length - 1);
  const marked = new Marked(gfmHeadingId(), {
    renderer: {
      // A link to the repository's other files has nowhere to go here.
      link({ href, tokens }) {
        const words = this.parser.parseInline(tokens);
        if (/^https:/.test(href))
          return `<a href="${href}" target="_blank" rel="noreferrer">${words}</a>`;
        const path = posix.join(posix.dirname(name), href.split("#")[0]);
        const isHere = href.startsWith("#") || (!path.startsWith("..") && /\.(md|svg)$/.test(path));
        return isHere ? `<a href="${href.replace(/\.md(#|$)/, ".html$1")}">${words}</a>` : words;
      },
    },
    walkTokens(token) {
      if (token.type === "code" && token.lang === "scn add") token.lang = "scn-add";
    },
  });
  return `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>The manual of scn</title><link rel="stylesheet" href="${up}../manual.css">
<nav><a href="${up}${INDEX.replace(/md$/, "html")}">Contents</a></nav>
<main>${marked.parse(markdown)}</main></html>`;
}
