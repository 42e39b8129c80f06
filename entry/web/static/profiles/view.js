import {call} from '../api.js';
import {changed, chosenState, device, isLive} from '../device.js';
import {button, html, rebuild, say, show} from '../dom.js';
import {complaint, fridgePicker} from '../widgets.js';
import {choice} from './choice.js';
import {editor} from './editor.js';
import {runCard} from './run.js';

/** @import {Profile, State, View} from '../types.js' */

/** The started profile, those to choose from, and the editor. @returns {View} */
export function profilesView() {
  const picker = fridgePicker(), run = runCard(), trouble = complaint(), choices = html('div', {class: 'choices'}), editing = html('div');
  const create = button('New profile', () => edit(null));
  const overview = html('div', {class: 'stack wide'}, picker.element, run.element,
    html('div', {class: 'heading'},
      html('div', {}, html('h2', {}, 'Profiles'), html('p', {class: 'quiet'}, 'A profile moves the setpoint for you, over hours or weeks.')), create),
    trouble.element, choices);
  /** @type {Profile[]} */
  let profiles = [];
  let loadedFor = '', visits = 0;
  addEventListener('hashchange', () => visits++);

  /** Loads the recipes again whenever the state hints that they have changed. @param {State} state */
  async function load(state) {
    const hint = JSON.stringify([device.connections, visits, state.profiles, state.profile?.name, state.profile?.step, state.profile?.steps]);
    if (!isLive() || hint === loadedFor) return;
    loadedFor = hint;
    const worked = await trouble.attempt(async () => {
      /** @type {Profile[]} */
      const loaded = await call('GET', 'page/profiles');
      if (hint === loadedFor) profiles = loaded;
    });
    if (!worked) say(trouble.element, 'The profiles could not be loaded. Reload the page to try again.');
  }

  /** @param {?Profile} profile */
  function edit(profile) {
    const state = chosenState();
    if (!state) return;
    const opened = editor(profile, state, profiles, closeEditor);
    show(overview, false);
    editing.replaceChildren(opened);
    scrollTo(0, 0);
    opened.focus({preventScroll: true});
  }

  function closeEditor() {
    visits++;
    editing.replaceChildren();
    show(overview, true);
    create.focus();
    changed();
  }

  function started() {
    show(run.element, true);
    run.element.focus({preventScroll: true});
    scrollTo(0, 0);
  }

  return {
    element: html('div', {}, overview, editing),
    update() {
      const state = chosenState();
      if (!state) return;
      load(state);
      picker.update();
      run.update(state, profiles);
      show(create, device.canWrite);
      if (!device.canWrite && editing.hasChildNodes()) closeEditor();
      const recipes = profiles.map(({metadata, spec}) => [metadata.uid, spec]), finished = state.profile?.phase === 'finished';
      rebuild(choices, [recipes, state.name, state.profiles, state.profile?.name, finished, device.canWrite, device.link], () => (
        profiles.map(profile => choice(profile, state, {edit: () => edit(profile), started}))));
    },
  };
}
