// The server renders every page. This sends decisions, swaps the new page in, and gives everything a key.
const $ = (selector, root = document) => root.querySelector(selector);
const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const page = () => $("#page").dataset;
const SAVED = "Saved";
const LOST = "The desk is not running. Start it again, and open its new address. Earlier decisions are safe.";

// The run of rubric items that the digits mark, and the line that a comment goes to. Every part has a pad.
let pad = null;
let line = 0;

// Each action waits for the one before, so that quick typing acts on the page that the last key led to.
let queue = Promise.resolve();
let waiting = 0;
let failures = 0;
function enqueue(action) {
  waiting += 1;
  document.body.ariaBusy = "true";
  queue = queue.then(action).catch(error => {
    say(error.message, true);
    // Keys that were typed ahead assumed that this one worked.
    failures += 1;
  }).finally(() => {
    waiting -= 1;
    document.body.ariaBusy = String(waiting > 0);
  });
}

function say(text, bad = false) {
  const status = $("#status");
  Object.assign(status, { textContent: text, className: bad ? "bad" : text === SAVED ? "brief" : "" });
  for (const animation of status.getAnimations()) animation.currentTime = 0;
}

async function request(address, options) {
  const response = await fetch(address, options).catch(() => null);
  if (!response || response.status === 403) throw new Error(LOST);
  return response;
}

async function post(address, body) {
  const headers = { "Content-Type": "application/json" };
  const response = await request(address, { method: "POST", headers, body: JSON.stringify(body) });
  const answer = await response.json().catch(() => ({ error: `The desk answered ${response.status}.` }));
  if (answer.error) throw Object.assign(new Error(answer.error), answer);
  return answer;
}

// Pages

async function show(address, { remember = true } = {}) {
  const response = await request(address);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!$("#page", fresh)) return location.assign(response.url);
  const before = { ...page() }, after = $("#page", fresh).dataset;
  const sameStudent = before.student === after.student;
  const sameFile = sameStudent && before.file === after.file && before.work === after.work;
  const scrolls = $$("[data-scrolls]").map(pane => [pane.id, pane.scrollTop]);
  const opened = $$("details[open]").map(each => each.id);
  const focused = document.activeElement.closest("#page button");
  if (sameFile && !remember && $("#document") && $("#document", fresh)) {
    // A document that is loaded again loses its place.
    $("#marks").replaceWith($("#marks", fresh));
  } else {
    $("#progress", fresh).textContent = $("#progress").textContent;
    $("#page").replaceWith($("#page", fresh));
  }
  document.title = fresh.title;
  if (remember && response.url !== location.href) history.pushState(null, "", response.url);
  if (!sameStudent) pad = null;
  if (!sameFile) line = 0;
  if (sameStudent) {
    for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
    for (const [id, top] of scrolls) if (sameFile || id === "marks") document.getElementById(id).scrollTop = top;
    if (!remember && focused) successor(focused)?.focus({ preventScroll: true });
  }
  arrive();
}

// The new page's button for the same decision. The one in the same place might make quite another.
function successor(button) {
  const subject = each => {
    const { kind, part, key } = JSON.parse(each.dataset.decision ?? "{}");
    return JSON.stringify([kind, part, key, each.className, each.dataset.digit, each.closest(".pad")?.dataset.pad]);
  };
  const alike = $$("#page button").filter(each => subject(each) === subject(button));
  return alike.length === 1 ? alike[0] : alike.find(each => each.textContent === button.textContent);
}

function arrive() {
  choosePad(pad ?? ($(".part[data-open] .pad") ?? $(".pad"))?.dataset.pad);
  chooseLine(line);
  $("#page [autofocus]")?.focus();
  // A failure here shows at the next decision.
  showAside().catch(() => {});
  showDocument().catch(() => {});
}

async function showAside() {
  const shown = $("#page");
  const aside = await (await request(shown.dataset.aside)).json();
  if (!shown.isConnected) return;
  $("#progress").textContent = `${aside.marked} of ${aside.of} marked`;
  if (!aside.similar.length) return;
  const links = aside.similar.map(pair => make("a", { href: pair.link, textContent: pair.text, target: "_blank" }));
  $("#similar").replaceChildren("Similar to the work of:", ...links);
  $("#similar").hidden = false;
}

let documentAddress = "";
async function showDocument() {
  const holder = $("#document:empty");
  if (!holder) return;
  const { source, type } = holder.dataset;
  // The type is the server's, from a short list, so the browser never takes the file for a page.
  const blob = new Blob([await (await request(source)).arrayBuffer()], { type });
  URL.revokeObjectURL(documentAddress);
  documentAddress = URL.createObjectURL(blob);
  const [tag, options] = type.startsWith("image/") ? ["img", ""] : ["iframe", "#navpanes=0&view=FitH"];
  holder.append(make(tag, { src: documentAddress + options, title: "The document" }));
}

function choosePad(id) {
  pad = id ?? null;
  for (const each of $$(".pad")) each.classList.toggle("active", each.dataset.pad === pad);
  for (const part of $$(".part")) part.classList.toggle("active", Boolean($(".pad.active", part)));
}

function chooseLine(number) {
  line = number;
  $(".line.active")?.classList.remove("active");
  $(`[data-line="${line}"]`)?.classList.add("active");
}

// Decisions

async function send(decision) {
  const answer = await post(page().decide, { student: page().student, ...decision }).catch(error => {
    error.message = error.needs_reason ? error.message : `Not saved. ${error.message}`;
    throw error;
  });
  $("#ask").close();
  await show(location.href, { remember: false });
  say(answer.warning || SAVED, Boolean(answer.warning));
}

async function act(button) {
  const decision = JSON.parse(button.dataset.decision);
  if (button.dataset.ask) return ask(decision, button.dataset);
  say(button.dataset.wait ?? "");
  await send(decision).catch(error => {
    if (!error.needs_reason) throw error;
    say("");
    ask(decision, { ask: "reason alone", title: "Why?", note: error.message });
  });
}

let asked = null;
let earlier = [];
async function ask(decision, { ask: wanted, title, note = "", label = "", value = "", text = "" }) {
  const form = $("#ask form");
  const fields = wanted.split(" ").filter(field => field !== "alone" || "team" in page());
  asked = { decision, fields };
  form.reset();
  for (const field of $$("[data-field]")) field.hidden = !fields.includes(field.dataset.field);
  $("#ask-title").textContent = title;
  $("#ask-note").textContent = note;
  $("#ask-error").textContent = "";
  $("[data-field=value] span").textContent = label;
  form.elements.value.value = value;
  form.elements.text.value = text;
  $("#earlier").replaceChildren();
  $("#ask").showModal();
  form.elements[fields[0]].select();
  form.elements[fields[0]].focus();
  if (fields.includes("text")) {
    earlier = await (await request(page().comments)).json();
    offerEarlier();
  }
}

function submit() {
  if (!$("#ask").open) return;
  const inputs = $("#ask form").elements, decision = { ...asked.decision };
  for (const field of asked.fields) {
    if (field === "value") decision.value = inputs.value.value.trim() || null;
    else if (field === "text") decision.value = { ...decision.value, text: inputs.text.value };
    else decision[field] = field === "reason" ? inputs.reason.value : inputs[field].checked;
  }
  if (asked.fields.includes("text") && !decision.key && !inputs.text.value.trim()) return $("#ask").close();
  return send(decision).catch(error => {
    if (!$("#ask").open) throw error;
    $("#ask-error").textContent = error.message;
    if (error.needs_reason) inputs.reason.focus();
    else failures += 1;
  });
}

function offerEarlier() {
  const words = $("#ask textarea").value.toLowerCase().split(/\s+/);
  const fitting = earlier.filter(text => words.every(word => text.toLowerCase().includes(word))).slice(0, 6);
  $("#earlier").replaceChildren(...fitting.map(text => make("li", { textContent: text, role: "option" })));
}

function pickEarlier(option) {
  for (const each of $$("#earlier li")) each.ariaSelected = String(each === option);
  $("#ask textarea").value = option.textContent;
  $("#ask textarea").focus();
}

function commentOnLine() {
  if (!$(".line.active")) return say("Choose a line first, with J and K or a click.");
  const value = { work: page().work, file: Number(page().file), line };
  const note = $(".line.active").textContent.trim().slice(0, 200);
  return ask({ kind: "comment", value }, { ask: "text alone", title: `Comment on line ${line}`, note });
}

async function exportAll() {
  say("Exporting…");
  const answer = await post(page().export, {});
  const links = Object.entries(answer.files).map(([name, href]) => make("a", { href, textContent: name }));
  $("#exported p").textContent = answer.text;
  $("#exported ul").replaceChildren(...links.map(() => make("li")));
  links.forEach((each, index) => $("#exported ul").children[index].append(each));
  say("");
  $("#exported").showModal();
}

// Keys and clicks

function neighbour(items, current, step) {
  const at = items.indexOf(current);
  return items.at(at < 0 ? Math.min(step, 0) : (at + step) % items.length);
}

function moveLine(step) {
  const students = $$("#students tbody a");
  if (students.length) return neighbour(students, document.activeElement, Math.sign(step)).focus();
  const lines = $$("[data-line]");
  if (!lines.length) return $("#reading")?.scrollBy(0, 40 * step);
  const top = $("#reading").getBoundingClientRect().top;
  const start = line ? line + step : lines.findIndex(each => each.getBoundingClientRect().bottom > top) + 1;
  chooseLine(Math.min(Math.max(start, 1), lines.length));
  $(".line.active").scrollIntoView({ block: "nearest" });
}

function movePad(step) {
  const next = neighbour($$(".pad"), $(".pad.active"), step);
  choosePad(next?.dataset.pad);
  next?.scrollIntoView({ block: "nearest" });
}

function use(element) {
  if (!element) return;
  if (element.dataset.decision) return act(element);
  if (element.dataset.do === "export") return exportAll();
  if (element.dataset.do === "help") return $("#help").showModal();
  say("");
  return show(element.href);
}

const KEYS = {
  j: () => moveLine(1),
  k: () => moveLine(-1),
  J: () => moveLine(10),
  K: () => moveLine(-10),
  p: () => movePad(1),
  P: () => movePad(-1),
  c: commentOnLine,
  x: () => use($(".line.active + .comment button")),
  m: () => use($(".part.active .mark")),
  w: () => neighbour($$("[data-act]"), document.activeElement, 1)?.focus(),
  "]": () => use(neighbour($$("#tabs a"), $("#tabs [aria-current]"), 1) ?? $('[data-key="]"]')),
  "[": () => use(neighbour($$("#tabs a"), $("#tabs [aria-current]"), -1) ?? $('[data-key="["]')),
};

function press(key) {
  // A field that an earlier key opened takes what was typed ahead.
  const field = document.activeElement;
  if ($("dialog[open]") || field.matches("input")) {
    if (key === "Enter") return $("#ask").open ? submit() : field.form?.requestSubmit();
    if (key === "Escape") return $("dialog[open]")?.close();
    if (field.selectionStart != null) field.setRangeText(key, field.selectionStart, field.selectionEnd, "end");
    return offerEarlier();
  }
  if (key.length > 1) return;
  if (/^\d$/.test(key)) return use($(`.pad.active [data-digit="${key}"]`));
  const action = KEYS[key] ?? KEYS[key.toLowerCase()];
  return action ? action() : use($$("[data-key]").find(each => each.dataset.key === key.toLowerCase()));
}

// While anything is under way, every key joins the queue, and so stays in order even if a dialog opens.
addEventListener("keydown", event => {
  const { key, target } = event;
  if ((event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph")) return;
  const typing = $("dialog[open]") || target.matches("input, select, textarea");
  const ours = waiting ? key.length === 1 || key === "Enter" || key === "Escape" : !typing && /^\S$/.test(key);
  if (ours) {
    event.preventDefault();
    if (event.repeat && !"jkJK".includes(key) && !typing) return;
    const earlierFailures = failures;
    enqueue(() => failures === earlierFailures && press(key));
  } else if (target.matches("#ask textarea") && !event.shiftKey && !event.isComposing) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    const option = step && neighbour($$("#earlier li"), $("#earlier [aria-selected=true]"), step);
    if (option) pickEarlier(option);
    if (key === "Enter") enqueue(submit);
    if (option || key === "Enter") event.preventDefault();
  } else if (key === "Escape" && !$("dialog[open]")) {
    target.blur();
  }
});

addEventListener("click", event => {
  const { target } = event;
  const control = target.closest("#page [data-decision], #page [data-do], #page a:not([target])");
  // Reading a result must not take the digits away from the rubric.
  const clicked = target.closest("details") ? null : target.closest(".pad, .part:not(.active)");
  if (clicked) choosePad(($(".pad", clicked) ?? clicked).dataset.pad);
  if (target.closest("[data-do=close]")) return target.closest("dialog").close();
  if (target.matches("#earlier li")) return pickEarlier(target);
  if (control && !event.ctrlKey && !event.metaKey && !control.matches("[href^=document]")) {
    event.preventDefault();
    // By its turn the page may have been swapped, and a rubric item then sends something else.
    const { digit } = control.dataset, id = pad, student = page().student;
    const current = () => (digit ? $(`[data-pad="${id}"] [data-digit="${digit}"]`) : control);
    enqueue(() => page().student === student && use(current()));
  } else if (target.closest("[data-line]")) {
    chooseLine(Number(target.closest("[data-line]").dataset.line));
    // The number in the margin is the line's own box, and the code has another.
    if (target.matches("[data-line]")) enqueue(commentOnLine);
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
