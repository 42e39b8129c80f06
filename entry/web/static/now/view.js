import {device} from '../device.js';
import {html, rebuild} from '../dom.js';
import {historyCard} from '../history/card.js';
import {fridgeCard} from './card.js';

/** @import {Part, View} from '../types.js' */

/** Every fridge at a glance, and the chart. @returns {View} */
export function nowView() {
  const fridges = html('div', {class: 'fridges'}), history = historyCard();
  const element = html('div', {class: 'now'}, fridges, history.element);
  /** @type {Part[]} */
  let cards = [];
  return {
    element,
    update() {
      const names = [...device.states.keys()];
      element.classList.toggle('single', names.length === 1);
      rebuild(fridges, names, () => (cards = names.map(fridgeCard)).map(card => card.element));
      [...device.states.values()].forEach((state, i) => cards[i].update(state));
      history.update();
    },
  };
}
