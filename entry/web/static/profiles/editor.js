import {call, objects} from '../api.js';
import {button, field, form, html, say} from '../dom.js';
import {complaint, confirmed} from '../widgets.js';
import {toCelsius} from '../words.js';
import {curve} from './curve.js';
import {freeName, misfit, titleOf} from './recipe.js';
import {stepFields} from './step.js';

/** @import {Profile, ProfileStep, State} from '../types.js' */

const mostSteps = 100;

/**
 * A form for a profile, with its curve drawn as one types.
 * @param {?Profile} profile Null for a new one. A built-in example has no uid, and is stored when it is saved.
 * @param {State} state @param {Profile[]} others @param {() => void} close
 */
export function editor(profile, state, others, close) {
  const stored = profile?.metadata.uid ? `${objects}/profiles/${profile.metadata.name}` : '';
  const title = html('input', {value: profile ? titleOf(profile) : '', required: true, maxlength: 80, autocomplete: 'off'});
  const description = html('input', {value: profile?.spec.description ?? '', maxlength: 500, autocomplete: 'off'});
  const list = html('div', {class: 'stack'}), preview = html('div'), warning = html('p', {class: 'small warning', role: 'status'}), trouble = complaint();
  const more = button('Add a step', () => {
    add({setpoint: steps().at(-1)?.setpoint ?? 0, hold: '1d'});
    rows.at(-1)?.focus();
  });
  /** @type {ReturnType<typeof stepFields>[]} */
  const rows = [];
  const steps = () => rows.map((row, i) => row.read(i, rows.length));

  /** @param {ProfileStep} step */
  function add(step) {
    const row = stepFields(step, state.unit, {
      raise() {
        const index = rows.indexOf(row);
        rows.splice(index - 1, 2, row, rows[index - 1]);
        row.element.after(rows[index].element);
        redraw();
      },
      remove() {
        rows.splice(rows.indexOf(row), 1);
        row.element.remove();
        more.focus();
        redraw();
      },
    });
    rows.push(row);
    list.append(row.element);
    redraw();
  }

  function redraw() {
    const now = steps();
    preview.replaceChildren(curve(now, state.unit, state.setpoint ?? 0).element);
    say(warning, misfit(now, state));
    more.disabled = rows.length >= mostSteps;
  }

  async function save() {
    // Only the recipe is sent, so a run goes on.
    const spec = {displayName: title.value.trim(), description: description.value.trim(), steps: steps()};
    const metadata = {name: profile?.metadata.name ?? freeName(spec.displayName, others)};
    const write = () => stored ? call('PATCH', stored, {spec}) : call('POST', `${objects}/profiles`, {apiVersion: 'fridge.internal/v1', kind: 'Profile', metadata, spec});
    if (await trouble.attempt(write)) close();
  }

  async function remove() {
    const sure = await confirmed(`Delete ${title.value}?`, 'If it is running, it stops. This cannot be undone.', 'Delete');
    if (sure && await trouble.attempt(() => call('DELETE', stored))) close();
  }

  for (const step of profile?.spec.steps ?? [{setpoint: toCelsius(state.setpoint ?? 0, state.unit), hold: '1d'}]) add(step);
  return form(save, {class: 'card editor', tabindex: -1, input: redraw, 'aria-label': 'Profile editor'},
    html('h2', {}, profile ? 'Edit profile' : 'New profile'),
    html('div', {class: 'preview'}, preview, warning),
    html('div', {class: 'stack'}, field('Profile name', title), field('What it is for', description), list, more, trouble.element,
      html('div', {class: 'actions'}, !!stored && button('Delete', remove, {class: 'danger'}), button('Cancel', close), html('button', {class: 'primary'}, 'Save'))));
}
