// What the desk's scripts share: finding elements, the queue of actions, and speaking to the server.
export const $ = (selector, root = document) => root.querySelector(selector);
export const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];
export const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
export const page = () => $("#page").dataset;
const LOST = "The desk is not running. Start it again, and open its new address. Earlier decisions are safe.";

// Each action waits for the one before, so that quick typing acts on the page that the last key led to.
let queue = Promise.resolve();
let surprises = 0;
export let waiting = 0;

export function enqueue(action) {
  const before = surprises;
  waiting += 1;
  document.body.ariaBusy = "true";
  queue = queue.then(() => surprises === before && action()).catch(error => {
    say(error.message, true);
    dropWaiting();
  }).finally(() => {
    waiting -= 1;
    document.body.ariaBusy = String(waiting > 0);
  });
}

// Whatever was typed or clicked ahead assumed that all would go as usual.
export function dropWaiting() {
  surprises += 1;
}

export function say(text, stays = false) {
  const status = $("#status");
  Object.assign(status, { textContent: text, className: stays ? "bad" : text.endsWith("…") ? "" : "brief" });
  for (const animation of status.getAnimations()) animation.currentTime = 0;
}

export async function request(address, options) {
  const response = await fetch(address, options).catch(() => null);
  if (!response || response.status === 403) throw new Error(LOST);
  return response;
}

export async function post(address, body) {
  const headers = { "Content-Type": "application/json" };
  const response = await request(address, { method: "POST", headers, body: JSON.stringify(body) });
  const answer = await response.json().catch(() => ({ error: `The desk answered ${response.status}.` }));
  if (answer.error) throw Object.assign(new Error(answer.error), answer);
  return answer;
}

export function neighbour(items, current, step) {
  const at = items.indexOf(current);
  return items.at(at < 0 ? Math.min(step, 0) : (at + step) % items.length);
}
