import {device, isLive, secondsUntil} from '../device.js';
import {html, rebuild, say, show} from '../dom.js';
import {icon} from '../icons.js';
import {capital, countdown, decimal, degrees, moment} from '../words.js';

/** @import {Part, State} from '../types.js' */

/** What the fridge is doing and why, with the countdown. @param {State} state */
export function why(state) {
  return capital(state.reason).replaceAll(' °', '\u00a0°') + (state.until ? `, ${countdown(secondsUntil(state.until))}\u00a0left` : '');
}

/** @param {State} state */
function lastKnown(state) {
  if (device.link !== 'lost') return 'Connecting…';
  return state.temperature === null ? 'No reading' : `Last known: ${degrees(state.temperature, state.unit)}, ${moment(state.time)}`;
}

/** The temperature, and the reason. @param {string} name @returns {Part} */
export function reading(name) {
  const action = html('p', {class: 'action'}), value = html('span'), unit = html('span', {class: 'unit'}), reason = html('p', {class: 'reason'});
  const temperature = html('p', {class: 'temperature'}, value, unit);
  return {
    element: html('div', {class: 'reading'}, html('div', {class: 'heading'}, html('h2', {}, name), action), temperature, reason),
    update(state) {
      const shown = isLive() ? state.temperature : null;
      show(action, isLive() && state.action);
      rebuild(action, state.action, () => [icon(state.action ?? ''), capital(state.action ?? '')]);
      temperature.classList.toggle('unknown', shown === null);
      say(value, shown === null ? '––' : decimal(shown));
      say(unit, `°${state.unit}`);
      say(reason, isLive() ? why(state) : lastKnown(state));
    },
  };
}
