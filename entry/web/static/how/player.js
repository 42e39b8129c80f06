// Replays steps on the diagram. They take microseconds, so they are slowed down until the eye can follow.

import {svg} from '../dom.js';

/** @import {Step} from '../types.js' */
/** @import {diagram, Route} from './diagram.js' */

const beatLength = 480, mostWaiting = 40;
const still = matchMedia('(prefers-reduced-motion: reduce)');

/** @param {ReturnType<typeof diagram>} board */
export function player(board) {
  /** @type {Step[][]} */
  const waiting = [];
  let playing = false;

  async function playAll() {
    playing = true;
    for (let beat; (beat = waiting.shift());) {
      const duration = beatLength / (1 + Math.floor(waiting.length / 16));
      for (const step of beat) act(step, duration);
      await new Promise(resolve => setTimeout(resolve, duration));
    }
    playing = false;
  }

  /** @param {Step} step @param {number} duration */
  function act(step, duration) {
    const place = board.place(step);
    if (!place) return;
    const mood = step.what === 'backoff' ? 'failed' : 'busy';
    setTimeout(() => place.at.classList.add(mood), duration * 0.7);
    setTimeout(() => place.at.classList.remove(mood), duration * 1.7);
    if (!place.route || still.matches) return;
    const dot = svg('circle', {class: `dot ${mood}`, r: 6});
    board.element.append(dot);
    dot.animate(along(place.route), {duration, easing: 'ease-in-out', fill: 'forwards'});
    setTimeout(() => dot.remove(), duration);
  }

  /** @param {Step[][]} beats Steps that are shown together. */
  return beats => {
    waiting.push(...beats);
    waiting.splice(0, waiting.length - mostWaiting);
    if (!playing) playAll();
  };
}

/** Keyframes for an even pace along a route. @param {Route} route */
function along(route) {
  let travelled = 0;
  const distances = route.map(([x, y], i) => travelled += i && Math.hypot(x - route[i - 1][0], y - route[i - 1][1]));
  return route.map(([x, y], i) => ({transform: `translate(${x}px, ${y}px)`, offset: distances[i] / travelled}));
}
