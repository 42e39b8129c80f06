import {chosenState} from '../device.js';
import {html} from '../dom.js';
import {fridgePicker} from '../widgets.js';
import {drawing} from './drawing.js';
import {flow} from './flow.js';
import {sabotage} from './sabotage.js';

/** @import {View} from '../types.js' */

/** A fridge to open and to break, beside what that sets off. @returns {View & {rest: () => void}} */
export function howView() {
  const picker = fridgePicker(), fridge = drawing(), harm = sabotage(), events = flow(harm.reload);
  return {
    element: html('div', {class: 'stack wide'},
      html('div', {}, html('h2', {}, 'How it works'), html('p', {class: 'quiet'},
        'Nothing wires the door to the light. As in Kubernetes, the entry only records a change, and a controller makes the rest follow.')),
      picker.element,
      html('div', {class: 'how'}, fridge.element, events.diagram, events.log), harm.element),
    update() {
      const state = chosenState();
      if (!state) return;
      picker.update();
      fridge.update(state);
      harm.update(state);
      events.update(harm.crashed());
    },
    rest() {
      events.rest();
      harm.reload();
    },
  };
}
