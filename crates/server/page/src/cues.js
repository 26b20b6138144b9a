// Marks each part of the page that holds more than it shows, since a phone draws no scroll bars.

const SCROLLING =
  "#wanted, #page, #card, #baize, #piles, .gauges, .steps, .prospect, dialog .sheet";
/** So much can be cut off, beyond the padding, and not be missed. */
const SLACK = 3;
/** How far in from its edge the cue is drawn. */
const CUE_SIZE = 24;

export function paintCues() {
  for (const box of document.querySelectorAll(SCROLLING)) {
    const { paddingBottom, paddingRight } = getComputedStyle(box);
    const isBelow =
      box.scrollHeight - box.scrollTop - box.clientHeight > parseFloat(paddingBottom) + SLACK;
    const isBeside =
      box.matches("#piles, .gauges") &&
      box.scrollWidth - box.scrollLeft - box.clientWidth > parseFloat(paddingRight) + SLACK;
    box.classList.toggle("more-below", isBelow);
    box.classList.toggle("more-beside", isBeside);
  }
}

/** A cue is part of its box, so a click on one is told by where it falls. @param {MouseEvent} event */
function follow({ target: box, clientX, clientY }) {
  if (!(box instanceof Element)) return;
  const { bottom, right, width, height } = box.getBoundingClientRect();
  if (box.matches(".more-below") && clientY > bottom - CUE_SIZE)
    box.scrollBy(0, Math.max(height - 2 * CUE_SIZE, CUE_SIZE));
  if (box.matches(".more-beside") && clientX > right - CUE_SIZE) box.scrollBy(width / 2, 0);
}

export function listenToScrolling() {
  for (const name of ["scroll", "toggle"]) document.addEventListener(name, paintCues, true);
  document.addEventListener("click", follow);
  const sizes = new ResizeObserver(paintCues);
  for (const box of document.querySelectorAll(`${SCROLLING}, dialog`)) sizes.observe(box);
}
