// Keys and clicks. The server renders every page, and each action waits its turn in one queue.
import { $, $$, dropWaiting, enqueue, neighbour, page, say, waiting } from "./common.js";
import { act, ask, confirm, exportAll, offerEarlier, pickEarlier, stepEarlier, submit } from "./decisions.js";
import { arrive, chooseLine, choosePad, openDocument, place, show } from "./pages.js";
import { hasCommand, insert, isCharacter, replay } from "./typing.js";

const EDITING = /^(Enter|Escape|Tab|Backspace|Delete|Home|End|Dead|Process|Arrow.*)$/;
const DOES = { export: exportAll, help: () => $("#help").showModal(), open: openDocument };

function use(element) {
  if (!element) return;
  if (element.dataset.decision) return act(element);
  if (element.dataset.do) return DOES[element.dataset.do]();
  say("");
  return show(element.href);
}

function commentOnLine() {
  if (!$(".line.active")) return say("Choose a line first, with J and K or a click.");
  const value = { work: page().work, file: Number(page().file), line: place.line };
  const note = $(".line.active").textContent.trim().slice(0, 200);
  return ask({ kind: "comment", value }, { ask: "text alone", title: `Comment on line ${place.line}`, note });
}

function moveLine(step) {
  const students = $$("#students tbody a");
  if (students.length) return neighbour(students, document.activeElement, Math.sign(step)).focus();
  const lines = $$("[data-line]");
  if (!lines.length) return $("#reading")?.scrollBy(0, 40 * step);
  const top = $("#reading").getBoundingClientRect().top;
  const start = place.line ? place.line + step : lines.findIndex(each => each.getBoundingClientRect().bottom > top) + 1;
  chooseLine(Math.min(Math.max(start, 1), lines.length));
  $(".line.active").scrollIntoView({ block: "nearest" });
}

function movePad(step) {
  const next = neighbour($$(".pad"), $(".pad.active"), step);
  choosePad(next?.dataset.pad);
  next?.scrollIntoView({ block: "nearest" });
}

// The outcome of the chosen part, or else of the first part that waits for one.
function chooseOutcome(key) {
  const buttons = [".part.active", ".part[data-open]", ".part"].map(part => $(`${part} [data-outcome=${key}]`));
  const button = buttons.find(Boolean);
  button?.scrollIntoView({ block: "nearest" });
  return use(button);
}

function nextAction() {
  const from = document.activeElement, buttons = $$("[data-act]");
  neighbour(buttons, buttons.includes(from) ? from : from.matches(".result, .mistake") && $("[data-act]", from), 1)?.focus();
}

const KEYS = {
  j: () => moveLine(1),
  k: () => moveLine(-1),
  J: () => moveLine(10),
  K: () => moveLine(-10),
  p: () => movePad(1),
  P: () => movePad(-1),
  a: () => chooseOutcome("a"),
  b: () => chooseOutcome("b"),
  c: commentOnLine,
  x: () => use($(".line.active + .comment button")),
  m: () => use($(".part.active .mark")),
  u: () => use($("#history [data-own]")),
  w: nextAction,
  "]": () => use(neighbour($$("#tabs a"), $("#tabs [aria-current]"), 1) ?? $('[data-key="]"]')),
  "[": () => use(neighbour($$("#tabs a"), $("#tabs [aria-current]"), -1) ?? $('[data-key="["]')),
};

const isTyping = () => $("dialog[open]") || document.activeElement.matches("input, select, textarea");

// A key at its turn in the queue. A field that an earlier key opened takes what was typed ahead.
function press(event) {
  const { key } = event;
  if ($("#preview").open && key.toLowerCase() === "y") return confirm();
  if (isTyping()) return pressInField(document.activeElement, event);
  if (hasCommand(event)) return;
  if (key === "Enter") return pressEnter(document.activeElement);
  if (!isCharacter(key)) return;
  if (/^\d$/.test(key)) return use($(`.pad.active [data-digit="${key}"]`));
  const action = KEYS[key] ?? KEYS[key.toLowerCase()];
  return action ? action() : use($$("[data-key]").find(each => each.dataset.key === key.toLowerCase()));
}

// Enter is often pressed twice, so it gives an item and never takes one back.
function pressEnter(focused) {
  if (focused.matches("[data-digit][aria-pressed=true]")) return say(`Press ${focused.dataset.digit} to take this item back.`);
  if (focused.matches("[data-decision], #page a:not([target], [href^=document])")) return use(focused);
}

function pressInField(field, event) {
  const { key, shiftKey } = event, step = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (key === "Escape") return $("dialog[open]") ? $("dialog[open]").close() : field.blur();
  if (key === "Enter" && field.matches("[data-do=close]")) return field.click();
  if (key === "Enter" && !(shiftKey && field.matches("textarea"))) return $("#ask").open ? submit() : field.form?.requestSubmit();
  if (step && field.matches("textarea")) return stepEarlier(step);
  if (replay(field, event)) return void offerEarlier();
  // The text may now be other than was meant, so the Enter that follows must not send it.
  $("#ask-error").textContent = "A key was lost while the last change was being saved. Check this, and go on.";
  dropWaiting();
}

// While anything is under way, every key joins the queue, and so stays in order even if a dialog opens.
addEventListener("keydown", event => {
  const { key, target, shiftKey, ctrlKey, metaKey, altKey } = event;
  const pressed = { key, shiftKey, ctrlKey, metaKey, altKey, altGraph: event.getModifierState("AltGraph") };
  if (event.isComposing || !(isCharacter(key) || EDITING.test(key))) return;
  if (hasCommand(pressed)) {
    // These may edit a field. Any other is the browser's own, and a paste has an event to itself.
    if (!waiting || !(/^[axyz]$/i.test(key) || /^(Back|Del|Home|End)/.test(key) || (!altKey && EDITING.test(key)))) return;
  } else if (!waiting && !isOurs(pressed, target)) {
    return;
  }
  event.preventDefault();
  if (event.repeat && (key === "Enter" || (isCharacter(key) && !"jkJK".includes(key) && !isTyping()))) return;
  enqueue(() => press(pressed));
});

// Whether the desk handles a key when nothing is waiting. The browser handles the others.
function isOurs({ key, shiftKey }, target) {
  if ($("#preview").open) return key.toLowerCase() === "y";
  if (target.matches("#ask textarea")) return !shiftKey && (key === "Enter" || (/^Arrow(Up|Down)$/.test(key) && $("#earlier li, #earlier[aria-busy=true]")));
  if (isTyping()) return key === "Escape" && !$("dialog[open]");
  return (isCharacter(key) && key !== " ") || (key === "Enter" && target.matches("[data-decision]"));
}

addEventListener("paste", event => {
  if (!waiting) return;
  const text = event.clipboardData.getData("text");
  event.preventDefault();
  enqueue(() => document.activeElement.selectionStart != null && insert(document.activeElement, text));
});

// Text may also come with no key, as from a phone's keyboard.
addEventListener("beforeinput", event => {
  if (!waiting || event.inputType !== "insertText") return;
  event.preventDefault();
  enqueue(() => isTyping() && insert(document.activeElement, event.data));
});

let lastClicked = null;
addEventListener("click", event => {
  const { target } = event;
  const control = target.closest("#page [data-decision], #page [data-do], #page a:not([target], [href^=document])");
  const isRepeat = waiting && control?.dataset.decision && control === lastClicked;
  // The second click of a double click may land on whatever the first has uncovered.
  if (event.detail > 1 && target.closest("[data-decision], [data-do]")) return event.preventDefault();
  // Reading a result must not take the digits away from the rubric.
  const clicked = target.closest("details, .outcomes") ? null : target.closest(".pad, .part:not(.active)");
  if (clicked) enqueue(() => choosePad(($(".pad", clicked) ?? clicked).dataset.pad));
  if (target.closest("[data-do=close]")) return target.closest("dialog").close();
  if (target.closest("[data-do=confirm]")) return enqueue(confirm);
  if (target.matches("#earlier li")) return pickEarlier(target);
  if (control && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    // The second click of a slow double click comes while the first is being saved.
    if (isRepeat) return;
    lastClicked = control;
    // By its turn the page may have been swapped, and a rubric item then sends something else.
    const student = page().student, current = () => (control.id ? document.getElementById(control.id) : control);
    enqueue(() => page().student === student && !$("dialog[open]") && use(current()));
  } else if (target.closest("[data-line]")) {
    const line = Number(target.closest("[data-line]").dataset.line);
    // The number in the margin is the line's own box, and the code has another.
    enqueue(() => (chooseLine(line), target.matches("[data-line]") && commentOnLine()));
  }
});

$("#ask form").addEventListener("submit", event => {
  event.preventDefault();
  enqueue(submit);
});
$("#ask textarea").addEventListener("input", offerEarlier);
addEventListener("popstate", () => enqueue(() => show(location.href, { remember: false })));
addEventListener("beforeunload", event => waiting > 1 && event.preventDefault());
arrive();
document.body.ariaBusy = "false";
