// The fields of one step in the editor. What is not touched is saved exactly as it was.

import {button, field, html} from '../dom.js';
import {fromCelsius, number, toCelsius} from '../words.js';
import {seconds, spanUnits} from './recipe.js';

/** @import {ProfileStep, Unit} from '../types.js' */

/** @param {string} label @param {string | undefined} span */
function spanField(label, span) {
  const length = seconds(span), fitting = ['d', 'h'].find(unit => length % (spanUnits[unit] / 2) === 0 && length >= spanUnits[unit]);
  const first = {unit: fitting ?? (length ? 'm' : 'd'), count: length ? String(Number((length / spanUnits[fitting ?? 'm']).toFixed(2))) : ''};
  const count = html('input', {inputmode: 'decimal', value: first.count, placeholder: '0', autocomplete: 'off'});
  const unit = html('select', {'aria-label': `${label}: unit`},
    ...[['d', 'days'], ['h', 'hours'], ['m', 'min']].map(([value, text]) => html('option', {value, selected: value === first.unit}, text)));

  function read() {
    const value = count.value.trim() ? number(count.value) : 0, valid = value >= 0 && value * spanUnits[unit.value] <= 365 * spanUnits.d;
    count.setCustomValidity(valid ? '' : 'Give a number, such as 4 or 1.5, that comes to 365 days at most.');
    if (count.value === first.count && unit.value === first.unit) return span;
    return valid && value > 0 ? `${Number(value.toFixed(4))}${unit.value}` : undefined;
  }
  return {element: html('div', {class: 'span'}, field(label, count), unit), read};
}

/** @param {ProfileStep} step @param {Unit} unit @param {{raise: () => void, remove: () => void}} actions */
export function stepFields(step, unit, actions) {
  const first = String(fromCelsius(step.setpoint, unit));
  const name = html('input', {value: step.name ?? '', maxlength: 80, autocomplete: 'off'});
  const setpoint = html('input', {value: first, required: true, autocomplete: 'off'});
  const wait = html('input', {type: 'checkbox', checked: step.waitUntilReached ?? false});
  const ramp = spanField('Ramp over', step.ramp), hold = spanField('Hold for', step.hold), legend = html('legend');
  const raise = button('Move up', actions.raise, {class: 'plain'}), remove = button('Remove', actions.remove, {class: 'plain'});
  const element = html('fieldset', {class: 'step'}, legend, field('Step name', name), field(`Setpoint, °${unit}`, setpoint), ramp.element, hold.element,
    html('label', {class: 'check'}, wait, 'Hold only once it is reached'), html('div', {class: 'actions'}, raise, remove));

  /** @param {number} index @param {number} count @returns {ProfileStep} */
  function read(index, count) {
    legend.textContent = `Step ${index + 1}`;
    raise.hidden = index === 0;
    remove.hidden = count === 1;
    const celsius = setpoint.value === first ? step.setpoint : toCelsius(number(setpoint.value), unit), valid = celsius >= -55 && celsius <= 125;
    const now = {name: name.value.trim() || undefined, setpoint: valid ? celsius : step.setpoint, ramp: ramp.read(), hold: hold.read(), waitUntilReached: wait.checked || undefined};
    setpoint.setCustomValidity(valid ? '' : `Give a number from ${fromCelsius(-55, unit)} to ${fromCelsius(125, unit)}.`);
    wait.setCustomValidity(now.ramp || now.hold || wait.checked || index === count - 1 ? '' : 'This step would take no time. Give it a ramp, a hold or a wait.');
    return now;
  }
  return {element, read, focus: () => name.focus()};
}
