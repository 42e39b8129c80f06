// The page must not claim more than it knows, or offer more than it may.

import assert from 'node:assert/strict';
import {mkdirSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {phone, visit} from './browser.js';
import {startFridge} from './fridge.js';

// With no relays and its door on a topic, it needs no pins, and is as real as a fridge can be here.
const watched = `
http: {auth: always}
fridges:
  - name: cellar
    probes: {air: {}}
    door: {topic: sensors/cellar-door}
`;

function oneWireBus(folder) {
  const probe = join(folder, 'w1', '28-0316a2795aff');
  mkdirSync(probe, {recursive: true});
  writeFileSync(join(probe, 'w1_slave'), '72 01 4b 46 7f ff 0e 10 57 : crc=57 YES\n72 01 4b 46 7f ff 0e 10 57 t=23125\n');
  return join(folder, 'w1');
}

export async function realFridge(t, browser) {
  const fridge = await startFridge(t, watched, '--w1-dir', oneWireBus), page = await visit(t, browser, fridge.url, {...phone, colorScheme: 'dark'});
  async function logIn(secret) {
    await page.getByLabel('Token').fill(fridge.secret(secret));
    await page.press('Log in');
    await page.see(/^Live$/);
  }

  await logIn('token');
  await page.see('23.1');
  await page.tab('How it works');
  await page.see('This door has a switch, so a click cannot open it');
  assert.ok(await page.getByRole('button', {name: 'Open the door'}).isDisabled());
  assert.equal(await page.getByText(/Simulated|simulation|Break something/).filter({visible: true}).count(), 0);
  assert.equal((await page.request.put(`${fridge.url}/sim/crashes/cooling`)).status(), 404);
  await page.press('Log out');

  await logIn('token-readonly');
  await page.see('you can only watch');
  await page.tab('Profiles');
  await page.see('Lager');
  assert.deepEqual(await page.getByRole('main').getByRole('button').allTextContents(), []);
  await page.tab('Now');
  await page.see(/Setpoint .*, mode off/);
  assert.equal(await page.locator('.fridge').locator('button, input').filter({visible: true}).count(), 0);
  await page.audit('read-only');
}

export async function time(t, browser) {
  const config = 'fridges: [{name: kitchen, probes: {air: {}}, relays: {compressor: {pin: GPIO5, activeLow: true}}, compressor: {minOff: 30m}}]';
  const fridge = await startFridge(t, config, '--sim', '--speed', '1');
  const page = await visit(t, browser, fridge.url, {...phone, before: page => page.clock.install({time: '2001-01-01'})});

  // The browser's date is decades out, and the countdown is right all the same.
  const reason = page.locator('.fridge .reason');
  await page.see(/, 2\d:\d\d.left/, reason);
  const first = await reason.textContent();
  await reason.filter({hasNotText: first}).waitFor();

  // A stopped process closes no connection: it only goes quiet.
  fridge.signal('SIGSTOP');
  await page.clock.fastForward(17_000);
  await page.see('Connection lost');
  await page.see(/Last known: \d+\.\d.°C/);
  await page.audit('lost');
  fridge.signal('SIGCONT');
  await page.see(/^Live$/);
}
