// Takes the pictures in docs/images, of the simulator.

import {setTimeout as sleep} from 'node:timers/promises';
import {fileURLToPath} from 'node:url';
import {launch, visit} from './browser.js';
import {eventually, startFridge} from './fridge.js';

const cleanups = [], session = {after: cleanup => cleanups.unshift(cleanup)};
const browser = await launch();
const take = (page, name) => page.screenshot({path: fileURLToPath(new URL(`../../docs/images/${name}.png`, import.meta.url))});

async function glance() {
  const fridge = await startFridge(session, '', '--sim', '--speed', '1000');
  const state = () => fridge.get('/fridge/kitchen/state'), minutes = async () => Date.parse((await state()).time) / 60_000;
  async function pass(count) {
    const end = await minutes() + count;
    while (await minutes() < end) await sleep(10);
  }
  await pass(30 * 60); // the contents start warm
  const page = await visit(session, browser, fridge.url, {viewport: {width: 1120, height: 576}});
  await fridge.send('POST', '/fridge/kitchen/set/door', 'open');
  await pass(2);
  await fridge.send('POST', '/fridge/kitchen/set/door', 'closed');
  await pass(100);
  // The compressor runs for half a second at this speed, so it can take a few tries to load the chart within one run.
  do {
    await page.press('Hour');
    await eventually('the compressor to rest', async () => !(await state()).compressor);
    await eventually('the compressor to start', async () => (await state()).compressor);
    await Promise.all([page.waitForResponse(/from=-6h/), page.locator('[value="6h"]').dispatchEvent('click')]);
  } while (!await state().then(now => now.compressor && now.temperature > 4.2));
  fridge.signal('SIGSTOP'); // holds the moment
  await page.mouse.move(0, 0);
  await page.see(/^Cooling$/);
  await sleep(500);
  await take(page, 'page');
  await page.close();
}

async function how() {
  const fridge = await startFridge(session, '', '--sim');
  await eventually('the compressor to start', async () => (await fridge.get('/fridge/kitchen/state')).compressor);
  const page = await visit(session, browser, `${fridge.url}/#how`, {viewport: {width: 1200, height: 970}, colorScheme: 'dark', reducedMotion: 'no-preference'});
  await page.see('real events so far');
  await page.press('Open the door');
  await page.see('kitchen-light is now on');
  await sleep(900);
  await take(page, 'how');
  await page.close();
}

try {
  await how();
  await glance();
} finally {
  for (const cleanup of cleanups) await cleanup();
  await browser.close();
}
