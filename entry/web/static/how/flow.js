import {changed, chosenState, device, isLive} from '../device.js';
import {html, say} from '../dom.js';
import {follow} from '../stream.js';
import {diagram} from './diagram.js';
import {player} from './player.js';
import {beats, inOrder, lineFor, newsFilter} from './story.js';

/** @import {Step} from '../types.js' */
/** @typedef {{controllers?: string[], steps?: Step[], missed?: number}} Batch */

const mostLines = 150, retryAfter = 3000;

/** The diagram and the log, fed by the fridge's own trace. @param {() => void} onDamage Called when anyone breaks or mends something. */
export function flow(onDamage) {
  const holder = html('div'), lines = html('ol', {class: 'log', tabindex: 0, 'aria-label': 'Events, oldest first'});
  const routine = html('input', {type: 'checkbox'}), status = html('p', {class: 'small quiet'});
  const newsIn = newsFilter();
  /** @type {{board: ReturnType<typeof diagram>, play: ReturnType<typeof player>} | undefined} */
  let stage;
  /** @type {(() => void) | undefined} */
  let close;
  let retryAt = 0, joined = false, count = 0, controllers = /** @type {string[]} */ ([]);

  /** @param {?Batch} batch */
  function hear(batch) {
    if (!joined) {
      controllers = batch?.controllers ?? [];
      const board = diagram(controllers);
      holder.replaceChildren(board.element);
      stage = {board, play: player(board)};
      joined = true;
      changed();
    }
    const steps = inOrder(batch?.steps ?? []), news = newsIn(steps.filter(belongs));
    const shown = beats(routine.checked ? steps : news);
    count += steps.length + (batch?.missed ?? 0);
    if (steps.some(step => step.what === 'break' || step.what === 'mend')) onDamage();
    stage?.play(shown);
    if (shown.length) write(shown.slice(-mostLines).map(lineFor));
  }

  /** Leaves out other fridges, and whatever else has a queue but is not in the diagram. @param {Step} step */
  function belongs({what, who = '', name = ''}) {
    const [owner] = [...device.states.keys()].filter(fridge => name === fridge || name.startsWith(`${fridge}-`)).sort((a, b) => b.length - a.length);
    return (!owner || owner === chosenState()?.name) && (what === 'write' || !who || controllers.includes(who));
  }

  /** @param {[string, string][]} sentences */
  function write(sentences) {
    const following = lines.scrollHeight - lines.scrollTop - lines.clientHeight < 40;
    lines.append(...sentences.map(([where, what]) => html('li', {'data-where': where}, html('span', {}, where), ' ', html('span', {}, what))));
    while (lines.children.length > mostLines) lines.firstElementChild?.remove();
    if (following) lines.scrollTop = lines.scrollHeight;
  }

  /** The fridge traces only while someone watches. */
  function rest() {
    close?.();
    close = undefined;
    joined = false;
  }

  /** @param {Record<string, boolean>} crashed */
  function update(crashed) {
    if (!isLive()) rest();
    else if (!close && performance.now() > retryAt) {
      close = follow('page/trace', hear, () => {
        rest();
        retryAt = performance.now() + retryAfter;
      });
    }
    stage?.board.markCrashed(crashed);
    say(status, joined ? `${count.toLocaleString()} real events so far` : 'Not connected. Trying…');
  }

  return {
    diagram: html('section', {class: 'card flow', 'aria-label': 'Diagram'}, holder, html('p', {class: 'small quiet'}, 'Each dot is a real event, slowed down.')),
    log: html('section', {class: 'card events', 'aria-label': 'Events'}, html('div', {class: 'heading'}, html('h3', {}, 'What just happened'), status), lines,
      html('label', {class: 'check small'}, routine, 'Show everything, probe readings too')),
    update, rest,
  };
}
