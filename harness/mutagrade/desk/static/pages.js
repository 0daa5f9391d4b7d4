// Swap in a page that the server has rendered, and keep the marker's place on it.
import { $, $$, make, page, request } from "./common.js";

// `pad` is the run of rubric items that the digits mark, and `line` is where a comment goes.
export const place = { pad: null, line: 0 };
let pointer = null;
for (const type of ["pointermove", "pointerdown"]) addEventListener(type, event => (pointer = event), true);

export async function show(address, { remember = true } = {}) {
  const response = await request(address);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!$("#page", fresh)) return location.assign(response.url);
  const before = { ...page() }, after = $("#page", fresh).dataset;
  const sameStudent = before.student === after.student && document.title === fresh.title;
  const sameFile = sameStudent && before.file === after.file && before.work === after.work;
  const scrolls = $$("[data-scrolls]").map(pane => [pane.id, pane.scrollTop, pane.style.cssText]);
  const opened = $$("details[open]").map(each => each.id);
  const focused = idsAround(document.activeElement);
  const pointed = pointer && idsAround(document.elementFromPoint(pointer.clientX, pointer.clientY));
  if (sameFile && !remember && $("#document") && $("#document", fresh)) {
    // A document that is loaded again loses its place.
    $("#marks").replaceWith($("#marks", fresh));
  } else {
    $("#progress", fresh).textContent = $("#progress").textContent;
    $("#page").replaceWith($("#page", fresh));
  }
  document.title = fresh.title;
  if (remember && response.url !== location.href) history.pushState(null, "", response.url);
  if (before.student !== after.student) place.pad = null;
  if (!sameFile) place.line = 0;
  if (sameStudent) {
    for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
    for (const [id, top, room] of scrolls.filter(([id]) => sameFile || id === "marks")) {
      document.getElementById(id).style.cssText = room;
      document.getElementById(id).scrollTop = top;
    }
  } else {
    document.body.style.cssText = "";
    scrollTo(0, 0);
    // Back to the class puts the focus on the student who was left.
    document.getElementById(`student-${before.student}`)?.focus();
  }
  arrive();
  if (sameStudent && !remember) {
    // An id names one action, so the focus never passes from "Waive" to "Take back".
    survivor(focused)?.element.focus({ preventScroll: true });
    holdStill(survivor(pointed ?? []));
  }
}

// The ids of an element and of those around it, each with its height on the screen.
function idsAround(element) {
  const found = element?.closest("#page [id]");
  return found ? [{ id: found.id, top: found.getBoundingClientRect().top }, ...idsAround(found.parentElement)] : [];
}

function survivor(candidates) {
  return candidates.map(each => ({ ...each, element: document.getElementById(each.id) })).find(each => each.element);
}

// Whatever a save has added or removed, what was under the pointer stays there.
function holdStill(pointed) {
  const moved = () => pointed.element.getBoundingClientRect().top - pointed.top;
  if (!pointed || Math.abs(moved()) < 1) return;
  const pane = pointed.element.parentElement.closest("[data-scrolls]");
  const scrolls = pane && getComputedStyle(pane).overflowY !== "visible";
  const [scroller, padded] = scrolls ? [pane, pane] : [document.scrollingElement, document.body];
  const grow = (side, by) => (padded.style[side] = `${(parseFloat(padded.style[side]) || 0) + by}px`);
  scroller.scrollTop += moved();
  if (moved() <= -1) grow("paddingTop", -moved());
  if (moved() >= 1) {
    const content = [...padded.children].filter(each => each.offsetHeight && !each.matches("#status")).at(-1);
    grow("paddingBottom", Math.max(0, innerHeight - content.getBoundingClientRect().bottom) + moved());
    scroller.scrollTop += moved();
  }
}

export function arrive() {
  choosePad(place.pad ?? ($(".part[data-open] .pad") ?? $(".pad"))?.dataset.pad);
  chooseLine(place.line);
  $("#page [autofocus]")?.focus();
  // A failure here shows at the next decision.
  showProgress().catch(() => {});
  showDocument().catch(() => {});
}

let progressAsked = 0;
async function showProgress() {
  const turn = ++progressAsked;
  const progress = await (await request(page().progress)).json();
  if (turn === progressAsked) $("#progress").textContent = `${progress.marked} of ${progress.of} marked`;
}

let documentAddress = "";
async function showDocument() {
  const holder = $("#document:not([data-asked])");
  if (!holder) return;
  holder.dataset.asked = "";
  const { source, type } = holder.dataset;
  // The type is the server's, from a short list, so the browser never takes the file for a page.
  const blob = new Blob([await (await request(source)).arrayBuffer()], { type });
  if (!holder.isConnected) return;
  URL.revokeObjectURL(documentAddress);
  documentAddress = URL.createObjectURL(blob);
  const [tag, options] = type.startsWith("image/") ? ["img", ""] : ["iframe", "#navpanes=0&view=FitH"];
  holder.append(make(tag, { src: documentAddress + options, title: "The document", tabIndex: -1 }));
}

export function openDocument() {
  if ($("#document > *")) open(documentAddress);
}

// A browser's PDF viewer keeps every key to itself, so the focus is taken back from it.
function leaveDocument() {
  if (document.activeElement?.matches("#document iframe")) $("#reading").focus({ preventScroll: true });
}
addEventListener("blur", () => setTimeout(leaveDocument));
setInterval(leaveDocument, 200);

export function choosePad(id) {
  place.pad = id ?? null;
  for (const each of $$(".pad")) each.classList.toggle("active", each.dataset.pad === place.pad);
  for (const part of $$(".part")) part.classList.toggle("active", Boolean($(".pad.active", part)));
}

export function chooseLine(number) {
  place.line = number;
  $(".line.active")?.classList.remove("active");
  $(`[data-line="${number}"]`)?.classList.add("active");
}
