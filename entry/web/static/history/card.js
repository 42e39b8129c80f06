import {call} from '../api.js';
import {changed, chosenState, device, isLive, now} from '../device.js';
import {html, say} from '../dom.js';
import {icon} from '../icons.js';
import {complaint, fridgePicker, segments} from '../widgets.js';
import {chart} from './chart.js';

/** @import {History, State, View} from '../types.js' */

/** @type {[string, string][]} */
const ranges = [['1h', 'Hour'], ['6h', '6 h'], ['24h', 'Day'], ['7d', 'Week'], ['30d', 'Month'], ['365d', 'Year']];
/** However fast the clock runs, the chart is loaded no more often than this. */
const leastPause = 2000;

/** @param {string} text @param {string} label */
function download(text, label) {
  return html('a', {class: 'button', download: true, 'aria-label': label}, icon('download'), text);
}

/** The chart, with its ranges and downloads. @returns {View} */
export function historyCard() {
  const picker = fridgePicker(), plot = chart(), trouble = complaint();
  const rangePicker = segments('Period', value => {
    chosenRange = value;
    changed();
  });
  rangePicker.element.classList.add('periods');
  const csv = download('CSV', 'Download CSV'), report = download('Report', 'Download report');
  let chosenRange = '', loading = false, loaded = {what: '', messages: 0, at: 0, lapses: 0};

  /**
   * Loads what was not asked for before, or a new point when the stream shows that the fridge's clock has got to one.
   * @param {State} state @param {string} query
   */
  async function load(state, query) {
    const what = `${device.connections} ${state.name} ${query}`;
    const grown = device.messages > loaded.messages && now() > loaded.lapses && performance.now() > loaded.at + leastPause;
    if (loading || !isLive() || what === loaded.what && !grown) return;
    loading = true;
    loaded = {what, messages: device.messages, at: 0, lapses: 0};
    const worked = await trouble.attempt(async () => {
      /** @type {History} */
      const history = await call('GET', `fridge/${state.name}/history?${query}&points=${plot.element.clientWidth < 500 ? 240 : 480}`);
      loaded.lapses = now() + history.step * 1000;
      plot.draw(history, state);
    });
    if (!worked) say(trouble.element, 'The history could not be loaded. Trying again…');
    loaded.at = performance.now();
    loading = false;
  }

  return {
    element: html('section', {class: 'card history', 'aria-label': 'History'},
      html('div', {class: 'heading'}, html('h2', {}, 'History'), picker.element, rangePicker.element), plot.element, trouble.element,
      html('div', {class: 'beneath'}, plot.figures, html('div', {class: 'actions'}, csv, report))),
    update() {
      const state = chosenState();
      if (!state) return;
      const range = chosenRange || (state.speed > 1 ? '1h' : '24h'), query = `from=-${range}`;
      picker.update();
      rangePicker.update(ranges, range);
      csv.href = `fridge/${state.name}/history?${query}&format=csv`;
      report.href = `fridge/${state.name}/report?${query}`;
      report.download = `${state.name}-report.html`;
      load(state, query);
    },
  };
}
