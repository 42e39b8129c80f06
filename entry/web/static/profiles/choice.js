import {command} from '../api.js';
import {chosenState, device, isLive} from '../device.js';
import {button, html} from '../dom.js';
import {complaint, confirmed} from '../widgets.js';
import {degrees, fromCelsius} from '../words.js';
import {curve} from './curve.js';
import {misfit, titleOf} from './recipe.js';

/** @import {Profile, State} from '../types.js' */

/** One profile to choose. @param {Profile} profile @param {State} state @param {{edit: () => void, started: () => void}} actions */
export function choice(profile, state, actions) {
  const {name} = profile.metadata, {steps, description} = profile.spec, title = titleOf(profile), trouble = complaint();
  const running = state.profile?.name === name && state.profile.phase !== 'finished', fits = state.profiles.includes(name);

  async function start() {
    const present = chosenState()?.profile, first = degrees(fromCelsius(steps[0].setpoint, state.unit), state.unit);
    const consequence = [
      `It takes over the setpoint, going first to ${first}.`,
      present && present.phase !== 'finished' && `${present.displayName} stops.`,
      chosenState()?.mode === 'off' && 'The mode is off, so choose another for it to have any effect.',
    ].filter(Boolean).join(' ');
    if (!await confirmed(`Start ${title} on ${state.name}?`, consequence, 'Start')) return;
    if (await trouble.attempt(() => command(state.name, {profile: `start ${name}`}))) actions.started();
  }

  return html('section', {class: 'card choice', 'data-name': name},
    html('div', {},
      html('div', {class: 'heading'}, html('h3', {}, title), running && html('span', {class: 'badge live'}, 'Started')),
      description && html('p', {class: 'small quiet'}, description)),
    curve(steps, state.unit, state.setpoint ?? 0).element,
    !fits && html('p', {class: 'small warning'}, misfit(steps, state) || `${state.name} has no compressor or heater to follow it with.`),
    device.canWrite && html('fieldset', {class: 'actions', disabled: !isLive()},
      button('Edit', actions.edit, {'aria-label': `Edit ${title}`}),
      fits && !running && button('Start', start, {class: 'primary', 'aria-label': `Start ${title}`})),
    trouble.element);
}
